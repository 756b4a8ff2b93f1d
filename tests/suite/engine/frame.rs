//! The frame contract: encoders, the mirror, reports, snapshots and lost devices.

use super::random::{self, Options, assert_same_cells};
use super::stage::Stage;
use crate::harness::{Backend, Dice, Suite};
use grainfall::{
    Bitmap, Cell, Edit, Error, Gpu, Grid, MaterialId as Id, Materials, Rect, Shape, World, wgpu,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu:
        the_mirror_catches_up_however_seldom_it_is_collected,
        an_old_readback_never_undoes_a_newer_edit,
        a_change_larger_than_a_packet_arrives_whole,
        a_dropped_encoder_undoes_its_step,
        steps_out_of_order_are_an_error_until_a_restore,
        a_world_at_rest_records_nothing,
        worlds_share_an_encoder_and_can_be_dropped_in_flight,
        default_limits_are_enough_and_larger_worlds_are_refused,
        a_lost_device_gives_errors_and_a_snapshot_resumes,
    );
    cases!(suite.both: a_requested_snapshot_is_of_its_own_step, restoring_dirties_what_was_or_is_static);
}

fn frame(gpu: &Gpu, world: &mut World, ticks: u64) {
    gpu.queue.submit([record(gpu, world, ticks).finish()]);
}

fn record(gpu: &Gpu, world: &mut World, ticks: u64) -> wgpu::CommandEncoder {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    world.step(&mut encoder, ticks).unwrap();
    encoder
}

/// Both backends' worlds, the CPU's first.
fn pair(gpu: &Gpu, stage: &Stage) -> [World; 2] {
    [Backend::Cpu, Backend::Gpu(gpu.clone())].map(|backend| backend.world(stage.0.clone()))
}

/// Most tests here use this size, so that a driver's cache holds their shaders.
fn hill() -> Stage {
    Stage::plain(200, 130)
        .paint('#', 0, 90, 200, 40)
        .paint('W', 20, 60, 90, 5)
        .paint('s', 120, 0, 30, 30)
        .paint('w', 30, 0, 30, 30)
}

fn assert_mirrors(whole: &Bitmap, mirror: &Bitmap, watched: Rect, context: &str) {
    let statics = whole.materials().statics();
    assert_eq!(whole.tick(), mirror.tick(), "{context}");
    for at in whole.grid().bounds().cells() {
        let (cell, seen) = (whole.cell(at), mirror.cell(at));
        let right = match (watched.contains(at), statics.contains(cell.material)) {
            (true, _) => seen == cell,
            (false, true) => seen.material == cell.material,
            // Regions are rounded out to tiles.
            (false, false) => seen == cell || seen == Cell::default(),
        };
        assert!(right, "{context}: {at:?} holds {cell:?}, but the mirror shows {seen:?}");
    }
}

fn the_mirror_catches_up_however_seldom_it_is_collected(gpu: &Gpu) {
    for seed in [3, 4, 5, 6] {
        let (mut dice, context) = (Dice(seed), format!("seed {seed}"));
        let [mut cpu, mut world] = pair(gpu, &Stage(random::world(&mut dice, Options::All, 200)));
        let (mut watched, mut flagged) = (Rect::default(), std::collections::BTreeSet::new());
        for number in 1..=120 {
            for _ in 0..dice.within(-2..3) {
                let edit = random::edit(&mut dice, cpu.mirror(), Options::All).reported();
                assert_eq!(cpu.edit(edit.clone()), world.edit(edit));
            }
            if dice.one_in(15) {
                watched = Rect::new(dice.within(-50..150), dice.within(-50..150), 90, 70);
                world.watch(&[watched]).unwrap();
            }
            let ticks = dice.within(0..4) as u64;
            cpu.step(None, ticks).unwrap();
            frame(gpu, &mut world, ticks);
            if dice.one_in(12) {
                world.collect().unwrap();
                flagged.extend(world.take_dirty_chunks());
            }
            if number % 30 == 0 {
                world.wait().unwrap();
                flagged.extend(world.take_dirty_chunks());
                assert_mirrors(cpu.mirror(), world.mirror(), watched, &context);
                assert!(
                    cpu.take_dirty_chunks().iter().all(|chunk| flagged.contains(chunk)),
                    "{context}"
                );
                assert_eq!(cpu.take_removals(), world.take_removals(), "{context}");
                flagged.clear();
            }
        }
    }
}

