//! What happens to pins, joints and terrain when they are cut, and to bodies that hit each other hard.

use super::bodies::assert_near;
use super::rig::Game;
use super::{STONE, WOOD};
use crate::harness::{Backend, Suite};
use grainfall::bodies::{BodyId, Drive, Motion};
use grainfall::colliders::rapier::rapier2d::prelude::*;
use grainfall::colliders::rapier::{Bodies, Terrain};
use grainfall::files::{self, parse_scene};
use grainfall::{Edit, Materials, Rect, Snapshot, Velocity};

pub fn register(suite: &mut Suite) {
    cases!(suite.bases:
        a_pin_goes_with_the_cells_around_it,
        a_bar_that_loses_an_end_swings_about_its_pin_even_after_a_load,
        a_pin_stays_with_the_smaller_piece_that_has_it,
        a_joint_follows_its_piece_and_goes_with_its_cell,
        a_fast_body_stops_at_another,
    );
    cases!(suite.plain: a_scenes_body_keeps_the_cells_that_start_outside);
    cases!(suite.both: a_long_bridge_falls_only_in_a_world_that_collapses);
}

/// From x = 50 to 110, with its pin at (80, 43).
fn pinned_bar(base: &Materials) -> (Game, BodyId) {
    let mut game = Game::new(base, &[]);
    let bar = game.add(Rect::new(50, 40, 60, 6), |_| WOOD);
    game.drive(bar, 0.0, Drive::Pinned);
    game.run(5);
    (game, bar)
}

/// Where each body's pin or centre of mass is, in order of id.
fn centers(game: &Game) -> Vec<[f32; 2]> {
    game.bodies.handles().map(|(body, _)| game.center(body)).collect()
}

fn cut(game: &mut Game, x: i32, width: u32) {
    game.edit(Edit::carve(Rect::new(x, 36, width, 14), 255));
}

fn a_pin_goes_with_the_cells_around_it(base: &Materials) {
    let (mut game, _) = pinned_bar(base);
    cut(&mut game, 75, 10);
    game.settle();
    assert!(matches!(centers(&game)[..], [[_, a], [_, b]] if a.min(b) > 110.0));
}

fn a_bar_that_loses_an_end_swings_about_its_pin_even_after_a_load(base: &Materials) {
    let (mut game, bar) = pinned_bar(base);
    cut(&mut game, 88, 30);
    game.run(12);
    let save = files::encode(&game.world.wait_snapshot().unwrap());
    let start = files::decode(&save, "bar.grain".as_ref()).unwrap().snapshot;
    let mut game = Game::from_snapshot(&Backend::Cpu, start, 2);
    game.settle();
    assert_near(game.center(bar)[0], 80.0, 0.1);
    assert_near(game.center(bar)[1], 43.0, 0.1);
    // Its left end, where its corner is, now hangs 30 cells under the pin.
    assert_near(game.position(bar)[1] as f32, 73.0, 1.0);
}

fn a_pin_stays_with_the_smaller_piece_that_has_it(base: &Materials) {
    let (mut game, bar) = pinned_bar(base);
    cut(&mut game, 73, 3);
    cut(&mut game, 84, 30);
    game.run(200);
    let [_, hub] = centers(&game)[..] else { panic!("{:?}", centers(&game)) };
    assert_near(hub[0], 80.0, 0.1);
    assert_near(hub[1], 43.0, 0.1);
    assert!(game.center(bar)[1] > 110.0);
}

fn a_joint_follows_its_piece_and_goes_with_its_cell(base: &Materials) {
    let mut game = Game::new(base, &[]);
    let bar = game.add(Rect::new(50, 40, 60, 6), |_| WOOD);
    let at = game.bodies.terrain().to_physics([104.0, 43.0]);
    let post = game.physics.bodies.insert(RigidBodyBuilder::fixed().translation(at));
    let anchor = game.rigid(bar).position().inverse_transform_point(at);
    let weld = FixedJointBuilder::new().local_anchor2(anchor);
    let joint =
        game.physics.impulse_joints.insert(post, game.bodies.handle(bar).unwrap(), weld, true);
    game.run(5);
    cut(&mut game, 90, 4);
    game.run(150);
    let [[_, fallen], held] = centers(&game)[..] else { panic!("{:?}", centers(&game)) };
    assert!(fallen > 110.0);
    assert_near(held[0], 102.0, 1.0);
    assert_near(held[1], 43.0, 1.0);

    cut(&mut game, 101, 12);
    game.run(150);
    assert!(game.physics.impulse_joints.get(joint).is_none());
    assert!(centers(&game)[1][1] > 110.0);
}

fn a_fast_body_stops_at_another(base: &Materials) {
    for (start, loose) in (10..20).flat_map(|start| [(start, false), (start, true)]) {
        let mut game = Game::new(base, &[]);
        let wall = game.add(Rect::new(100, 16, 4, 112), |_| STONE);
        game.drive(wall, 0.0, if loose { Drive::Free } else { Drive::Kinematic { until: None } });
        let mut shot = Motion::new(game.add(Rect::new(start, 40, 4, 4), |_| STONE));
        shot.velocity = Velocity::new(10.0, 0.0);
        game.bodies.set_motion(&mut game.physics, shot).unwrap();
        game.run(14);
        assert!(game.center(shot.body)[0] < 106.0, "from {start}");
    }
}

fn scene(text: &str) -> Snapshot {
    parse_scene(&format!("width = 520\nheight = 64\n{text}"), "scene.toml".as_ref()).unwrap()
}

fn a_scenes_body_keeps_the_cells_that_start_outside() {
    let start = scene("[[body]]\nmaterial = 'wood'\nrect = [-30, -2, 20, 4]");
    let body = start.bitmap.bodies().next().unwrap();
    assert_eq!(
        (body.pose.position(), body.cells.width(), body.cells.height()),
        ([-30.0, -2.0], 20, 4)
    );
}

fn a_long_bridge_falls_only_in_a_world_that_collapses(backend: &Backend) {
    for collapse in [false, true] {
        let bridge = "[[paint]]\nmaterial = 'wood'\nrect = [0, 10, 520, 4]";
        let save = files::encode(&scene(&format!("collapse = {collapse}\n{bridge}")));
        let mut game = Game::from_snapshot(
            backend,
            files::decode(&save, "a.grain".as_ref()).unwrap().snapshot,
            2,
        );
        game.bodies = Bodies::new(Terrain::new(0.05).unwrap());
        game.run(2);
        [2, 514].into_iter().for_each(|x| game.edit(Edit::carve(Rect::new(x, 8, 4, 8), 255)));
        game.run(60);
        assert_eq!(
            centers(&game).iter().filter(|center| center[1] > 55.0).count(),
            usize::from(collapse)
        );
        assert_eq!(game.world.wait_snapshot().unwrap().bitmap.collapses(), collapse);
    }
}
