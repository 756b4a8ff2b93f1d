//! The promises that hold for every world, tried on random ones with a game's own content.

use super::random;
use crate::harness::{Backend, Suite};
use crate::sim::properties::{self, compare, seeds};
use crate::sim::random::Options;
use crate::sim::{bodies, flight};
use grainfall::{Amount, Bitmap, Gpu, Rect, WorldOptions};
use std::collections::HashSet;

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: gpu_matches_the_twin_at_every_tick);
    cases!(suite.plain:
        the_fast_cpu_path_matches_the_twin,
        sleeping_changes_nothing,
        colors_change_nothing,
        moving_keeps_every_color,
        what_is_lost_taken_and_given_adds_up,
        a_save_at_any_tick_carries_on_the_same,
        every_world_comes_to_rest,
    );
    cases!(suite.both: batching_and_sleeping_change_nothing, a_restored_snapshot_continues_alike);
}

/// With events, which `compare` holds equal too.
fn gpu_matches_the_twin_at_every_tick(gpu: &Gpu) {
    for (mut dice, options, context) in seeds(5) {
        let start = random::world(&mut dice, options, 90);
        let watched =
            [Rect::new(-5, 10, 50, 200), Rect::new(900, 0, 4, 4), Rect::new(20, 0, 99, 40)];
        let options = WorldOptions::default().with_events(true).with_watched(&watched);
        let mut worlds = [
            Backend::Cpu.world_with(start.clone(), options.clone().with_plain_cpu(true)),
            Backend::Gpu(gpu.clone()).world_with(start, options),
        ];
        compare(&mut worlds, std::iter::repeat_n(1, 85).chain([7, 200]), true, &context);
        for at in watched[0].cells() {
            assert_eq!(
                worlds[0].mirror().color(at),
                worlds[1].mirror().color(at),
                "{context}: {at:?}"
            );
        }
    }
}

fn the_fast_cpu_path_matches_the_twin() {
    properties::fast_against_twin(random::world, 12);
}

fn sleeping_changes_nothing() {
    properties::sleeping_against_sleepless(random::world, 15);
}

fn batching_and_sleeping_change_nothing(backend: &Backend) {
    properties::batched_against_single(backend, random::world, 1);
}

fn a_restored_snapshot_continues_alike(backend: &Backend) {
    properties::restored_against_unbroken(backend, random::world, 1);
}

fn every_world_comes_to_rest() {
    properties::run_to_rest(random::world, 20);
}

fn colors_change_nothing() {
    for (mut dice, options, context) in seeds(20) {
        let start = bodies::random::world(&mut dice, options, 100);
        let mut worlds = [start.clone(), start].map(|start| Backend::Cpu.world(start));
        for _ in 0..12 {
            let stain = random::stain(&mut dice, worlds[1].bitmap().unwrap());
            worlds[1].edit(stain).unwrap();
            worlds.iter_mut().for_each(|world| world.step(None, 10).unwrap());
            assert_eq!(
                worlds[0].bitmap().unwrap().hash(),
                worlds[1].bitmap().unwrap().hash(),
                "{context}"
            );
        }
    }
}

/// Cells of a tracked material merge and split, so theirs can only be among those that it had.
fn moving_keeps_every_color() {
    for (mut dice, options, context) in seeds(30).filter(|seed| seed.1 != Options::All) {
        let mut start = crate::sim::random::world(&mut dice, options, 1);
        start
            .bitmap
            .color_cells(|at| Some([at.x as u8, at.y as u8, (at.x / 256 + at.y / 256 * 2) as u8]));
        let colors = |bitmap: &Bitmap| -> HashSet<_> {
            let all = bitmap.grid().bounds().cells().map(|at| bitmap.cell(at));
            let all = all.chain(bitmap.flying_cells().map(|held| held.cell));
            all.map(|cell| (cell.material, cell.color)).filter(|cell| cell.0.index() != 0).collect()
        };
        let (before, mut world) = (colors(&start.bitmap), Backend::Cpu.world(start));
        world.edit(grainfall::Edit::push(world.grid().bounds(), [2.0, -3.0])).unwrap();
        world.step(None, 3000).unwrap();
        let (after, tracked) =
            (colors(world.bitmap().unwrap()), world.materials().matching(|m| m.mass_tracked));
        assert_eq!(after.difference(&before).next(), None, "{context}");
        assert_eq!(
            before.difference(&after).find(|cell| !tracked.contains(cell.0)),
            None,
            "{context}"
        );
    }
}

fn what_is_lost_taken_and_given_adds_up() {
    let mut moved = [0.0; 3];
    for (mut dice, options, context) in seeds(50).filter(|seed| seed.1 != Options::All) {
        let mut start = flight::random::world(&mut dice, options, 1);
        start.bitmap = start.bitmap.with_open_edges(random::edges(&mut dice));
        let add = |sums: &mut [f64; 32], amounts: &[Amount], sign: f64| {
            amounts
                .iter()
                .for_each(|one| sums[usize::from(one.material.index())] += sign * one.mass);
            amounts.iter().map(|one| one.mass).sum::<f64>()
        };
        let (mut expected, mut world) = ([0.0; 32], Backend::Cpu.world(start));
        add(&mut expected, &world.bitmap().unwrap().totals(), 1.0);
        for _ in 0..25 {
            world.edit(random::measured(&mut dice, world.bitmap().unwrap())).unwrap();
            world.step(None, dice.within(0..12) as u64).unwrap();
            let (report, mut got) = (world.take_removals().remove(0), [0.0; 32]);
            moved[0] += add(&mut expected, &report.amounts, -1.0);
            moved[1] += add(&mut expected, &report.written, 1.0);
            moved[2] += add(&mut got, &world.bitmap().unwrap().lost(), 1.0);
            add(&mut got, &world.bitmap().unwrap().totals(), 1.0);
            assert_eq!(got, expected, "{context}: tick {}", world.tick());
        }
    }
    assert!(moved.iter().all(|&mass| mass > 1000.0), "{moved:?}");
}

fn a_save_at_any_tick_carries_on_the_same() {
    properties::saved_against_unbroken(random::world, 10);
}
