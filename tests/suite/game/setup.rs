//! Bodies behave the same however the game has set up rapier.

use super::rig::{Game, LAKE};
use super::{STONE, WOOD};
use crate::harness::{Suite, classic};
use grainfall::colliders::rapier::rapier2d::prelude::*;
use grainfall::colliders::rapier::{Bodies, Terrain};
use grainfall::{Edit, Materials, Rect};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        bodies_fall_with_the_cells_to_the_floor_at_any_scale,
        a_wader_floats_as_high_under_any_gravity,
        a_wader_follows_a_body_whose_position_is_set,
        a_body_takes_its_mass_from_a_new_density,
    );
}

fn bodies_fall_with_the_cells_to_the_floor_at_any_scale() {
    for cell_size in [0.001, 0.05, 4.0, 100.0] {
        // Rapier's own gravity is toward the ceiling here.
        let mut game = Game::new(&Materials::default(), &[LAKE]);
        game.bodies = Bodies::new(Terrain::new(cell_size).unwrap());
        let stone = game.add(Rect::new(70, 0, 12, 12), |_| STONE);
        game.run(32);
        let fallen = game.position(stone)[1];
        assert!((63.0..67.0).contains(&fallen), "{fallen} with cells of {cell_size}");
        game.settle();
        let depth = game.center(stone)[1];
        assert!((121.0..123.0).contains(&depth), "{depth} with cells of {cell_size}");
    }
}

fn a_wader_floats_as_high_under_any_gravity() {
    for gravity in [-22.5, -9.81, 0.0, 9.81] {
        let mut game = Game::new(&Materials::default(), &[LAKE]);
        game.physics.gravity = Vector::Y * gravity;
        let (wader, _) = game.add_character(RigidBodyBuilder::dynamic(), [80.0, 70.0]);
        game.run(300);
        let middle = game.center(wader)[1];
        assert!((85.0..91.0).contains(&middle), "{middle} under {gravity}");
    }
}

fn a_wader_follows_a_body_whose_position_is_set() {
    let kinds = [RigidBodyBuilder::kinematic_position_based, RigidBodyBuilder::fixed];
    for kind in kinds.into_iter().chain([RigidBodyBuilder::kinematic_velocity_based as fn() -> _]) {
        let mut game = Game::new(&Materials::default(), &[LAKE]);
        let (wader, handle) = game.add_character(kind(), [20.0, 90.0]);
        for x in 21..40 {
            let place = game.bodies.terrain().to_physics([x.into(), 90.0]);
            game.physics.bodies[handle].set_translation(place, true);
            game.run(1);
        }
        assert_eq!(game.position(wader), [35.0, 82.0]);
        game.settle();
    }
}

fn a_body_takes_its_mass_from_a_new_density() {
    let mut game = Game::new(&Materials::default(), &[LAKE]);
    let raft = game.add(Rect::new(60, 80, 24, 10), |_| WOOD);
    game.settle();
    let heavy = classic()
        .change("water", |m| (m.mass_tracked, m.displaces, m.inertia) = (true, true, true))
        .change("sand", |m| m.displaces = true)
        .change("wood", |wood| wood.density = Some(3.0));
    game.edit(Edit::change_materials(heavy.build().unwrap()));
    game.settle();
    assert_eq!(game.bodies.tracker().form(raft).unwrap().mass(), 720.0);
    assert!(game.center(raft)[1] > 120.0);
}
