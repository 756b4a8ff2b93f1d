//! Single cells in flight, and what happens to them there.

use super::{flying, lively, mass_of, thrown};
use crate::harness::{Backend, Suite, classic};
use crate::sim::random::assert_same_cells;
use crate::sim::stage::Stage;
use grainfall::{
    CellPos, Edit, Gpu, Kind, Material, MaterialId as Id, Materials, Reaction, Rect, Shape,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.both:
        a_thrown_grain_follows_a_parabola_under_any_gravity,
        nothing_crosses_a_thin_wall_at_top_speed,
        a_carve_takes_exactly_the_flying_cells_under_it,
        gas_that_sets_behind_a_flying_cell_reaches_the_mirror,
    );
    cases!(suite.plain:
        speed_is_capped_and_the_direction_kept,
        only_inertia_makes_a_falling_grain_speed_up,
        a_paint_with_a_velocity_writes_only_air,
        flying_cells_age,
        flying_cells_burn_and_react,
        flying_cells_pass_through_gas,
        another_registry_keeps_what_is_in_flight,
    );
    cases!(suite.gpu: a_watched_region_shows_flying_cells, flight_costs_nothing_until_a_throw);
}

fn a_thrown_grain_follows_a_parabola_under_any_gravity(backend: &Backend) {
    let stage = Stage::plain(200, 200).edit(thrown(CellPos::new(9, 99), Id::SAND, [2.5, -3.0]));
    let mut world = backend.world(stage.0.clone());
    for gravity in [1.0 / 64.0, 0.125, 0.5] {
        world.restore(stage.0.bitmap.clone().with_gravity(gravity as f32).unwrap()).unwrap();
        for ticks in [8.0, 16.0, 24.0] {
            world.step(None, 8).unwrap();
            let now = world.wait_snapshot().unwrap().bitmap;
            let [grain] = Vec::from_iter(now.flying_cells())[..] else { panic!("it has landed") };
            // Gravity acts before each move.
            let fallen = gravity * ticks * (ticks + 1.0) / 2.0;
            assert_eq!(grain.position, [9.5 + 2.5 * ticks, 99.5 - 3.0 * ticks + fallen]);
            assert_eq!(f64::from(grain.velocity.y), gravity * ticks - 3.0);
            let shown = now.cell((grain.position[0] as i32, grain.position[1] as i32));
            assert_eq!((shown.material, shown.flying), (Id::SAND, true));
        }
    }
    world.step(None, 40).unwrap();
    let end = world.wait_snapshot().unwrap().bitmap;
    assert!(end.is_at_rest() && flying(&end) == 0);
    assert!((0..200).any(|x| end.material((x, 199)) == Id::SAND));
}

fn speed_is_capped_and_the_direction_kept() {
    let stage = Stage::plain(9, 900).edit(thrown(CellPos::new(4, 0), Id::SAND, [0.0, 9.0]));
    assert_eq!(stage.run(50).0.flying_cells().next().unwrap().velocity, [0.0, 12.0].into());
    let stage = Stage::plain(9, 9).edit(thrown(CellPos::new(4, 4), Id::SAND, [-3e38, 1.5e38]));
    assert_eq!(stage.0.bitmap.flying_cells().next().unwrap().velocity, [-12.0, 6.0].into());
}

fn only_inertia_makes_a_falling_grain_speed_up() {
    let depth = |materials| Stage::new(9, 300, materials).paint('s', 4, 0, 1, 1).run(40).cells('s');
    assert_eq!(depth(classic()), [(4, 40)]);
    // A cell a tick, and gravity's 100 on top.
    assert!((130..=150).contains(&depth(lively())[0].1));
}

fn nothing_crosses_a_thin_wall_at_top_speed(backend: &Backend) {
    // A diamond of cells that touch only at their corners, and a box. Both straddle tile edges.
    let shapes: [fn(i32, i32) -> i32; 2] =
        [|x, y| (x - 47).abs() + (y - 48).abs(), |x, y| (x - 47).abs().max((y - 48).abs())];
    let mut world = backend.world(Stage::new(96, 96, lively()).0);
    for from_centre in shapes {
        let mut stage = Stage::new(96, 96, lively());
        for at in Rect::new(0, 0, 96, 96).cells().filter(|at| from_centre(at.x, at.y) == 24) {
            stage.0.bitmap.set(at, Id::STONE).unwrap();
        }
        let ways = [[1, 1], [-1, 1], [1, -1], [-1, -1], [1, 0], [0, -1], [-1, 0], [0, 1]];
        for (turn, way) in (0..).zip(ways) {
            let (id, velocity) =
                ([Id::WATER, Id::SAND][turn as usize % 2], way.map(|v| v as f32 * 12.0));
            stage = stage
                .during(thrown(Shape::circle((47, 48), 4), id, velocity), 5 * turn..5 * turn + 2);
        }
        world
            .restore(stage.during(Edit::push(Rect::new(0, 0, 96, 96), [12.0, -12.0]), 50..55).0)
            .unwrap();
        world.step(None, 80).unwrap();
        let end = world.wait_snapshot().unwrap().bitmap;
        assert!(mass_of(&end, Id::WATER) > 200.0 && mass_of(&end, Id::SAND) > 200.0);
        let aloft = end.flying_cells().map(|one| one.position.map(|along| along as i32));
        let shown = end.grid().bounds().cells().filter(|&at| end.material(at).index() > 1);
        for [x, y] in aloft.chain(shown.map(|at| [at.x, at.y])) {
            assert!(from_centre(x, y) < 24, "({x}, {y})");
        }
    }
}