fn an_old_readback_never_undoes_a_newer_edit(gpu: &Gpu) {
    let [_, mut world] = pair(gpu, &hill());
    world.edit(Edit::carve(Rect::new(40, 100, 1, 1), 9)).unwrap();
    let older = record(gpu, &mut world, 1);
    world.edit(Edit::carve(Rect::new(41, 100, 1, 1), 9)).unwrap();
    assert_eq!(world.mirror().material((41, 100)), Id::AIR);
    gpu.queue.submit([older.finish()]);
    while world.mirror().tick() == 0 {
        world.collect().unwrap();
    }
    assert_eq!(
        [40, 41, 42].map(|x| world.mirror().material((x, 100))),
        [Id::AIR, Id::AIR, Id::STONE]
    );

    // The mirror cannot see the water, and guesses wrong until the GPU answers.
    world.edit(Edit::paint(Rect::new(40, 10, 1, 1), Id::STONE).only_air()).unwrap();
    assert_eq!(world.mirror().material((40, 10)), Id::STONE);
    world.wait().unwrap();
    assert_eq!(world.mirror().material((40, 10)), Id::AIR);
}

fn a_change_larger_than_a_packet_arrives_whole(gpu: &Gpu) {
    let grid = Grid::new(1500, 1500).unwrap().with_chunk_size(1).unwrap();
    let stage =
        Stage(Bitmap::new(grid, Materials::default()).into()).later('#', grid.bounds(), 0..1);
    let [_, mut world] = pair(gpu, &stage);
    world.step(None, 1).unwrap();
    world.wait().unwrap();
    assert_eq!(
        (world.mirror().totals()[0].cells, world.take_dirty_chunks().len()),
        (1500 * 1500, 1500 * 1500)
    );
    world.edit(Edit::carve(grid.bounds(), 0).reported()).unwrap();
    world.wait().unwrap();
    assert_eq!(world.take_removals()[0].amounts[0].mass, 1500.0 * 1500.0);
}

fn a_dropped_encoder_undoes_its_step(gpu: &Gpu) {
    let [mut cpu, mut world] = pair(gpu, &hill().later('o', Rect::new(90, 0, 4, 1), 5..12));
    let edit = Edit::carve(Shape::circle((60, 62), 9), 0).reported();
    for world in [&mut cpu, &mut world] {
        world.step(None, 3).unwrap();
        world.edit(edit.clone()).unwrap();
    }
    drop([record(gpu, &mut world, 20), record(gpu, &mut world, 7)]);
    for world in [&mut cpu, &mut world] {
        let drop = Edit::paint(Rect::new(9, 0, 1, 1), Id::GAS);
        world.schedule(grainfall::ScheduledEdit::new(drop, 5..6)).unwrap();
    }
    assert_eq!(world.tick(), 3);
    frame(gpu, &mut world, 40);
    cpu.step(None, 40).unwrap();
    assert_same_cells(cpu.mirror(), &world.wait_snapshot().unwrap().bitmap, "after the drop");
    assert_eq!(cpu.take_removals(), world.take_removals());
}

fn steps_out_of_order_are_an_error_until_a_restore(gpu: &Gpu) {
    let [_, mut world] = pair(gpu, &hill());
    let first = record(gpu, &mut world, 5);
    assert_eq!(world.wait(), Err(Error::StepNotSubmitted));
    frame(gpu, &mut world, 5);
    drop(first);
    assert_eq!(
        [world.collect(), world.step(None, 1)],
        [Err(Error::StepsOutOfOrder), Err(Error::StepsOutOfOrder)]
    );
    world.restore(hill().0).unwrap();
    let overtaken = record(gpu, &mut world, 5);
    world.step(None, 1).unwrap();
    gpu.queue.submit([overtaken.finish()]);
    assert_eq!(world.wait(), Err(Error::StepsOutOfOrder));
    world.restore(hill().0).unwrap();
    frame(gpu, &mut world, 30);
    assert_same_cells(&hill().run(30).0, &world.wait_snapshot().unwrap().bitmap, "restored");
}

fn a_world_at_rest_records_nothing(gpu: &Gpu) {
    let lake = Stage::plain(200, 130).paint('w', 0, 90, 200, 40).later(
        's',
        Rect::new(9, 0, 1, 1),
        1_000_000..1_000_001,
    );
    let [_, mut world] = pair(gpu, &lake);
    world.watch(&[world.grid().bounds()]).unwrap();
    frame(gpu, &mut world, 2);
    world.wait().unwrap();
    // Watching elsewhere takes a packet's two dispatches, but no tick.
    let dispatches = world.stats().dispatches;
    world.watch(&[Rect::new(0, 100, 20, 30)]).unwrap();
    frame(gpu, &mut world, 1);
    world.wait().unwrap();
    assert_eq!(
        (world.stats().dispatches - dispatches, world.mirror().material((199, 129))),
        (2, Id::AIR)
    );
    let stats = world.stats();
    for _ in 0..100 {
        frame(gpu, &mut world, 1);
    }
    world.step(None, 1_000_000 - 103).unwrap();
    assert_eq!(
        (world.stats(), world.mirror().tick(), world.is_settled()),
        (stats, 1_000_000, false)
    );
    assert!(matches!(world.step(None, 70_000), Err(Error::OutOfRange { .. })));
    frame(gpu, &mut world, 200);
    world.wait().unwrap();
    assert!(world.is_settled() && world.mirror().material((9, 129)) == Id::SAND);
}

