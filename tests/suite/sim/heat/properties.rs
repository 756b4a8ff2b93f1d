//! The promises that hold for every world, tried on random ones with heat.

use super::random;
use crate::harness::{Backend, Suite};
use crate::sim::properties::{self, compare, seeds};
use crate::sim::random::Options;
use grainfall::{Bitmap, Gpu, Rect, WorldOptions};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: gpu_matches_the_twin_at_every_tick);
    cases!(suite.plain:
        the_fast_cpu_path_matches_the_twin,
        sleeping_changes_nothing,
        a_save_at_any_tick_carries_on_the_same,
        a_closed_world_keeps_its_energy_exactly,
        every_world_comes_to_rest,
    );
    cases!(suite.both: batching_and_sleeping_change_nothing, a_restored_snapshot_continues_alike);
}

/// With events, which `compare` holds equal too.
fn gpu_matches_the_twin_at_every_tick(gpu: &Gpu) {
    for (mut dice, options, context) in seeds(7) {
        let (start, watched) = (random::world(&mut dice, options, 70), Rect::new(-5, 10, 50, 200));
        let options = WorldOptions::default().with_events(true).with_watched(&[watched]);
        let mut worlds = [
            Backend::Cpu.world_with(start.clone(), options.clone().with_plain_cpu(true)),
            Backend::Gpu(gpu.clone()).world_with(start, options),
        ];
        compare(&mut worlds, std::iter::repeat_n(1, 70).chain([7, 100]), true, &context);
        for at in watched.cells() {
            let [expected, got] = worlds.each_ref().map(|world| world.mirror().temperature(at));
            assert_eq!(expected, got, "{context}: {at:?}");
        }
    }
}

fn the_fast_cpu_path_matches_the_twin() {
    properties::fast_against_twin(random::world, 8);
}

fn sleeping_changes_nothing() {
    properties::sleeping_against_sleepless(random::world, 10);
}

fn a_save_at_any_tick_carries_on_the_same() {
    properties::saved_against_unbroken(random::world, 8);
}

fn batching_and_sleeping_change_nothing(backend: &Backend) {
    properties::batched_against_single(backend, random::world, 1);
}

fn a_restored_snapshot_continues_alike(backend: &Backend) {
    properties::restored_against_unbroken(backend, random::world, 1);
}

fn every_world_comes_to_rest() {
    properties::run_to_rest(random::world, 8);
}

/// In kelvins, times full cells of capacity 1.
fn energy(bitmap: &Bitmap) -> f64 {
    let each = bitmap.temperatures().into_iter().zip(bitmap.totals()).map(|(heat, amount)| {
        let capacity = bitmap.materials().get(heat.material).unwrap().heat_capacity.unwrap();
        heat.mean * amount.mass * capacity
    });
    each.sum()
}

fn a_closed_world_keeps_its_energy_exactly() {
    // The least energy that a cell can gain or lose. The sum's own rounding is far smaller.
    const STEP: f64 = 1.0 / 65_536.0;
    let mut changed = 0;
    for (mut dice, options, context) in seeds(30).filter(|seed| seed.1 != Options::All) {
        let start = random::closed_world(&mut dice, options);
        let (first, before) = (start.bitmap.temperatures(), energy(&start.bitmap));
        let mut world = Backend::Cpu.world(start);
        for _ in 0..8 {
            world.step(None, 25).unwrap();
            let gain = energy(world.bitmap().unwrap()) - before;
            assert!(gain.abs() < STEP / 4.0, "{context}: tick {}: {gain}", world.tick());
        }
        changed += usize::from(world.bitmap().unwrap().temperatures() != first);
    }
    assert!(changed > 0);
}
