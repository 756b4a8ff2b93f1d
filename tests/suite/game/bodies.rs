//! Bodies that rapier moves, under the forces that the cells give them.

use super::rig::{Game, LAKE};
use super::{SAND, STONE, WATER, WOOD};
use crate::harness::{Backend, Suite};
use grainfall::bodies::{Drive, Event};
use grainfall::colliders::rapier::rapier2d::prelude::*;
use grainfall::query::Filter;
use grainfall::{CellPos, Edit, Error, Gpu, MaterialId, Materials, Rect};

pub fn register(suite: &mut Suite) {
    cases!(suite.bases_on_both: a_crate_floats_to_rest_on_late_forces_and_wakes_with_the_level, a_body_that_burns_through_splits);
    cases!(suite.bases:
        a_body_floats_as_deep_as_its_density_says,
        a_hull_floats_until_it_is_holed,
        sand_bears_a_crate_and_weighs_on_a_raft,
        a_stream_turns_a_wheel_and_a_blast_throws_a_crate,
        a_piece_keeps_the_velocity_of_its_own_place,
        what_is_cut_loose_falls_and_what_floated_stays,
        a_wader_floats_and_is_slowed,
        removing_either_half_removes_the_other,
    );
    cases!(suite.gpu: a_fixed_delay_says_when_the_gpu_is_behind);
}

#[track_caller]
pub fn assert_near(got: f32, expected: f32, within: f32) {
    assert!((got - expected).abs() <= within, "{got} is not within {within} of {expected}");
}

/// In rows. Water that is not mass-tracked is itself level only to a row.
fn draft_tolerance(base: &Materials) -> f32 {
    if base.get(WATER).unwrap().mass_tracked { 1.2 } else { 2.0 }
}

fn a_crate_floats_to_rest_on_late_forces_and_wakes_with_the_level(
    backend: &Backend,
    base: &Materials,
) {
    let mut game = Game::on(backend, base, &[LAKE], 3);
    let floating = game.add(Rect::new(60, 60, 24, 10), |_| WOOD);
    game.settle();
    // It draws 6 of its 10 rows, and the level rises by 0.9.
    assert_near(game.center(floating)[1], 88.1, 1.2);

    let before = game.world.stats();
    game.run(20);
    assert_eq!(game.world.stats(), before, "asleep, it costs nothing");

    game.edit(Edit::paint(Rect::new(0, 108, 50, 20), MaterialId::AIR));
    game.settle();
    assert!(game.events.contains(&Event::Woken(floating)));
    assert_near(game.center(floating)[1], 88.1 + 6.25, draft_tolerance(base));
}

fn a_body_floats_as_deep_as_its_density_says(base: &Materials) {
    // Thin and thick, since lift that is counted along the outline floats only the one.
    for (width, height) in [(60, 3), (40, 20), (12, 8)] {
        let mut game = Game::new(base, &[LAKE]);
        let [wood, stone] = [(10, WOOD), (90, STONE)]
            .map(|(x, id)| game.add(Rect::new(x, 60, width, height), |_| id));
        game.settle();
        let level = 88.0 - 1.6 * (width * height) as f32 / 160.0;
        assert_near(game.center(wood)[1], level + 0.1 * height as f32, draft_tolerance(base));
        assert_near(game.center(stone)[1], 128.0 - height as f32 / 2.0, 0.5);
    }
}

fn a_hull_floats_until_it_is_holed(base: &Materials) {
    let mut game = Game::new(base, &[LAKE]);
    let hold = Rect::new(2, 0, 56, 22);
    let hull = game.add(Rect::new(50, 63, 60, 24), |at| {
        if hold.contains(at) { MaterialId::AIR } else { STONE }
    });
    game.settle();
    let [x, y] = game.center(hull);
    assert_near(y, 87.3, 1.5);
    game.edit(Edit::carve(Rect::new(x as i32 - 4, y as i32, 8, 10), 255));
    game.settle();
    assert!(game.center(hull)[1] > 115.0);
}

fn sand_bears_a_crate_and_weighs_on_a_raft(base: &Materials) {
    let mut game = Game::new(base, &[(LAKE.0, SAND)]);
    let standing = game.add(Rect::new(60, 70, 20, 12), |_| WOOD);
    game.settle();
    // It sinks in by as far as it falls while the news is on its way.
    assert_near(game.center(standing)[1], 84.0, 2.0);

    let mut game = Game::new(base, &[LAKE]);
    let raft = game.add(Rect::new(40, 78, 80, 16), |_| WOOD);
    game.settle();
    let [x, empty] = game.center(raft);
    game.edit(Edit::paint(Rect::new(x as i32 - 20, 72, 40, 5), SAND));
    game.settle();
    // It takes 4 more rows, and the level rises by 2.
    assert_near(game.center(raft)[1] - empty, 2.0, 1.3);
}

fn a_stream_turns_a_wheel_and_a_blast_throws_a_crate(base: &Materials) {
    for (x, way) in [(62, 1.0), (94, -1.0)] {
        let mut game = Game::new(base, &[]);
        let spoke = |at: CellPos| (23..27).contains(&at.x) || (23..27).contains(&at.y);
        let wheel = game
            .add(Rect::new(55, 40, 50, 50), |at| if spoke(at) { WOOD } else { MaterialId::AIR });
        game.drive(wheel, 0.0, Drive::Pinned);
        for _ in 0..150 {
            game.edit(Edit::paint(Rect::new(x, 0, 4, 2), WATER).with_velocity([0.0, 2.0]));
            game.run(1);
        }
        assert!(game.rigid(wheel).angvel() * way > 0.5, "{}", game.rigid(wheel).angvel());
        assert_near(game.center(wheel)[1], 65.0, 0.01);
    }
    let mut game = Game::new(base, &[]);
    let thrown = game.add(Rect::new(60, 112, 16, 16), |_| WOOD);
    game.settle();
    game.edit(Edit::blast((52, 124), 11, 100));
    game.settle();
    assert!(game.center(thrown)[0] > 73.0 && game.events.contains(&Event::Reshaped(thrown)));
}