fn worlds_share_an_encoder_and_can_be_dropped_in_flight(gpu: &Gpu) {
    let [mut kept, mut dropped] = [(); 2].map(|()| Backend::Gpu(gpu.clone()).world(hill().0));
    dropped.request_snapshot().unwrap();
    let mut encoder = record(gpu, &mut dropped, 9);
    kept.step(&mut encoder, 20).unwrap();
    kept.edit(Edit::paint(Rect::new(90, 0, 9, 1), Id::OIL)).unwrap();
    kept.step(&mut encoder, 700).unwrap();
    drop(dropped);
    gpu.queue.submit([encoder.finish()]);
    let expected = hill().later('o', Rect::new(90, 0, 9, 1), 20..21).run(720).0;
    assert_same_cells(&expected, &kept.wait_snapshot().unwrap().bitmap, "shared");
}

/// A device of its own, with wgpu's default limits and no optional feature.
fn modest_device(gpu: &Gpu) -> (wgpu::Device, wgpu::Queue) {
    pollster::block_on(gpu.adapter.request_device(&Default::default())).unwrap()
}

fn default_limits_are_enough_and_larger_worlds_are_refused(gpu: &Gpu) {
    let ((device, queue), materials) = (modest_device(gpu), super::pools::tracked());
    let stage = Stage::new(200, 130, materials.clone())
        .paint('w', 0, 0, 50, 130)
        .paint('g', 90, 0, 50, 130);
    let mut world = World::on_gpu(&device, &queue, stage.0.clone()).unwrap();
    world.step(None, 40).unwrap();
    assert_same_cells(&stage.run(40).0, &world.wait_snapshot().unwrap().bitmap, "default limits");
    assert!(matches!(world.wait_profile(1), Err(Error::Unsupported(_))));

    let fits = |side| {
        World::check_fits(
            &device,
            Grid::new(side, side).unwrap(),
            &materials.clone().build().unwrap(),
        )
    };
    assert_eq!(fits(5600), Ok(()));
    assert!(fits(6000).unwrap_err().to_string().contains("134217728"));
}

fn a_lost_device_gives_errors_and_a_snapshot_resumes(gpu: &Gpu) {
    let (device, queue) = modest_device(gpu);
    let mut world = World::on_gpu(&device, &queue, hill().0).unwrap();
    world.step(None, 10).unwrap();
    let snapshot = world.wait_snapshot().unwrap();
    world.step(None, 10).unwrap();
    device.destroy();
    let mut encoder = device.create_command_encoder(&Default::default());
    let fresh = World::on_gpu(&device, &queue, hill().0).map(drop);
    let outcomes = [
        world.step(&mut encoder, 1),
        world.step(None, 1),
        world.collect(),
        world.wait(),
        world.restore(hill().0),
        fresh,
    ];
    assert!(
        outcomes.iter().all(|outcome| matches!(outcome, Err(Error::DeviceLost(_)))),
        "{outcomes:?}"
    );
    assert_eq!(world.mirror().material((0, 100)), Id::STONE);
    for mut resumed in pair(gpu, &Stage(snapshot)) {
        resumed.step(None, 50).unwrap();
        assert_same_cells(&hill().run(60).0, &resumed.wait_snapshot().unwrap().bitmap, "resumed");
    }
}

fn a_requested_snapshot_is_of_its_own_step(backend: &Backend) {
    let stage = hill().later('f', Rect::new(19, 60, 1, 1), 10..30);
    let mut world = backend.world(stage.0.clone());
    world.request_snapshot().unwrap();
    world.step(None, 20).unwrap();
    world.step(None, 20).unwrap();
    assert_eq!(world.wait_snapshot().unwrap().edits, []);
    let snapshot = world.take_snapshot().unwrap();
    assert_same_cells(&stage.run(20).0, &snapshot.bitmap, "requested");
    assert_eq!(snapshot.edits[0].ticks, 20..30);
    assert!(world.take_snapshot().is_none());
}

fn restoring_dirties_what_was_or_is_static(backend: &Backend) {
    let dirty = |world: &mut World| {
        world.take_dirty_chunks().iter().map(|c| (c.x, c.y)).collect::<Vec<_>>()
    };
    let mut world = backend.world(Stage::plain(200, 130).paint('#', 70, 0, 1, 1).0);
    assert_eq!((dirty(&mut world), world.take_visual_dirty_chunks().len()), (vec![(1, 0)], 12));
    world.restore(Stage::plain(200, 130).paint('W', 0, 129, 1, 1).0).unwrap();
    assert_eq!(dirty(&mut world), [(1, 0), (0, 2)]);
    assert_eq!(world.restore(Stage::plain(9, 9).0), Err(Error::SnapshotMismatch));
}
