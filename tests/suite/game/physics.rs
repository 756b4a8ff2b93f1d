//! The terrain in real rapier2d.

use super::{AIR, SAND, STONE, WATER, level};
use crate::harness::{Dice, Suite, classic};
use grainfall::colliders::Colliders;
use grainfall::colliders::rapier::Terrain;
use grainfall::colliders::rapier::rapier2d::prelude::*;
use grainfall::islands::Search;
use grainfall::{Bitmap, Edit, Grid, Rect, Shape, World};
use std::num::NonZeroUsize;

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        frictionless_bodies_cross_ten_seams_at_full_speed,
        a_crate_falls_into_a_new_hole_and_a_distant_one_sleeps_on,
        a_rebuild_spares_a_sleeper_on_another_chain_of_its_chunk,
        nothing_falls_through_ground_that_is_dug_beside_it,
        a_body_rides_a_shaft_down_across_chunks_on_a_budget,
        pouring_water_replaces_no_collider_and_wakes_no_body,
        sand_that_settles_around_a_body_lifts_it,
        new_ground_wakes_the_body_that_it_meets,
        new_ground_finds_bodies_that_rapier_has_not_stepped_there,
        a_slab_falls_tips_over_and_is_placed_where_it_lies,
        a_cell_size_must_be_positive_and_finite,
    );
}

/// In metres.
const CELL: f32 = 0.1;

struct Scene {
    world: World,
    terrain: Terrain,
    physics: PhysicsWorld,
}

impl Scene {
    fn new(bitmap: Bitmap, terrain: Terrain) -> Self {
        let gravity = terrain.vector_to_physics([0.0, f64::from(9.81 / CELL)]);
        let physics = PhysicsWorld { gravity, ..PhysicsWorld::new() };
        Self { world: World::on_cpu(bitmap).unwrap(), terrain, physics }
    }

    /// Stone from row `top` down, in a world 1024 × 256.
    fn floor(top: i32, chunk_size: u32, terrain: Terrain) -> Self {
        let grid = Grid::new(1024, 256).unwrap().with_chunk_size(chunk_size).unwrap();
        let materials = classic().change("sand", |sand| {
            (sand.settles_to, sand.settle_after_ticks) = (Some("stone".into()), Some(20));
        });
        let mut bitmap = Bitmap::new(grid, materials.build().unwrap());
        bitmap.apply(&Edit::paint(Rect::new(0, top, 1024, 256), STONE)).unwrap();
        Self::new(bitmap, terrain)
    }

    fn add(&mut self, at: [f32; 2], collider: ColliderBuilder) -> RigidBodyHandle {
        let body =
            RigidBodyBuilder::dynamic().translation(self.terrain.to_physics(at.map(f64::from)));
        self.physics.insert(body, collider).0
    }

    fn edit(&mut self, edit: Edit) {
        self.world.edit(edit).unwrap();
    }

    fn run(&mut self, steps: u32) {
        for _ in 0..steps {
            self.world.step(None, 1).unwrap();
            self.terrain.update(&mut self.world, &mut self.physics);
            self.physics.step();
        }
    }

    fn at(&self, body: RigidBodyHandle) -> [f32; 2] {
        self.terrain.to_cells(self.physics.bodies[body].translation()).map(|along| along as f32)
    }

    fn sleeps(&self, body: RigidBodyHandle) -> bool {
        self.physics.bodies[body].is_sleeping()
    }
}

fn terrain() -> Terrain {
    Terrain::new(CELL).unwrap()
}

fn on_a_budget_of_one() -> Terrain {
    terrain().with_colliders(Colliders::new().with_budget(NonZeroUsize::MIN))
}

/// A box, a ball and a capsule, each 8 cells tall.
fn shapes() -> [ColliderBuilder; 3] {
    [a_crate(), ColliderBuilder::ball(0.4), ColliderBuilder::capsule_x(0.3, 0.4)]
}

fn a_crate() -> ColliderBuilder {
    ColliderBuilder::cuboid(0.4, 0.4)
}

