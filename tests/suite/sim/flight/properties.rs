//! The promises that hold for every world, tried on random ones with flight.

use super::{flying, lively, random};
use crate::harness::{Backend, Suite, plain_world};
use crate::sim::properties::{self, compare, seeds};
use crate::sim::random::Options;
use crate::sim::stage::Stage;
use grainfall::{Amount, Bitmap, Edit, Gpu, Kind, MaterialId, Rect};
use std::collections::HashSet;

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: gpu_matches_the_twin_at_every_tick);
    cases!(suite.plain:
        the_fast_cpu_path_matches_the_twin,
        threads_match_the_twin,
        sleeping_changes_nothing,
        ticks_conserve_and_edits_report_what_they_take,
        every_change_flags_its_chunk,
        every_world_comes_to_rest,
    );
    cases!(suite.both: batching_and_sleeping_change_nothing, a_restored_snapshot_continues_alike);
}

fn gpu_matches_the_twin_at_every_tick(gpu: &Gpu) {
    properties::gpu_against_twin(gpu, random::world, 6, 100);
}

fn the_fast_cpu_path_matches_the_twin() {
    properties::fast_against_twin(random::world, 15);
}

fn sleeping_changes_nothing() {
    properties::sleeping_against_sleepless(random::world, 15);
}

fn batching_and_sleeping_change_nothing(backend: &Backend) {
    properties::batched_against_single(backend, random::world, 1);
}

fn a_restored_snapshot_continues_alike(backend: &Backend) {
    properties::restored_against_unbroken(backend, random::world, 2);
}

fn every_world_comes_to_rest() {
    properties::run_to_rest(random::world, 30);
}

/// A small world uses threads only once it has a few thousand flyers.
fn threads_match_the_twin() {
    let stage = Stage::new(230, 161, lively())
        .paint('w', 0, 20, 70, 141)
        .paint('s', 150, 70, 60, 91)
        .paint('g', 80, 90, 60, 30)
        .edit(Edit::push(Rect::new(0, 0, 230, 161), [2.0, -3.0]))
        .during(Edit::blast((170, 140), 40, 0), 20..21)
        .during(Edit::carve(Rect::new(90, 120, 9, 30), 0).reported(), 30..40);
    let mut worlds = [plain_world(stage.0.clone()), Backend::Cpu.world(stage.0)];
    for _ in 0..6 {
        compare(&mut worlds, [10].into_iter(), true, "threads");
        assert!(flying(worlds[1].bitmap().unwrap()) > 4096);
    }
}

/// The mass of each material, by id.
fn masses(amounts: &[Amount]) -> Vec<f64> {
    let mut all = vec![0.0; 256];
    amounts.iter().for_each(|amount| all[usize::from(amount.material.index())] += amount.mass);
    all
}

fn ticks_conserve_and_edits_report_what_they_take() {
    let mut airborne = 0;
    for (mut dice, options, context) in seeds(60).filter(|seed| seed.1 != Options::All) {
        let mut world = Backend::Cpu.world(random::world(&mut dice, options, 1));
        let (grid, materials) = (world.grid(), world.materials().clone());
        let mut expected = masses(&world.bitmap().unwrap().totals());
        for _ in 0..25 {
            let shape = crate::sim::random::shape(&mut dice, grid);
            let (edit, leaves_debris) = match dice.one_in(4) {
                true => (Edit::carve(shape, dice.within(0..4) as u8).fill(0.7, 0), false),
                false => (random::force(&mut dice, grid), true),
            };
            world.edit(edit.reported()).unwrap();
            world.step(None, dice.within(0..12) as u64).unwrap();
            for taken in &world.take_removals()[0].amounts {
                expected[usize::from(taken.material.index())] -= taken.mass;
                let material = materials.get(taken.material).unwrap();
                assert!(!leaves_debris || material.kind == Kind::Static, "{context}: {taken:?}");
                if let Some(debris) = material.debris.as_ref().filter(|_| leaves_debris) {
                    expected[usize::from(materials.id(debris).unwrap().index())] += taken.mass;
                }
            }
            let (end, tick) = (world.bitmap().unwrap(), world.tick());
            assert_eq!(masses(&end.totals()), expected, "{context}: tick {tick}");
            assert!(flying(end) <= end.max_flying() as usize, "{context}: tick {tick}");
            airborne += flying(end);
        }
    }
    assert!(airborne > 0);
}

/// Comparing backends cannot find a flag that both forget.
fn every_change_flags_its_chunk() {
    for (mut dice, options, context) in seeds(20) {
        let mut world = Backend::Cpu.world(random::world(&mut dice, options, 80));
        let (grid, statics) = (world.grid(), world.materials().statics());
        let (size, fixed) = (grid.chunk_size() as i32, |id: MaterialId| statics.contains(id));
        for tick in 0..80 {
            world.take_dirty_chunks();
            world.take_visual_dirty_chunks();
            let before: Bitmap = world.bitmap().unwrap().clone();
            world.step(None, 1).unwrap();
            let [dirty, visual] = [world.take_dirty_chunks(), world.take_visual_dirty_chunks()]
                .map(|chunks| chunks.iter().map(|at| (at.x, at.y)).collect::<HashSet<_>>());
            for at in grid.bounds().cells() {
                let [old, new] =
                    [&before, world.bitmap().unwrap()].map(|bitmap| bitmap.material(at));
                let chunk = (at.x / size, at.y / size);
                let flagged = || {
                    visual.contains(&chunk)
                        && (dirty.contains(&chunk) || !(fixed(old) || fixed(new)))
                };
                assert!(
                    old == new || flagged(),
                    "{context}: tick {tick}: {at:?}, {old:?} to {new:?}"
                );
            }
        }
    }
}
