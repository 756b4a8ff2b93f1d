//! Promises that hold for every world, tried on random ones.

use super::random::{self, Options, assert_same_cells, assert_same_flags, assert_same_statics};
use crate::harness::{Backend, Dice, Suite, plain_world};
use grainfall::{Gpu, Snapshot, World, files};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: gpu_matches_the_twin_at_every_tick, gpu_matches_the_twin_briefly);
    cases!(suite.plain: the_fast_cpu_path_matches_the_twin, sleeping_changes_nothing, movement_conserves_cells_and_mass, every_world_comes_to_rest);
    cases!(suite.both: batching_and_sleeping_change_nothing, a_restored_snapshot_continues_alike);
}

/// Makes a random world, with edits to come in its first ticks.
pub type Maker = fn(&mut Dice, Options, i32) -> Snapshot;

/// `GRAINFALL_SEEDS=100..400` tries other worlds than the usual `count`.
pub fn seeds(count: u64) -> impl Iterator<Item = (Dice, Options, String)> {
    let range = std::env::var("GRAINFALL_SEEDS").map_or(0..count, |text| {
        let (start, end) = text.split_once("..").expect("a range such as 100..400");
        start.parse().unwrap()..end.parse().unwrap()
    });
    range.map(|seed| {
        let options =
            [Options::All, Options::Moving, Options::Plain, Options::All, Options::Moving]
                [seed as usize % 5];
        (Dice(seed), options, format!("seed {seed}"))
    })
}

/// Steps two worlds side by side, comparing cells and flags after each step.
pub fn compare(
    worlds: &mut [World; 2],
    steps: impl Iterator<Item = u64>,
    same_sleep: bool,
    context: &str,
) {
    for ticks in steps {
        let [expected, got] = worlds.each_mut().map(|world| {
            world.take_dirty_chunks();
            world.take_visual_dirty_chunks();
            world.step(None, ticks).unwrap();
            world.wait_snapshot().unwrap().bitmap
        });
        assert_same_cells(&expected, &got, context);
        assert_same_flags(&expected, &got, context);
        assert_same_flags(&expected, worlds[1].mirror(), context);
        assert_same_statics(&expected, worlds[1].mirror(), context);
        let [reported, also] = worlds.each_mut().map(|world| {
            // A restored world has other ids for its edits.
            let reports = world.take_removals().into_iter();
            (
                Vec::from_iter(reports.map(|one| (one.tick, one.amounts, one.written))),
                world.take_events(),
            )
        });
        assert_eq!(reported, also, "{context}");
        for bitmap in [(&got).into(), worlds[1].mirror()].into_iter().filter(|_| same_sleep) {
            assert!(
                expected.awake_tiles().eq(bitmap.awake_tiles()),
                "{context}: tick {}: awake tiles differ",
                got.tick()
            );
        }
    }
}

pub fn gpu_against_twin(gpu: &Gpu, make: Maker, worlds: u64, ticks: usize) {
    for (mut dice, options, context) in seeds(worlds) {
        let start = make(&mut dice, options, ticks as i32);
        let mut worlds = [plain_world(start.clone()), Backend::Gpu(gpu.clone()).world(start)];
        compare(&mut worlds, std::iter::repeat_n(1, ticks), true, &context);
    }
}

fn gpu_matches_the_twin_at_every_tick(gpu: &Gpu) {
    gpu_against_twin(gpu, random::world, 15, 150);
}

/// The shorter set, for slow drivers.
fn gpu_matches_the_twin_briefly(gpu: &Gpu) {
    gpu_against_twin(gpu, random::world, 4, 50);
}

fn the_fast_cpu_path_matches_the_twin() {
    fast_against_twin(random::world, 30);
}

pub fn fast_against_twin(make: Maker, worlds: u64) {
    for (mut dice, options, context) in seeds(worlds) {
        let start = make(&mut dice, options, 200);
        let mut worlds = [plain_world(start.clone()), Backend::Cpu.world(start)];
        compare(&mut worlds, std::iter::repeat_n(10, 20), true, &context);
    }
}

fn sleeping_changes_nothing() {
    sleeping_against_sleepless(random::world, 40);
}

