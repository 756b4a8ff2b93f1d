//! The frame contract: encoders, options, snapshots and lost devices.

use crate::harness::{Backend, Suite};
use crate::sim::random::assert_same_cells;
use crate::sim::stage::Stage;
use grainfall::{Edit, Error, Gpu, Grid, MaterialId as Id, Rect, Shape, World, WorldOptions, wgpu};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu:
        a_dropped_encoder_undoes_its_step,
        steps_out_of_order_are_an_error_until_a_restore,
        edits_alone_out_of_order_are_an_error_too,
        a_world_made_sleepless_runs_its_ticks_at_rest,
        a_world_at_rest_records_nothing,
        worlds_share_an_encoder_and_can_be_dropped_in_flight,
        default_limits_are_enough_and_larger_worlds_are_refused,
        a_lost_device_gives_errors_and_a_snapshot_resumes,
    );
    cases!(suite.both: a_requested_snapshot_is_of_its_own_step, restoring_dirties_what_was_or_is_static, options_are_checked);
    cases!(suite.both: a_profile_runs_its_ticks_and_times_their_passes);
}

pub fn frame(gpu: &Gpu, world: &mut World, ticks: u64) {
    gpu.queue.submit([record(gpu, world, ticks).finish()]);
}

pub fn record(gpu: &Gpu, world: &mut World, ticks: u64) -> wgpu::CommandEncoder {
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    world.step(&mut encoder, ticks).unwrap();
    encoder
}

/// Both backends' worlds, the CPU's first.
pub fn pair(gpu: &Gpu, stage: &Stage) -> [World; 2] {
    [Backend::Cpu, Backend::Gpu(gpu.clone())].map(|backend| backend.world(stage.0.clone()))
}

/// Most tests here use this size, so that a driver's cache holds their shaders.
pub fn hill() -> Stage {
    Stage::plain(200, 130)
        .paint('#', 0, 90, 200, 40)
        .paint('W', 20, 60, 90, 5)
        .paint('s', 120, 0, 30, 30)
        .paint('w', 30, 0, 30, 30)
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
    assert_same_cells(
        cpu.bitmap().unwrap(),
        &world.wait_snapshot().unwrap().bitmap,
        "after the drop",
    );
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

fn edits_alone_out_of_order_are_an_error_too(gpu: &Gpu) {
    let [_, mut world] = pair(gpu, &hill());
    let [first, second] = [Id::STONE, Id::WOOD].map(|material| {
        world.edit(Edit::paint(Rect::new(0, 0, 4, 4), material)).unwrap();
        record(gpu, &mut world, 0).finish()
    });
    gpu.queue.submit([second, first]);
    assert_eq!(world.wait(), Err(Error::StepsOutOfOrder));
}

fn a_world_made_sleepless_runs_its_ticks_at_rest(gpu: &Gpu) {
    let runs = |options| {
        let empty = Stage::plain(200, 130).0;
        let mut world = World::on_gpu_with(&gpu.device, &gpu.queue, empty, options).unwrap();
        world.step(None, 1).unwrap();
        world.stats().dispatches > 0
    };
    let usual = WorldOptions::default();
    assert_eq!([usual.clone(), usual.with_sleeping(false)].map(runs), [false, true]);
}

fn a_profile_runs_its_ticks_and_times_their_passes(backend: &Backend) {
    let timed = |gpu: &Gpu| gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY);
    let mut world = backend.world(hill().0);
    let times = world.wait_profile(40);
    if matches!(backend, Backend::Gpu(gpu) if !timed(gpu)) {
        return assert!(matches!(times, Err(Error::Unsupported(_))));
    }
    assert!(times.unwrap().iter().any(|pass| pass.name == "fall" && !pass.time.is_zero()));
    assert_same_cells(&hill().run(40).0, &world.wait_snapshot().unwrap().bitmap, "profiled");
}

fn options_are_checked(backend: &Backend) {
    let options = WorldOptions::default().with_watched(&[Rect::default(); 65]);
    let made = match backend {
        Backend::Cpu => World::on_cpu_with(hill().0, options),
        Backend::Gpu(gpu) => World::on_gpu_with(&gpu.device, &gpu.queue, hill().0, options),
    };
    assert!(made.unwrap_err().to_string().contains("watched regions is 65"));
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
pub fn modest_device(gpu: &Gpu) -> (wgpu::Device, wgpu::Queue) {
    pollster::block_on(gpu.adapter.request_device(&Default::default())).unwrap()
}

fn default_limits_are_enough_and_larger_worlds_are_refused(gpu: &Gpu) {
    let ((device, queue), materials) = (modest_device(gpu), crate::sim::pools::tracked());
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