fn a_paint_with_a_velocity_writes_only_air() {
    let stage = Stage::drawn("#.wg.", classic());
    let start = stage.edit(thrown(Rect::new(0, 0, 5, 1), Id::SAND, [0.0, 0.0])).run(0);
    assert_eq!((start.rows().as_str(), flying(&start.0)), ("#swgs", 2));
}

fn flying_cells_age() {
    let materials =
        classic().change("water", |m| (m.lifetime, m.becomes) = (Some(20), Some("oil".into())));
    // Two blocks that meet head on, so that some cells are hidden behind others.
    let stage = Stage::new(100, 200, materials)
        .edit(thrown(Rect::new(20, 20, 10, 10), Id::WATER, [4.0, 0.0]))
        .edit(thrown(Rect::new(70, 20, 10, 10), Id::WATER, [-4.0, 0.0]));
    assert!(stage.run(7).cells('w').len() < 200);
    let [young, old] = [19, 20].map(|ticks| stage.run(ticks).0);
    assert_eq!((mass_of(&young, Id::WATER), flying(&young)), (200.0, 200));
    assert_eq!((mass_of(&old, Id::OIL), flying(&old)), (200.0, 200));
}

fn flying_cells_burn_and_react() {
    let oil = Stage::plain(100, 100).edit(thrown(Rect::new(0, 30, 1, 9), Id::OIL, [2.0, -1.0]));
    assert_eq!(mass_of(&oil.run(20).0, Id::OIL), 9.0);
    let end = oil.later('f', Rect::new(20, 0, 30, 60), 8..9).run(20).0;
    assert_eq!(mass_of(&end, Id::OIL), 0.0);

    // It skims a ceiling of wood, which it eats.
    let materials = classic().reaction(Reaction::new(["water", "wood"], ["oil", "air"]));
    let stage = Stage::new(100, 100, materials).paint('W', 20, 0, 80, 10);
    let end = stage.edit(thrown(CellPos::new(20, 20), Id::WATER, [2.0, -7.0])).run(8).0;
    let [drop] = Vec::from_iter(end.flying_cells())[..] else { panic!("it has landed") };
    assert_eq!((drop.cell.material, mass_of(&end, Id::WOOD)), (Id::OIL, 799.0));
    assert!(drop.velocity.x > 1.0);
}

fn flying_cells_pass_through_gas() {
    let clear = Stage::plain(100, 60).edit(thrown(CellPos::new(2, 30), Id::SAND, [3.0, -2.0]));
    let fog = Edit::paint(Rect::new(0, 0, 100, 60), Id::GAS).only_air();
    let [clear, foggy] = [clear.clone(), clear.edit(fog)].map(|stage| stage.run(25));
    assert_eq!(foggy.cells('s'), clear.cells('s'));
    assert_eq!((foggy.cells('s')[0].0, mass_of(&foggy.0, Id::GAS)), (77, 5999.0));
}

fn gas_that_sets_behind_a_flying_cell_reaches_the_mirror(backend: &Backend) {
    let materials =
        classic().change("gas", |m| (m.lifetime, m.becomes) = (Some(5), Some("stone".into())));
    // A shaft with gas at the top, which the grain reaches and covers as the gas sets.
    let stage = Stage::drawn("g . . . . .", materials);
    let mut world = backend.world(stage.edit(thrown(CellPos::new(0, 5), Id::SAND, [0.0, -1.5])).0);
    world.step(None, 4).unwrap();
    let covered = world.wait_snapshot().unwrap().bitmap;
    assert_eq!((covered.material((0, 0)), mass_of(&covered, Id::GAS)), (Id::SAND, 1.0));
    world.take_dirty_chunks();
    world.step(None, 1).unwrap();
    world.wait().unwrap();
    assert_eq!((world.mirror().material((0, 0)), world.take_dirty_chunks().len()), (Id::STONE, 1));
}