pub fn sleeping_against_sleepless(make: Maker, worlds: u64) {
    for (mut dice, options, context) in seeds(worlds) {
        let start = make(&mut dice, options, 600);
        let mut worlds = [start.clone(), start].map(|start| Backend::Cpu.world(start));
        worlds[0].set_sleeping(false);
        compare(&mut worlds, std::iter::repeat_n(25, 28), false, &context);
    }
}

fn batching_and_sleeping_change_nothing(backend: &Backend) {
    batched_against_single(backend, random::world, 3);
}

pub fn batched_against_single(backend: &Backend, make: Maker, worlds: u64) {
    for (mut dice, options, context) in seeds(worlds) {
        let start = make(&mut dice, options, 300);
        let mut single = Backend::Cpu.world(start.clone());
        (0..300).for_each(|_| single.step(None, 1).unwrap());
        let mut batched = backend.world(start.clone());
        for sleeping in [true, false] {
            batched.restore(start.clone()).unwrap();
            batched.set_sleeping(sleeping);
            batched.step(None, 300).unwrap();
            assert_same_cells(
                single.bitmap().unwrap(),
                &batched.wait_snapshot().unwrap().bitmap,
                &context,
            );
        }
    }
}

fn a_restored_snapshot_continues_alike(backend: &Backend) {
    restored_against_unbroken(backend, random::world, 4);
}

pub fn restored_against_unbroken(backend: &Backend, make: Maker, worlds: u64) {
    for (mut dice, options, context) in seeds(worlds) {
        let start = make(&mut dice, options, 120);
        let mut worlds = [Backend::Cpu.world(start.clone()), backend.world(start)];
        for _ in 0..6 {
            compare(&mut worlds, [dice.within(1..30) as u64].into_iter(), false, &context);
            let snapshot = worlds[1].wait_snapshot().unwrap();
            worlds[1].restore(snapshot).unwrap();
        }
    }
}

pub fn saved_against_unbroken(make: Maker, worlds: u64) {
    for (mut dice, options, context) in seeds(worlds) {
        let mut hopping = make(&mut dice, options, 80);
        let mut unbroken = Backend::Cpu.world(hopping.clone());
        for _ in 0..12 {
            let saved = files::decode(&files::encode(&hopping), "hop".as_ref());
            let mut world = World::on_cpu(saved.expect(&context).snapshot).unwrap();
            let ticks = dice.within(1..14) as u64;
            [&mut world, &mut unbroken].into_iter().for_each(|one| one.step(None, ticks).unwrap());
            hopping = world.wait_snapshot().unwrap();
            assert_same_cells(unbroken.bitmap().unwrap(), &hopping.bitmap, &context);
            assert_eq!(unbroken.materials(), hopping.bitmap.materials(), "{context}");
        }
    }
}

/// Worlds in which things only move.
fn undisturbed(make: Maker, count: u64) -> impl Iterator<Item = (Snapshot, String)> {
    let moving = seeds(count).filter(|(_, options, _)| *options != Options::All);
    moving.map(move |(mut dice, options, context)| (make(&mut dice, options, 1), context))
}

fn movement_conserves_cells_and_mass() {
    for (start, context) in undisturbed(random::world, 60) {
        let totals = |bitmap: &grainfall::Bitmap| -> Vec<_> {
            let tracked = bitmap.materials().matching(|material| material.mass_tracked);
            let cells = |amount: &grainfall::Amount| {
                (!tracked.contains(amount.material)).then_some(amount.cells)
            };
            bitmap
                .totals()
                .iter()
                .map(|amount| (amount.material, cells(amount), amount.mass))
                .collect()
        };
        let (before, mut world) = (totals(&start.bitmap), Backend::Cpu.world(start));
        for _ in 0..6 {
            world.step(None, 50).unwrap();
            assert_eq!(totals(world.bitmap().unwrap()), before, "{context}: tick {}", world.tick());
        }
    }
}

fn every_world_comes_to_rest() {
    run_to_rest(random::world, 40);
}

pub fn run_to_rest(make: Maker, worlds: u64) {
    for (start, context) in undisturbed(make, worlds) {
        let mut world = Backend::Cpu.world(start);
        world.step(None, 40_000).unwrap();
        assert!(
            world.is_settled(),
            "{context}: awake at {:?}",
            world.mirror().awake_tiles().next()
        );
    }
}
