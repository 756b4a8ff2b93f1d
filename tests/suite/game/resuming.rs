//! A plain save is whole, and a game carries on from it with no more than a new world.

use super::rig::{Game, LAKE};
use super::{STONE, WOOD};
use crate::harness::{Backend, Suite};
use grainfall::bodies::{BodyId, Drive, Motion, Pose, Tracker};
use grainfall::colliders::rapier::rapier2d::prelude::RigidBodyBuilder;
use grainfall::{CellPos, Edit, Error, Materials, Rect, Snapshot, Stamp, files};

pub fn register(suite: &mut Suite) {
    cases!(suite.both:
        a_falling_crate_falls_on_and_a_pin_holds,
        a_requested_snapshot_has_the_motions_of_its_own_tick,
        what_was_cut_in_the_tick_of_a_save_comes_apart,
        the_same_physics_carries_on_after_a_restore,
    );
    cases!(suite.plain:
        a_wader_is_taken_over_or_removed_after_a_load,
        another_engines_moves_are_saved_as_velocities,
        a_replay_is_left_to_its_edits,
        save_format_3_opens_whole,
        a_stale_id_never_names_another_body,
    );
}

fn saved(game: &mut Game) -> Snapshot {
    let bytes = files::encode(&game.world.wait_snapshot().unwrap());
    files::decode(&bytes, "save".as_ref()).unwrap().snapshot
}

fn a_falling_crate_falls_on_and_a_pin_holds(backend: &Backend) {
    let mut game = Game::on(backend, &Materials::default(), &[], 0);
    let falling = game.add(Rect::new(10, 0, 12, 12), |_| WOOD);
    game.run(15);
    // No step comes between the pin and the save.
    let wheel = game.add(Rect::new(100, 20, 12, 12), |_| WOOD);
    game.drive(wheel, 0.0, Drive::Pinned);
    let start = saved(&mut game);
    let [mut adopted, mut plain] = [(); 2].map(|()| Game::from_snapshot(backend, start.clone(), 0));
    adopted.bodies.adopt(&start, &mut adopted.physics).unwrap();
    game.run(15);
    for resumed in [&mut adopted, &mut plain] {
        resumed.run(15);
        assert!((resumed.position(falling)[1] - game.position(falling)[1]).abs() < 0.1);
        assert_eq!((resumed.position(wheel), resumed.physics.bodies.len()), ([100.0, 20.0], 2));
    }
    assert!(game.position(falling)[1] > 50.0);
}

fn a_requested_snapshot_has_the_motions_of_its_own_tick(backend: &Backend) {
    let mut game = Game::on(backend, &Materials::default(), &[], 0);
    game.add(Rect::new(10, 0, 12, 12), |_| WOOD);
    game.run(7);
    game.world.request_snapshot().unwrap();
    game.run(9);
    let speed = game.world.take_snapshot().unwrap().motions[0].velocity.y;
    assert!((speed - 1.0).abs() < 0.01, "{speed}");
}

fn what_was_cut_in_the_tick_of_a_save_comes_apart(backend: &Backend) {
    let mut game = Game::on(backend, &Materials::default(), &[(Rect::new(0, 30, 60, 6), STONE)], 0);
    let plank = game.add(Rect::new(90, 122, 60, 6), |_| WOOD);
    // Its two halves were never joined, and are meant to stay as one.
    let pair = |at: CellPos| if at.x / 6 == 1 { super::AIR } else { WOOD };
    game.add(Rect::new(66, 122, 18, 6), pair);
    game.run(3);
    game.edit(Edit::carve(Rect::new(20, 20, 4, 30), 255));
    game.edit(Edit::carve(Rect::new(118, 110, 4, 18), 255));
    let start = saved(&mut game);
    // A save of a world that has run no physics yet has the cut as well.
    let mut game = Game::from_snapshot(backend, start, 0);
    let mut game = Game::from_snapshot(backend, saved(&mut game), 0);
    game.run(60);
    assert_eq!(game.world.mirror().count(Rect::new(24, 0, 60, 100), STONE), 0);
    assert_eq!(game.bodies.handles().count(), 4);
    assert_eq!(game.bodies.tracker().form(plank).unwrap().cell_count(), 28 * 6);
}

