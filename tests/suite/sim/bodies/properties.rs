//! The promises that hold for every world, tried on random ones with bodies.

use super::random;
use crate::harness::{Backend, Suite};
use crate::sim::flight;
use crate::sim::properties::{self, seeds};
use crate::sim::random::{Options, assert_same_cells};
use grainfall::bodies::Tracker;
use grainfall::{Bitmap, Edit, Gpu, MaterialId, Shape};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: gpu_matches_the_twin_at_every_tick, both_backends_tell_a_tracker_the_same);
    cases!(suite.plain:
        the_fast_cpu_path_matches_the_twin,
        sleeping_changes_nothing,
        moving_bodies_conserve_and_dirty_no_chunk,
        nothing_is_forced_through_a_wall,
        every_world_comes_to_rest,
    );
    cases!(suite.both: batching_and_sleeping_change_nothing, a_restored_snapshot_continues_alike);
}

fn gpu_matches_the_twin_at_every_tick(gpu: &Gpu) {
    properties::gpu_against_twin(gpu, random::world, 4, 80);
}

fn the_fast_cpu_path_matches_the_twin() {
    properties::fast_against_twin(random::world, 10);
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
    properties::run_to_rest(random::world, 20);
}

fn both_backends_tell_a_tracker_the_same(gpu: &Gpu) {
    let (mut pushed, mut events) = (0, 0);
    for (mut dice, options, context) in seeds(4) {
        let start = random::world(&mut dice, options, 80);
        let mut sides = [Backend::Cpu, Backend::Gpu(gpu.clone())].map(|backend| {
            let mut tracker = Tracker::new().with_delay(0);
            start.bitmap.bodies().for_each(|body| tracker.adopt(body, start.bitmap.materials()));
            (backend.world(start.clone()), tracker)
        });
        let ids = Vec::from_iter(start.bitmap.bodies().map(|body| body.id));
        for tick in 0..80 {
            let [expected, got] = sides.each_mut().map(|(world, tracker)| {
                let news = tracker.update(world).unwrap();
                let pushes =
                    Vec::from_iter(ids.iter().map(|&id| tracker.push(world, id, [0.3, 0.5], 0.01)));
                // Each sleeps in turn.
                let awake = (tick / 9..).zip(&ids).filter(|(turn, _)| turn % 3 != 0);
                let poses =
                    Vec::from_iter(awake.filter_map(|(_, &id)| Some((id, world.body_pose(id)?))));
                tracker.place(world, poses).unwrap();
                // The tracker may have taken an id that a scheduled edit names.
                let stepped = world.step(None, 1);
                world.wait().unwrap();
                (news, pushes, stepped)
            });
            assert_eq!(expected, got, "{context}: tick {tick}");
            pushed += got.1.iter().flatten().filter(|push| push.torque.abs() > 1.0).count();
            events += got.0.len();
        }
        let [expected, got] = sides.map(|(mut world, _)| world.wait_snapshot().unwrap().bitmap);
        assert_same_cells(&expected, &got, &context);
    }
    assert!(pushed > 50 && events > 5, "{pushed}, {events}");
}

fn masses(bitmap: &Bitmap) -> Vec<(MaterialId, f64)> {
    bitmap.totals().iter().map(|amount| (amount.material, amount.mass)).collect()
}

fn moving_bodies_conserve_and_dirty_no_chunk() {
    for (mut dice, options, context) in seeds(50).filter(|seed| seed.1 != Options::All) {
        let mut start = flight::random::world(&mut dice, options, 1);
        let loose = |bitmap: &Bitmap| {
            let statics = bitmap.materials().statics();
            Vec::from_iter(masses(bitmap).into_iter().filter(|&(id, _)| !statics.contains(id)))
        };
        let before = loose(&start.bitmap);
        random::add_moving_bodies(&mut dice, &mut start, 120);
        assert_eq!(loose(&start.bitmap), before, "{context}: adding them");
        let (before, mut world) = (masses(&start.bitmap), Backend::Cpu.world(start));
        world.take_dirty_chunks();
        for _ in 0..15 {
            world.step(None, 10).unwrap();
            assert_eq!(masses(world.bitmap().unwrap()), before, "{context}: tick {}", world.tick());
        }
        assert_eq!(world.take_dirty_chunks(), [], "{context}");
    }
}

fn nothing_is_forced_through_a_wall() {
    for (mut dice, _, context) in seeds(12) {
        let wall = Shape::line((0, 0), (95, 95), 0);
        let stage = crate::sim::stage::Stage::new(96, 96, flight::lively());
        let mut start = stage.paint('w', 0, 50, 96, 46).paint('s', 0, 20, 96, 20).0;
        let beyond = Shape::polygon([(0, 0), (96, 0), (96, 96)]);
        for edit in [Edit::paint(beyond, MaterialId::AIR), Edit::paint(wall, MaterialId::STONE)] {
            start.bitmap.apply(&edit).unwrap();
        }
        random::add_moving_bodies(&mut dice, &mut start, 150);
        let mut world = Backend::Cpu.world(start);
        world.step(None, 200).unwrap();
        let (end, loose) = (world.mirror(), [MaterialId::SAND, MaterialId::WATER]);
        let crossed = end
            .grid()
            .bounds()
            .cells()
            .find(|&at| at.x > at.y && loose.contains(&end.material(at)));
        assert_eq!(crossed, None, "{context}");
    }
}