fn a_carve_takes_exactly_the_flying_cells_under_it(backend: &Backend) {
    let stage = Stage::plain(100, 200)
        .edit(thrown(Rect::new(20, 20, 10, 20), Id::WATER, [4.0, 0.0]))
        .edit(thrown(Rect::new(70, 20, 10, 20), Id::WATER, [-4.0, 0.0]));
    let (mut world, hole) = (backend.world(stage.0), Rect::new(0, 0, 100, 32));
    world.step(None, 7).unwrap();
    let before = world.wait_snapshot().unwrap().bitmap;
    let spared = Vec::from_iter(before.flying_cells().filter(|one| one.position[1] >= 32.0));
    let shown = hole.cells().filter(|&at| before.material(at) == Id::WATER).count();
    assert!(0 < shown && shown < 400 - spared.len() && spared.len() > 50, "none are hidden");

    world.edit(Edit::carve(hole, 0).reported()).unwrap();
    let after = world.wait_snapshot().unwrap().bitmap;
    assert_eq!(Vec::from_iter(after.flying_cells()), spared);
    assert_eq!(world.take_removals()[0].amounts[0].cells as usize, 400 - spared.len());
    assert_eq!(mass_of(&after, Id::WATER), spared.len() as f64);
}

fn another_registry_keeps_what_is_in_flight() {
    let mud = Material::new("mud", Kind::Water, [1, 2, 3]);
    let stage = Stage::new(100, 100, classic().material(mud.clone()))
        .paint('g', 40, 0, 20, 50)
        .edit(thrown(Rect::new(20, 20, 10, 10), Id::new(8), [4.0, 0.0]))
        .edit(thrown(Rect::new(70, 20, 10, 10), Id::new(8), [-4.0, 0.0]));
    let saved = grainfall::Snapshot::from(stage.run(7).0);
    let game = classic().material(Material::new("glass", Kind::Static, [9; 3])).material(mud);
    let moved = |game: grainfall::MaterialsBuilder| {
        Stage(saved.clone().with_materials(&game.build().unwrap()).unwrap())
    };

    let renumbered = moved(game.clone());
    assert_eq!(
        renumbered.0.bitmap.flying_cells().filter(|one| one.cell.material == Id::new(9)).count(),
        200
    );
    let back =
        grainfall::Snapshot::from(renumbered.run(30).0).with_materials(saved.bitmap.materials());
    assert_same_cells(&Stage(saved.clone()).run(30).0, &back.unwrap().bitmap, "renumbered");

    // What can no longer fly, or no longer be flown through, comes to rest with nothing lost.
    for (name, kind) in
        [("mud", Kind::Static), ("mud", Kind::Gas), ("gas", Kind::Sand), ("gas", Kind::Static)]
    {
        let end = moved(game.clone().change(name, |m| m.kind = kind)).settle(3000).0;
        let found = (mass_of(&end, Id::new(9)), mass_of(&end, Id::GAS));
        assert_eq!(found, (200.0, 1000.0), "{name} as {kind:?}");
        // A static cell can be walled in by those that land before it, and is then held.
        assert!(kind == Kind::Static || flying(&end) == 0, "{name} as {kind:?}");
    }
    let lacking = saved.clone().with_materials(&Materials::classic());
    assert!(lacking.unwrap_err().to_string().contains("mud"));
}

fn a_watched_region_shows_flying_cells(gpu: &Gpu) {
    let stage = Stage::plain(200, 200).edit(thrown(Rect::new(9, 60, 6, 6), Id::SAND, [3.0, -2.0]));
    let (mut world, region) =
        (Backend::Gpu(gpu.clone()).world(stage.0.clone()), Rect::new(32, 0, 64, 96));
    world.watch(&[region]).unwrap();
    for (ticks, in_view) in [(12, true), (20, true), (40, false)] {
        world.step(None, ticks - world.tick()).unwrap();
        world.wait().unwrap();
        let (mirror, expected) = (world.mirror(), stage.run(ticks).0);
        assert!(region.cells().all(|at| mirror.cell(at) == expected.cell(at)), "tick {ticks}");
        assert_eq!(mirror.grid().bounds().cells().any(|at| mirror.cell(at).flying), in_view);
    }
}

fn flight_costs_nothing_until_a_throw(gpu: &Gpu) {
    // No cell of the one material with inertia is in the world.
    let unused = classic().change("oil", |m| m.inertia = true);
    let costs = |materials| {
        let mut world = Backend::Gpu(gpu.clone())
            .world(Stage::new(200, 200, materials).paint('s', 0, 0, 9, 9).0);
        world.step(None, 10).unwrap();
        let passes = world.stats().dispatches;
        world.step(None, 10).unwrap();
        (world.stats().gpu_bytes, world.stats().dispatches - passes, world)
    };
    let ((bytes, dispatches, _), (also_bytes, also_dispatches, mut world)) =
        (costs(classic()), costs(unused));
    assert_eq!((bytes, dispatches), (also_bytes, also_dispatches));
    assert!(bytes < 6 * 200 * 200 && dispatches < 80, "{bytes} bytes, {dispatches} dispatches");

    world.edit(Edit::push(Rect::new(0, 0, 200, 200), [3.0, 0.0])).unwrap();
    world.step(None, 10).unwrap();
    assert_eq!(flying(&world.wait_snapshot().unwrap().bitmap), 81);
    assert!(world.stats().gpu_bytes > 2 * bytes);
}