fn a_body_that_burns_through_splits(backend: &Backend, base: &Materials) {
    let mut game = Game::on(backend, base, &[], 1);
    let bar = game
        .add(Rect::new(30, 124, 32, 4), |at| if (14..20).contains(&at.x) { WOOD } else { STONE });
    game.settle();
    game.edit(Edit::paint(Rect::new(44, 123, 6, 1), MaterialId::FIRE));
    game.settle();
    let forms =
        game.bodies.handles().map(|(body, _)| game.bodies.tracker().form(body).unwrap().mass());
    // The body's id goes with the piece that is larger as they part, wood included.
    let masses = Vec::from_iter(forms);
    assert!(matches!(masses[..], [140.0, 120.0] | [120.0, 140.0]), "{masses:?}");
    assert_near(game.rigid(bar).mass(), masses[0] * 0.05 * 0.05, 1e-4);
    assert!(
        game.events.iter().any(|event| matches!(event, Event::Split { from, .. } if *from == bar))
    );
}

fn a_piece_keeps_the_velocity_of_its_own_place(base: &Materials) {
    let mut game = Game::on(&Backend::Cpu, base, &[], 0);
    let bar = game.add(Rect::new(40, 60, 80, 4), |_| STONE);
    game.drive(bar, 0.01, Drive::Free);
    game.edit(Edit::carve(Rect::new(80, 50, 4, 20), 255));
    game.run(4);
    let speeds =
        Vec::from_iter(game.bodies.motions(&game.physics).iter().map(|one| one.velocity.y));
    assert_eq!(speeds.len(), 2);
    let fallen = 4.0 * game.world.mirror().gravity();
    assert_near(speeds[0], fallen - 0.2, 0.02);
    assert_near(speeds[1], fallen + 0.22, 0.02);
}

fn what_is_cut_loose_falls_and_what_floated_stays(base: &Materials) {
    let (ledge, cloud) = (Rect::new(0, 40, 60, 6), Rect::new(90, 20, 50, 6));
    let mut game = Game::new(base, &[LAKE, (ledge, STONE), (cloud, WOOD)]);
    game.settle();
    game.edit(Edit::carve(Rect::new(20, 30, 4, 30), 255));
    game.edit(Edit::paint(Rect::new(126, 20, 4, 6), MaterialId::AIR));
    game.settle();
    let mut depths = Vec::from_iter(game.bodies.handles().map(|(body, _)| game.center(body)[1]));
    depths.sort_by(f32::total_cmp);
    assert!(matches!(depths[..], [84.0..89.0, 124.0..126.0]), "{depths:?}");
    let end = game.world.bitmap().unwrap();
    assert_eq!(
        [STONE, WOOD].map(|id| end.count(end.grid().bounds(), Filter::without_bodies(id))),
        [120, 216]
    );
    assert_eq!(Vec::from_iter(end.totals().iter().map(|all| all.mass)), [336.0, 276.0, 6400.0]);
}

fn a_wader_floats_and_is_slowed(base: &Materials) {
    let mut game = Game::new(base, &[LAKE]);
    let start = game.bodies.terrain().to_physics([30.0, 60.0]);
    let body =
        RigidBodyBuilder::dynamic().translation(start).linvel(Vector::X * 3.0).lock_rotations();
    let (handle, _) = game.physics.insert(body, ColliderBuilder::capsule_y(0.2, 0.2).density(0.5));
    let wader = game.bodies.add_wader(&mut game.world, &game.physics, handle, [8, 16]).unwrap();
    game.settle();
    let [x, y] = game.center(wader);
    assert!((50.0..130.0).contains(&x) && (86.0..90.0).contains(&y), "{x}, {y}");
}

fn removing_either_half_removes_the_other(base: &Materials) {
    let mut game = Game::new(base, &[]);
    let [first, second] = [10, 40].map(|x| game.add(Rect::new(x, 118, 10, 10), |_| WOOD));
    game.physics.remove_body(game.bodies.handle(first).unwrap());
    game.edit(Edit::fix_body(second));
    game.settle();
    assert_eq!((game.physics.bodies.len(), game.world.bitmap().unwrap().bodies().count()), (0, 0));
    assert_eq!(game.world.mirror().count(game.world.grid().bounds(), WOOD), 100);
}

fn a_fixed_delay_says_when_the_gpu_is_behind(gpu: &Gpu) {
    let mut game = Game::on(&Backend::Gpu(gpu.clone()), &Materials::default(), &[LAKE], 1);
    game.add(Rect::new(60, 60, 24, 10), |_| WOOD);
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for _ in 0..2 {
        game.bodies.step(&mut game.world, &mut game.physics).unwrap();
        game.world.step(&mut encoder, 1).unwrap();
    }
    assert!(matches!(game.bodies.step(&mut game.world, &mut game.physics), Err(Error::Behind)));
    gpu.queue.submit([encoder.finish()]);
    game.world.wait().unwrap();
    game.run(1);
}
