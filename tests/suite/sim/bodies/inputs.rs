//! Edits of bodies that are refused, the limits, and steps that are undone.

use super::{FIRST, block, pose};
use crate::harness::{Backend, Suite};
use crate::sim::stage::Stage;
use grainfall::bodies::{BodyId, Pose, Tracker};
use grainfall::limits::{MAX_BODIES, MAX_BODY_SIDE};
use grainfall::{CellPos, Edit, Gpu, MaterialId, Snapshot};

pub fn register(suite: &mut Suite) {
    cases!(suite.both: a_bad_edit_names_its_fault_and_changes_nothing, the_limits_can_be_reached);
    cases!(suite.plain: a_pose_must_be_finite_and_near, recorded_edits_play_again);
    cases!(suite.gpu: a_dropped_step_is_undone);
}

const STONE: MaterialId = MaterialId::STONE;
const CORNER: CellPos = CellPos::new(0, 0);

fn a_bad_edit_names_its_fault_and_changes_nothing(backend: &Backend) {
    let mut world = backend.world(Stage::plain(128, 32).0);
    let (other, small) = (BodyId::new(9), || block(4, 4, STONE));
    world.edit(Edit::add_body(FIRST, small(), CORNER)).unwrap();
    let before = world.wait_snapshot().unwrap().bitmap.hash();
    for (edit, words) in [
        (Edit::add_body(FIRST, small(), CORNER), "body 0 already"),
        (Edit::add_body(other, block(513, 1, STONE), CORNER), "512"),
        (Edit::add_body(other, block(2, 2, MaterialId::SAND), CORNER), "only static"),
        (Edit::add_body(other, small(), CellPos::new(i32::MAX, 0)), "1100000000"),
        (Edit::add_wader(other, 0, 5, CORNER), "1 to 512"),
        (Edit::move_bodies([FIRST, other].map(|body| (body, pose(5.0, 5.0, 1.0)))), "no body 9"),
        (Edit::remove_body(other), "no body 9"),
        (Edit::fix_body(other), "no body 9"),
        (Edit::split_body(FIRST, (1, 0), small(), None), "4×4"),
        (Edit::split_body(FIRST, (i32::MAX, i32::MIN), small(), None), "4×4"),
        (Edit::split_body(FIRST, (0, 0), small(), Some(FIRST)), "body 0 already"),
    ] {
        let message = world.edit(edit).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(world.wait_snapshot().unwrap().bitmap.hash(), before);
}

fn a_pose_must_be_finite_and_near() {
    for (position, angle) in
        [([f64::NAN, 0.0], 0.0), ([0.0, 1_100_000_001.0], 0.0), ([0.0; 2], f32::INFINITY)]
    {
        assert!(Pose::new(position, angle).is_err());
    }
    assert_eq!(pose(-1_100_000_000.0, 0.25, -1.0).position(), [-1_100_000_000.0, 0.25]);
}

fn the_limits_can_be_reached(backend: &Backend) {
    let (mut world, mut tracker) = (backend.world(Stage::plain(128, 32).0), Tracker::new());
    let largest = block(MAX_BODY_SIDE, MAX_BODY_SIDE, MaterialId::WOOD);
    for index in 0..MAX_BODIES as i32 {
        let (cells, x) =
            if index < 16 { (largest.clone(), 100) } else { (block(1, 1, STONE), index % 100) };
        tracker.add(&mut world, cells, CellPos::new(x, index / 100)).unwrap();
        if index == 15 {
            for id in 16..32 {
                world
                    .edit(Edit::add_body(BodyId::new(id), largest.clone(), pose(900.0, 0.0, 1.0)))
                    .unwrap();
            }
            let message =
                tracker.add(&mut world, block(1, 1, STONE), CORNER).unwrap_err().to_string();
            assert!(message.contains("8192"), "{message}");
            (16..32).for_each(|id| _ = world.edit(Edit::remove_body(BodyId::new(id))).unwrap());
        }
    }
    let message = tracker.add(&mut world, block(1, 1, STONE), CORNER).unwrap_err().to_string();
    assert!(message.contains("4096"), "{message}");
    let cells =
        Vec::from_iter(world.wait_snapshot().unwrap().bitmap.totals().iter().map(|all| all.cells));
    assert_eq!(cells, [4080, 16 * 512 * 512]);
}

fn recorded_edits_play_again() {
    let start = Stage::plain(64, 64).paint('w', 0, 40, 64, 24).0;
    let (mut world, mut tracker) = (Backend::Cpu.world(start.clone()), Tracker::new());
    world.set_recording(true);
    let body = tracker.add(&mut world, block(9, 9, STONE), CORNER).unwrap();
    for tick in 0..50 {
        tracker.place(&mut world, [(body, pose(20.0, f64::from(tick), 0.2))]).unwrap();
        world.step(None, 1).unwrap();
    }
    let mut replay = Snapshot::from(start.bitmap);
    replay.edits = world.take_recorded_edits();
    assert_eq!((replay.edits.len(), world.take_recorded_edits()), (51, vec![]));
    assert_eq!(Stage(replay).run(50).0.hash(), world.bitmap().unwrap().hash());
}

fn a_dropped_step_is_undone(gpu: &Gpu) {
    let stage = Stage::plain(128, 32).paint('w', 0, 20, 128, 12);
    let stage = stage
        .during(Edit::add_body(BodyId::new(1), block(40, 4, STONE), pose(70.0, 18.0, 0.2)), 1..2);
    let hashes = [Backend::Cpu, Backend::Gpu(gpu.clone())].map(|backend| {
        let mut world = backend.world(stage.0.clone());
        world.edit(Edit::add_body(FIRST, block(9, 9, STONE), pose(20.0, 18.0, 0.5))).unwrap();
        if matches!(backend, Backend::Gpu(_)) {
            world.step(&mut gpu.device.create_command_encoder(&Default::default()), 3).unwrap();
            world.collect().unwrap();
        }
        assert_eq!([0, 1].map(|id| world.body_pose(BodyId::new(id)).is_some()), [true, false]);
        world.step(None, 9).unwrap();
        world.wait_snapshot().unwrap().bitmap.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}