fn frictionless_bodies_cross_ten_seams_at_full_speed() {
    for (top, terrain, speed) in [(100, terrain(), 8.0), (128, terrain().with_y_up(), -3.0)] {
        for shape in shapes() {
            let slippery = terrain.clone().with_template(ColliderBuilder::default().friction(0.0));
            let mut scene = Scene::floor(top, 64, slippery);
            let start = if speed > 0.0 { 30.0 } else { 990.0 };
            let body = scene.add([start, top as f32 - 4.0], shape.friction(0.0));
            scene.physics.bodies[body].set_linvel(Vector::X * speed, true);
            while (scene.at(body)[0] - start).abs() < 10.5 * 64.0 {
                scene.run(1);
                let error = scene.physics.bodies[body].linvel().x / speed - 1.0;
                assert!(error.abs() < 0.01, "off by {error} at {:?}", scene.at(body));
                assert!(
                    (scene.at(body)[1] + 4.0 - top as f32).abs() < 0.2,
                    "at {:?}",
                    scene.at(body)
                );
            }
        }
    }
}

fn a_crate_falls_into_a_new_hole_and_a_distant_one_sleeps_on() {
    for chunk_size in [16, 64, 1024] {
        let mut scene = Scene::floor(100, chunk_size, terrain());
        let [near, far] = [100.0, 220.0].map(|x| scene.add([x, 96.0], a_crate()));
        scene.run(300);
        assert!(scene.sleeps(near) && scene.sleeps(far));
        let rest = scene.at(near)[1];
        scene.edit(Edit::carve(Shape::circle((100, 100), 20), 255));
        scene.run(2);
        assert!(scene.at(near)[1] > rest + 0.02, "left hanging, in chunks of {chunk_size}");
        for _ in 0..120 {
            assert!(scene.sleeps(far), "woken, in chunks of {chunk_size}");
            scene.run(1);
        }
        assert!((112.0..118.0).contains(&scene.at(near)[1]), "at {:?}", scene.at(near));
    }
}

fn a_rebuild_spares_a_sleeper_on_another_chain_of_its_chunk() {
    let mut scene = Scene::floor(70, 64, terrain());
    let body = scene.add([100.0, 66.0], a_crate());
    scene.run(300);
    let before = scene.physics.colliders.len();
    scene.edit(Edit::carve(Shape::circle((100, 110), 8), 255));
    scene.run(2);
    assert_eq!(scene.physics.colliders.len(), before + 1);
    assert!(scene.sleeps(body));
}

fn nothing_falls_through_ground_that_is_dug_beside_it() {
    let mut dice = Dice(6);
    for (chunk_size, terrain) in [(64, terrain()), (16, on_a_budget_of_one()), (3, terrain())] {
        for shape in shapes() {
            let mut scene = Scene::floor(96, chunk_size, terrain.clone());
            let body = scene.add([128.0, 92.0], shape);
            for _ in 0..200 {
                let (radius, side) = (dice.within(1..9), *dice.pick(&[-1, 1]));
                let at = (128 + side * (10 + radius + dice.within(0..20)), dice.within(92..130));
                scene.edit(Edit::carve(Shape::circle(at, radius as u32), 255));
                scene.run(1);
                // The outline may tilt by up to half a cell toward a crater.
                assert!((scene.at(body)[1] - 92.0).abs() < 0.75, "at {:?}", scene.at(body));
                scene.physics.bodies[body].set_linvel(Vector::ZERO, false);
                scene.physics.bodies[body].set_angvel(0.0, false);
            }
        }
    }
}

/// Each cut ends on a chunk's border, so the new floor belongs to a chunk that was not flagged.
fn a_body_rides_a_shaft_down_across_chunks_on_a_budget() {
    let mut scene = Scene::floor(96, 16, on_a_budget_of_one());
    let body = scene.add([128.0, 92.0], a_crate());
    for top in (96..176).step_by(16) {
        scene.edit(Edit::paint(Rect::new(100, top, 56, 16), AIR));
        scene.run(100);
        let bottom = scene.at(body)[1] + 4.0;
        assert!((bottom - (top + 16) as f32).abs() < 2.0, "at {:?}", scene.at(body));
    }
}

fn pouring_water_replaces_no_collider_and_wakes_no_body() {
    let mut scene = Scene::floor(100, 64, terrain());
    let body = scene.add([100.0, 96.0], a_crate());
    scene.run(300);
    let handles =
        |scene: &Scene| scene.physics.colliders.iter().map(|(h, _)| h).collect::<Vec<_>>();
    let before = handles(&scene);
    for _ in 0..100 {
        scene.edit(Edit::paint(Rect::new(90, 60, 20, 1), WATER));
        scene.run(1);
        assert!(scene.sleeps(body));
    }
    assert!(scene.world.mirror().count(Rect::new(90, 99, 20, 1), WATER) > 0);
    assert_eq!(handles(&scene), before);
}

