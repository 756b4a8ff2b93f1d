//! A recording replays to the state that its world has, even if that world has gone back.

use super::frame::{hill, record};
use crate::harness::{Backend, Suite};
use crate::sim::random::assert_same_cells;
use crate::sim::stage::Stage;
use grainfall::{Edit, Gpu, MaterialId, Rect, World};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: a_recording_follows_an_undone_step);
    cases!(suite.both: a_recording_follows_a_restore);
}

/// Its fill is drawn from the tick, so a replay must have it at the right one.
fn sprinkle(world: &mut World, x: i32) {
    world.edit(Edit::paint(Rect::new(x, 35, 12, 12), MaterialId::STONE).fill(0.5, 0)).unwrap();
}

fn assert_replays(world: &mut World, edits: usize) {
    world.step(None, 5).unwrap();
    let (end, mut replay) = (world.wait_snapshot().unwrap().bitmap, hill().0);
    replay.edits = world.take_recorded_edits();
    assert_eq!(replay.edits.len(), edits);
    assert_same_cells(&end, &Stage(replay).run(end.tick()).0, "the replay");
}

fn a_recording_follows_an_undone_step(gpu: &Gpu) {
    let mut world = Backend::Gpu(gpu.clone()).world(hill().0);
    world.set_recording(true);
    world.step(None, 2).unwrap();
    sprinkle(&mut world, 10);
    let mut encoder = record(gpu, &mut world, 3);
    sprinkle(&mut world, 40);
    world.step(&mut encoder, 3).unwrap();
    sprinkle(&mut world, 120);
    drop(encoder);
    assert_replays(&mut world, 3);
}

fn a_recording_follows_a_restore(backend: &Backend) {
    let mut world = backend.world(hill().0);
    world.set_recording(true);
    world.step(None, 2).unwrap();
    // The snapshot falls between two edits of one tick.
    sprinkle(&mut world, 10);
    let checkpoint = world.wait_snapshot().unwrap();
    for x in [40, 70] {
        sprinkle(&mut world, x);
        world.step(None, 3).unwrap();
    }
    world.restore(checkpoint).unwrap();
    sprinkle(&mut world, 120);
    assert_replays(&mut world, 2);

    sprinkle(&mut world, 10);
    world.restore(hill().0).unwrap();
    assert_replays(&mut world, 0);
}