fn the_same_physics_carries_on_after_a_restore(backend: &Backend) {
    let mut game = Game::on(backend, &Materials::default(), &[LAKE], 0);
    let first = game.add(Rect::new(10, 0, 12, 12), |_| WOOD);
    let (wader, character) = game.add_character(RigidBodyBuilder::dynamic(), [120.0, 80.0]);
    game.run(10);
    let checkpoint = game.world.wait_snapshot().unwrap();
    let later = game.add(Rect::new(50, 0, 12, 12), |_| WOOD);
    game.run(10);
    let expected = game.position(first)[1];

    game.world.restore(checkpoint).unwrap();
    game.run(10);
    assert!((game.position(first)[1] - expected).abs() < 0.1);
    assert_eq!((game.bodies.handle(later), game.bodies.handle(wader)), (None, Some(character)));
    assert_eq!(game.physics.bodies.len(), 2);
    assert_ne!(game.add(Rect::new(50, 0, 12, 12), |_| WOOD), later);
}

fn a_wader_is_taken_over_or_removed_after_a_load() {
    let mut game = Game::new(&Materials::default(), &[LAKE]);
    game.edit(Edit::add_wader(BodyId::new(7), 8, 16, CellPos::new(40, 70)));
    let (player, _) = game.add_character(RigidBodyBuilder::dynamic(), [40.0, 80.0]);
    game.add_character(RigidBodyBuilder::dynamic(), [120.0, 80.0]);
    for _ in 0..3 {
        game.run(5);
        game = Game::from_snapshot(&Backend::Cpu, saved(&mut game), 2);
        assert_eq!(game.add_character(RigidBodyBuilder::dynamic(), [40.0, 80.0]).0, player);
    }
    let left = Vec::from_iter(saved(&mut game).bitmap.bodies().map(|body| body.id));
    assert_eq!(left, [player, BodyId::new(7)]);
}

fn another_engines_moves_are_saved_as_velocities() {
    let (mut world, mut tracker) = (Game::new(&Materials::default(), &[]).world, Tracker::new());
    let cells = Stamp::from_fn(8, 8, |_| WOOD).unwrap();
    let body = tracker.add(&mut world, cells, CellPos::new(10, 10)).unwrap();
    tracker.place(&mut world, [(body, Pose::new([12.0, 9.5], 0.0).unwrap())]).unwrap();
    world.step(None, 1).unwrap();
    let mut expected = Motion::new(body);
    expected.velocity = [2.0, -0.5].into();
    assert_eq!(world.wait_snapshot().unwrap().motions[0].velocity, expected.velocity);
}

fn a_replay_is_left_to_its_edits() {
    let mut game = Game::new(&Materials::default(), &[LAKE]);
    game.add(Rect::new(10, 60, 12, 12), |_| WOOD);
    let mut replay = saved(&mut game);
    game.world.set_recording(true);
    game.run(40);
    replay.edits = game.world.take_recorded_edits();
    let mut again = Game::from_snapshot(&Backend::Cpu, replay, 2);
    again.run(40);
    assert_eq!(again.physics.bodies.len(), 0);
    assert_eq!(saved(&mut again).bitmap.hash(), saved(&mut game).bitmap.hash());
}

fn a_stale_id_never_names_another_body() {
    let (mut game, mut stale) = (Game::new(&Materials::default(), &[]), Vec::new());
    for _ in 0..3 {
        let body = game.add(Rect::new(10, 10, 8, 8), |_| WOOD);
        for &old in &stale {
            assert_eq!(game.world.edit(Edit::remove_body(old)), Err(Error::NoSuchBody(old)));
        }
        game.edit(Edit::remove_body(body));
        stale.push(BodyId::from_bits(body.to_bits()));
        game = Game::from_snapshot(&Backend::Cpu, saved(&mut game), 2);
    }
}

/// The fixture has a falling crate, a wader and a ledge that has just been cut, and one id has been used up.
/// It must never be written again.
fn save_format_3_opens_whole() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-3.grain");
    assert_eq!(std::fs::read(path).unwrap()[8], 3);
    let start = files::load(path).unwrap();
    let bodies = Vec::from_iter(start.bitmap.bodies().map(|body| (body.id.to_bits(), body.wader)));
    assert_eq!(bodies, [(65_536, false), (65_537, true)]);
    assert!((start.motions[0].velocity.y - 1.0).abs() < 0.01);
    let mut game = Game::from_snapshot(&Backend::Cpu, start, 0);
    game.run(1);
    let running = Vec::from_iter(game.bodies.handles().map(|(body, _)| body.to_bits()));
    assert_eq!(running, [65_536, 65_539]);
}
