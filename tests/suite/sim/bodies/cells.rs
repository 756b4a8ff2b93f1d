//! What bodies do to cells, and cells to bodies.

use super::{FIRST, block, pose, with_body};
use crate::harness::{Backend, Suite};
use crate::sim::flight::lively;
use crate::sim::stage::{Outcome, Stage};
use grainfall::bodies::BodyId;
use grainfall::{Bitmap, CellPos, Edit, MaterialId, Materials, Rect, Shape, Stamp};

pub fn register(suite: &mut Suite) {
    cases!(suite.bases:
        sand_piles_on_a_body_and_rides_along,
        a_piston_lifts_every_grain,
        a_tilted_bucket_holds_its_water,
        what_a_press_traps_is_held_until_there_is_room,
    );
    cases!(suite.plain:
        a_slab_splashes_only_what_has_inertia,
        a_wader_kicks_up_water_and_holds_nothing,
        a_turned_body_burns_and_is_carved_away,
        a_part_splits_off_where_it_is,
    );
    cases!(suite.both: a_fixed_body_becomes_terrain_and_deletes_nothing, the_mirror_shows_bodies_everywhere);
}

const STONE: MaterialId = MaterialId::STONE;

fn mass_of(bitmap: &Bitmap, material: MaterialId) -> f64 {
    bitmap.totals().iter().find(|amount| amount.material == material).map_or(0.0, |a| a.mass)
}

fn sand_piles_on_a_body_and_rides_along(base: &Materials) {
    let stage = Stage::new(160, 60, base.to_builder()).paint('s', 26, 24, 8, 6);
    let path = |tick: f64| pose(10.0 + (tick - 40.0).max(0.0) * 0.7, 30.0, 0.0);
    let grains = with_body(stage, block(40, 3, STONE), 140, path).settle(300).cells('s');
    assert!(
        grains.len() == 48 && grains.iter().all(|&(x, y)| (90..110).contains(&x) && y < 30),
        "{grains:?}"
    );
}

fn a_piston_lifts_every_grain(base: &Materials) {
    for speed in [0.3, 1.0, 4.0] {
        let stage = Stage::new(40, 200, base.to_builder()).paint('s', 0, 140, 40, 50);
        let path = |tick| pose(0.0, 190.0 - tick * speed, 0.0);
        let end = with_body(stage, block(40, 4, STONE), (60.0 / speed) as u64, path).settle(1500);
        let grains = end.cells('s');
        assert!(grains.len() == 2000 && grains.iter().all(|&(_, y)| y < 131), "at {speed}");
    }
}

fn a_tilted_bucket_holds_its_water(base: &Materials) {
    let hold = Rect::new(2, 0, 26, 28);
    let bucket =
        Stamp::from_fn(30, 30, |at| if hold.contains(at) { MaterialId::AIR } else { STONE });
    let stage = Stage::new(200, 120, base.to_builder()).paint('w', 22, 38, 26, 10);
    let path = |tick: f64| pose(20.0 + tick * 0.3, 20.0 + tick * 0.1, tick as f32 * 0.002);
    let end = with_body(stage, bucket.unwrap(), 300, path).settle(1500);
    assert_eq!(mass_of(&end.0, MaterialId::WATER), 260.0);
    assert!(end.cells('w').iter().all(|&(_, y)| y < 95), "{}", end.rows().replace(' ', "\n"));
}

fn a_slab_splashes_only_what_has_inertia() {
    let highest = |stage: Stage| {
        let stage = with_body(stage.paint('w', 0, 100, 128, 40), block(30, 8, STONE), 14, |tick| {
            pose(49.0, 70.0 + 3.5 * tick, 0.0)
        });
        assert_eq!(mass_of(&stage.settle(3000).0, MaterialId::WATER), 5120.0);
        stage.run(24).cells('w')[0].1
    };
    let (lively, plain) =
        (highest(Stage::new(128, 140, lively())), highest(Stage::plain(128, 140)));
    assert!(lively < 88 && plain > 90, "{lively}, {plain}");
}

fn what_a_press_traps_is_held_until_there_is_room(base: &Materials) {
    let stage = Stage::new(20, 40, base.to_builder()).paint('w', 0, 30, 20, 10);
    let stage = with_body(stage, block(20, 30, STONE), 20, |tick| pose(0.0, tick / 4.0, 0.0));
    let pressed = stage.settle(600);
    assert_eq!(
        (mass_of(&pressed.0, MaterialId::WATER), pressed.0.flying_cells().len()),
        (200.0, 100)
    );
    assert!(pressed.cells('w').iter().all(|&(_, y)| y >= 35));
    let freed = stage.during(Edit::remove_body(FIRST), 700..701).settle(1500);
    assert_eq!((mass_of(&freed.0, MaterialId::WATER), freed.0.flying_cells().len()), (200.0, 0));
}