fn sand_that_settles_around_a_body_lifts_it() {
    for (depth, terrain) in [(3, terrain()), (6, terrain()), (40, terrain().with_y_up())] {
        for shape in shapes() {
            let mut scene = Scene::floor(100, 64, terrain.clone());
            let body = scene.add([500.0, 96.0], shape);
            scene.run(200);
            scene.edit(Edit::paint(Rect::new(0, 100 - depth, 1024, depth as u32), SAND));
            scene.run(120);
            let error = scene.at(body)[1] - (96 - depth) as f32;
            assert!(error.abs() < 0.5, "{error} cells off, under {depth} of sand");
        }
    }
}

fn new_ground_wakes_the_body_that_it_meets() {
    let mut scene = Scene::floor(132, 64, terrain());
    let body = scene.add([100.0, 128.0], a_crate());
    scene.run(300);
    assert!(scene.sleeps(body));
    // In the chunk above the floor's, so no collider under the crate goes.
    scene.edit(Edit::paint(Rect::new(102, 110, 10, 17), STONE));
    scene.run(60);
    assert!(scene.at(body)[0] < 98.5, "not pushed aside: {:?}", scene.at(body));
}

fn new_ground_finds_bodies_that_rapier_has_not_stepped_there() {
    for terrain in [terrain(), terrain().with_y_up()] {
        let mut scene = Scene::floor(100, 64, terrain);
        let [moved, nudged, left] = [100.0, 150.0, 560.0].map(|x| scene.add([x, 96.0], a_crate()));
        scene.run(300);
        let inserted = scene.add([500.0, 96.0], a_crate());
        for (body, x) in [(moved, 530.0), (nudged, 602.0), (left, 800.0)] {
            let to = scene.terrain.to_physics([x, 96.0]);
            scene.physics.bodies[body].set_translation(to, false);
        }
        scene.edit(Edit::paint(Rect::new(480, 80, 120, 20), STONE));
        scene.terrain.update(&mut scene.world, &mut scene.physics);
        let heights = [inserted, moved, nudged, left].map(|body| scene.at(body)[1].round());
        assert_eq!(heights, [76.0, 76.0, 96.0, 96.0]);
        assert_eq!([nudged, left].map(|body| scene.sleeps(body)), [false, true]);
    }
}

fn a_slab_falls_tips_over_and_is_placed_where_it_lies() {
    for terrain in [terrain(), terrain().with_y_up()] {
        let (ledge, post) = (Rect::new(0, 40, 100, 8), Rect::new(60, 85, 6, 15));
        let floor = Rect::new(0, 100, 200, 28);
        let paints = [ledge, post, floor].map(|rect| (rect, STONE));
        let mut scene = Scene::new(level(200, 128, &paints), terrain);
        let cut = Rect::new(40, 30, 10, 30);
        scene.edit(Edit::carve(cut, 255));
        let slab = Search::new().find(scene.world.mirror(), cut).unwrap().remove(0);
        scene.edit(slab.lift());
        let (body, collider) = scene.terrain.island_body(&slab);
        let (body, _) = scene.physics.insert(body, collider);
        assert!((scene.physics.bodies[body].mass() - 400.0 * CELL * CELL).abs() < 1e-3);
        scene.run(500);
        assert!(scene.sleeps(body));

        let lying = &scene.physics.bodies[body];
        let (pose, middle) = (*lying.position(), scene.terrain.to_cells(lying.center_of_mass()));
        assert!(pose.rotation.angle().abs() > 0.2, "it leans on the post");
        scene.physics.remove_body(body);
        scene.edit(scene.terrain.place_island(&slab, &pose).unwrap());
        let (cells, sky) = (scene.world.mirror(), Rect::new(0, 50, 200, 50));
        assert_eq!(cells.material_at(middle, STONE), Ok(Some(STONE)));
        assert!(cells.count(sky, STONE).abs_diff(90 + 400) < 12);
    }
}

fn a_cell_size_must_be_positive_and_finite() {
    for size in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(Terrain::new(size).unwrap_err().to_string().starts_with("cell_size is"));
    }
}