fn a_wader_kicks_up_water_and_holds_nothing() {
    let stage = Stage::new(128, 64, lively()).paint('w', 0, 54, 128, 10).paint('s', 12, 0, 4, 1);
    let stage = stage.edit(Edit::add_wader(FIRST, 8, 20, CellPos::new(10, 44)));
    let still = stage.settle(600);
    assert!(still.cells('s').iter().all(|&(_, y)| y > 60) && still.0.totals().len() == 2);
    let wading = (0..40).fold(stage, |stage, tick| {
        stage.during(
            Edit::move_bodies([(FIRST, pose(10.0 + 2.0 * tick as f64, 44.0, 0.0))]),
            tick..tick + 1,
        )
    });
    assert!(wading.run(40).cells('w')[0].1 < 52);
    assert_eq!(mass_of(&wading.settle(2000).0, MaterialId::WATER), 1280.0);
}

/// Turned, it hides a few cells along its edges, which a tracker crumbles.
fn a_turned_body_burns_and_is_carved_away() {
    let left = |end: Outcome| mass_of(&end.0, MaterialId::WOOD);
    for angle in [0.0, 0.3, 0.785, 2.0] {
        let plank = Edit::add_body(FIRST, block(30, 12, MaterialId::WOOD), pose(45.0, 35.0, angle));
        let stage = Stage::plain(96, 96).edit(plank);
        let all = Rect::new(0, 0, 96, 96);
        let carved = left(stage.clone().during(Edit::carve(all, 255), 0..1).settle(9));
        let burnt = left(
            stage.clone().during(Edit::paint(all, MaterialId::FIRE).only_air(), 0..1).settle(300),
        );
        assert!(carved <= 12.0 && burnt <= 12.0, "{carved} and {burnt} at {angle}");
        let bitten =
            left(stage.during(Edit::carve(Shape::circle((45, 35), 10), 255), 0..1).settle(9));
        assert!((265.0..300.0).contains(&bitten), "{bitten} at {angle}");
    }
}

fn a_part_splits_off_where_it_is() {
    let whole = Stage::plain(96, 96).edit(Edit::add_body(
        FIRST,
        block(30, 12, STONE),
        pose(45.0, 35.0, 0.0),
    ));
    let split = whole.clone().edit(Edit::split_body(
        FIRST,
        (20, 0),
        block(10, 12, STONE),
        Some(BodyId::new(7)),
    ));
    assert_eq!(split.run(1).rows(), whole.run(1).rows());
    let rest = split.edit(Edit::remove_body(BodyId::new(7))).run(1);
    assert_eq!(
        rest.cells('#'),
        Vec::from_iter(Rect::new(45, 35, 20, 12).cells().map(|at| (at.x, at.y)))
    );
}

fn a_fixed_body_becomes_terrain_and_deletes_nothing(backend: &Backend) {
    let stage = Stage::plain(64, 64).paint('w', 0, 40, 64, 24);
    let stage = stage.edit(Edit::add_body(FIRST, block(10, 10, STONE), CellPos::new(20, 50)));
    let end = stage.during(Edit::fix_body(FIRST), 5..6).run_on(backend, 400);
    assert_eq!((end.0.bodies().count(), end.0.dirty_chunks().count()), (0, 1));
    assert_eq!((end.0.count(Rect::new(20, 50, 10, 10), STONE), end.cells('w').len()), (100, 1536));
}

fn the_mirror_shows_bodies_everywhere(backend: &Backend) {
    let mut world = backend.world(Stage::plain(128, 32).0);
    world.watch(&[Rect::new(0, 0, 32, 32)]).unwrap();
    world.edit(Edit::add_body(FIRST, block(100, 4, STONE), CellPos::new(10, 10))).unwrap();
    world.step(None, 3).and_then(|()| world.wait()).unwrap();
    let [near, far] = [20, 100].map(|x| world.mirror().cell((x, 11)));
    assert_eq!((near.material, near.in_body, near.flow_source), (STONE, true, None));
    assert_eq!(far, near);
    // Queries see them, but colliders are about the terrain.
    assert_eq!(
        (world.mirror().count(world.grid().bounds(), STONE), world.take_dirty_chunks()),
        (400, vec![])
    );
}
