//! Mass-tracked liquids and gases.

use super::random::assert_same_cells;
use super::stage::{Outcome, Stage, spread};
use crate::harness::{Backend, Suite};
use grainfall::{
    Edit, Gpu, Kind, Mass, Material, MaterialId, Materials, MaterialsBuilder, Rect, Shape,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        partial_cells_merge_and_even_out,
        a_thin_film_stops_spreading,
        a_dam_is_level_and_asleep_in_200_ticks,
        a_u_tube_levels_open_sealed_or_upside_down,
        a_drip_raises_a_whole_sleeping_lake_and_wakes_no_other,
        a_tank_spills_down_to_its_rim_and_no_further,
        a_waterfall_does_not_join_its_basins,
        two_tracked_liquids_level_in_one_tank,
        a_flood_runs_downhill_as_a_wedge,
        a_flood_leaves_no_coat_on_a_slope,
        a_river_runs_steadily_between_its_lakes,
        a_lake_drains_down_a_slope_only_to_its_rim,
        no_pool_leaks_through_a_diagonal_wall,
    );
    cases!(suite.both: a_u_tube_lifts_whatever_floats_on_it, opening_a_shaft_far_above_its_pool_lets_the_lid_rise);
    cases!(suite.gpu: long_winding_and_countless_pools_match_the_cpu, floods_match_the_cpu_either_way_up);
}

pub fn tracked() -> MaterialsBuilder {
    ["water", "oil", "gas"]
        .into_iter()
        .fold(Materials::builder(), |all, name| all.change(name, |m| m.mass_tracked = true))
}

fn partly(rect: Rect, mass: f32) -> Edit {
    Edit::paint_with_mass(rect, MaterialId::WATER, Mass::new(mass).unwrap())
}

/// Twice the dead band.
const LEVEL: f32 = 1.0 / 16.0;

fn partial_cells_merge_and_even_out() {
    let shaft = Stage::new(1, 20, tracked()).edit(partly(Rect::new(0, 0, 1, 20), 0.25)).settle(100);
    assert_eq!((shaft.cells('w').len(), shaft.depths('w')), (5, vec![5.0]));
    let row = Stage::new(80, 1, tracked())
        .edit(partly(Rect::new(0, 0, 40, 1), 0.25))
        .edit(partly(Rect::new(40, 0, 40, 1), 0.75));
    assert!(row.settle(30).depths('w').iter().all(|depth| (depth - 0.5).abs() <= LEVEL / 2.0));
}

fn a_thin_film_stops_spreading() {
    let depths = Stage::new(200, 2, tracked()).paint('w', 100, 1, 1, 1).settle(100).depths('w');
    assert_eq!(depths.iter().sum::<f32>(), 1.0);
    assert!((8..=16).contains(&depths.iter().filter(|&&depth| depth > 0.0).count()), "{depths:?}");
}

fn a_dam_is_level_and_asleep_in_200_ticks() {
    let depths = Stage::new(256, 128, tracked()).paint('w', 0, 64, 64, 64).settle(200).depths('w');
    assert!(spread(&depths) <= LEVEL && depths.iter().sum::<f32>() == 4096.0, "{depths:?}");
}

fn a_u_tube_levels_open_sealed_or_upside_down() {
    // The last two start hard against the lid.
    for (symbol, wall_top, bend, arm_top) in [('w', 0, 100, 8), ('w', 0, 100, 0), ('g', 8, 0, 0)] {
        let tube = Stage::new(156, 108, tracked())
            .paint('#', 8, wall_top, 140, 100)
            .paint(symbol, 8, bend, 140, 8);
        let depths = tube.paint(symbol, 0, arm_top, 8, 108).settle(400).depths(symbol);
        assert!(spread(&[&depths[..8], &depths[148..]].concat()) <= LEVEL, "{depths:?}");
    }
}

fn a_drip_raises_a_whole_sleeping_lake_and_wakes_no_other() {
    let lakes =
        Stage::new(1200, 40, tracked()).paint('w', 0, 20, 1200, 20).paint('#', 800, 0, 100, 40);
    let dripping = lakes.later('w', Rect::new(5, 0, 1, 1), 10..410);
    assert!(dripping.run(300).0.awake_tiles().all(|tile| tile.x < 900));
    let depths = dripping.settle(600).depths('w');
    assert!(depths[..800].iter().all(|depth| (depth - 20.5).abs() <= LEVEL), "{depths:?}");
    assert_eq!(depths[900..], [20.0; 300]);
}

fn a_tank_spills_down_to_its_rim_and_no_further() {
    for wall in [1, 2, 20] {
        let tank =
            Stage::new(200, 96, tracked()).paint('#', 40, 46, wall, 50).paint('w', 0, 16, 40, 80);
        let depths = tank.settle(2500).depths('w');
        assert!(
            depths[..40].iter().all(|depth| (49.5..50.25).contains(depth)),
            "{wall}: {:?}",
            &depths[..40]
        );
    }
}

fn a_waterfall_does_not_join_its_basins() {
    // A slot in the upper basin's wall, with ten rows of water below its sill.
    let upper = Stage::new(200, 200, tracked())
        .paint('#', 0, 60, 64, 140)
        .paint('#', 60, 0, 4, 60)
        .paint('.', 60, 40, 4, 10);
    let falls = upper.paint('w', 0, 10, 60, 50).paint('w', 64, 180, 136, 20);
    let depths = falls.settle(3000).depths('w');
    assert!(depths[..60].iter().all(|depth| (9.5..10.25).contains(depth)), "{:?}", &depths[..60]);
}

fn two_tracked_liquids_level_in_one_tank() {
    let materials = tracked().change("water", |water| water.displaces = true);
    let end = Stage::new(100, 48, materials)
        .paint('w', 0, 16, 50, 32)
        .paint('o', 50, 18, 50, 30)
        .settle(2000);
    let [water, oil] = ['w', 'o'].map(|symbol| end.depths(symbol));
    assert_eq!([&water, &oil].map(|depths| depths.iter().sum::<f32>()), [1600.0, 1500.0]);
    // A sliver of water still takes a whole cell from the oil above it.
    assert!(spread(&water) <= LEVEL && spread(&oil) <= 1.0 + LEVEL, "{water:?} {oil:?}");
}

/// A tube with arms 4 wide and a bend 4 deep, whose left arm is full of `symbol`.
fn tube(materials: MaterialsBuilder, symbol: char) -> Stage {
    let (wall, bend) = if symbol == 'g' { (4, 0) } else { (0, 296) };
    Stage::new(48, 300, materials)
        .paint(symbol, 0, bend, 48, 4)
        .paint('#', 4, wall, 40, 296)
        .paint(symbol, 0, 0, 4, 300)
}

fn a_u_tube_lifts_whatever_floats_on_it(backend: &Backend) {
    let float = |symbol: char, kind, rank, mass_tracked| {
        let mut m = Material::new(symbol, kind, [symbol as u8; 3]);
        (m.symbol, m.rank, m.mass_tracked) = (Some(symbol), Some(rank), mass_tracked);
        m
    };
    let materials = tracked()
        .material(float('a', Kind::Oil, 2.5, true))
        .material(float('b', Kind::Oil, 2.2, false))
        .material(float('c', Kind::Sand, 1.5, false))
        .material(float('h', Kind::Gas, 0.5, true));
    for (pool, lid) in [('w', "o"), ('w', "b"), ('w', "oabc"), ('g', "h")] {
        // Each layer is 20 deep.
        let layer = |n: i32| if pool == 'g' { 4 + 20 * n } else { 276 - 20 * n };
        let start =
            (0..).zip(lid.chars()).fold(tube(materials.clone(), pool), |stage, (n, symbol)| {
                stage.paint(symbol, 44, layer(n), 4, 20)
            });
        let end = start.run_on(backend, 500);
        let depths = end.depths(pool);
        assert!(end.0.is_at_rest() && depths.iter().sum::<f32>() == 1376.0, "{lid}");
        assert!(spread(&[&depths[..4], &depths[44..]].concat()) <= LEVEL, "{lid}: {depths:?}");
        for symbol in lid.chars() {
            assert_eq!(end.depths(symbol)[44..].iter().sum::<f32>(), 80.0, "{symbol} of {lid}");
        }
    }
}

fn opening_a_shaft_far_above_its_pool_lets_the_lid_rise(backend: &Backend) {
    let materials = Materials::builder().change("water", |water| water.mass_tracked = true);
    // The oil is asleep before any water comes, and no tile near the water wakes with the plug.
    let oil = tube(materials, '#').paint('o', 44, 160, 4, 136).paint('#', 44, 159, 4, 1);
    let mut world = backend.world(oil.0);
    let mut after = |edits: &[(Rect, MaterialId)], ticks| {
        for &(rect, material) in edits {
            world.edit(Edit::paint(rect, material)).unwrap();
        }
        world.step(None, ticks).unwrap();
        let end = Outcome(world.wait_snapshot().unwrap().bitmap);
        assert!(end.0.is_at_rest());
        end.depths('w')[47]
    };
    after(&[], 10);
    let water =
        [Rect::new(0, 200, 4, 100), Rect::new(0, 296, 48, 4)].map(|rect| (rect, MaterialId::WATER));
    assert_eq!(after(&water, 10), 4.0);
    assert!((after(&[(Rect::new(44, 159, 4, 1), MaterialId::AIR)], 200) - 52.0).abs() <= LEVEL);
}

/// Ground that is level at row 100 as far as column 100, and then falls 60 rows over `run` columns.
/// The world is a mirror image if `flipped`.
fn hillside(run: i32, flipped: bool) -> Stage {
    let corners = [(0, 100), (100, 100), (100 + run, 160), (400, 160), (400, 170), (0, 170)];
    let corners = corners.map(|(x, y)| (if flipped { 400 - x } else { x }, y));
    Stage::new(400, 170, tracked()).edit(Edit::paint(Shape::polygon(corners), MaterialId::STONE))
}

fn a_flood_runs_downhill_as_a_wedge() {
    for (run, flipped) in [(280, false), (280, true), (150, false), (150, true)] {
        let dam = hillside(run, flipped).paint('w', if flipped { 300 } else { 0 }, 20, 100, 80);
        for tick in [90, 120, 150] {
            let depths = dam.run(tick).depths('w');
            let steepest = depths.windows(20).map(spread).fold(0.0, f32::max);
            assert!(steepest <= 24.0, "{run} {flipped}: {steepest} rows in 20 at tick {tick}");
        }
    }
}

fn a_flood_leaves_no_coat_on_a_slope() {
    for run in [30, 60, 75, 280] {
        let end = hillside(run, false).paint('w', 0, 60, 100, 40).settle(4000);
        let above = end.cells('w').into_iter().filter(|at| at.1 < 120);
        let thickest = above.map(|at| end.0.cell(at).mass.to_f32()).fold(0.0, f32::max);
        assert!(thickest < 0.125 + LEVEL, "{run}: {thickest}");
    }
}

/// The hillside with a lake in its top, full to the rim.
fn upper_lake(run: i32) -> Stage {
    hillside(run, false).paint('w', 0, 100, 90, 20)
}

fn a_river_runs_steadily_between_its_lakes() {
    let river = upper_lake(200).later('w', Rect::new(10, 90, 3, 1), 0..1000);
    let mut world = Backend::Cpu.world(river.0);
    world.step(None, 400).unwrap();
    let mut volumes = Vec::new();
    for _ in 0..100 {
        world.step(None, 5).unwrap();
        let depths = Outcome(world.mirror().clone()).depths('w');
        volumes.push(depths[100..200].iter().sum::<f32>());
    }
    let mean = volumes.iter().sum::<f32>() / 100.0;
    assert!(volumes.iter().all(|volume| (0.7 * mean..1.3 * mean).contains(volume)), "{volumes:?}");
}

fn a_lake_drains_down_a_slope_only_to_its_rim() {
    for (run, rim) in [(60, 1), (60, 10), (200, 1), (200, 10)] {
        let lake = upper_lake(run).paint('w', 0, 100, 100 - rim, 20).paint('w', 0, 90, 90, 10);
        let depths = lake.settle(4000).depths('w');
        assert!(
            depths[..90].iter().all(|depth| (19.5..20.25).contains(depth)),
            "{run} {rim}: {}",
            depths[0]
        );
    }
}

fn no_pool_leaks_through_a_diagonal_wall() {
    let rows = "www#. ww#.. w#... #wwww";
    assert_eq!(Stage::drawn(rows, tracked()).settle(50).rows(), rows);
}

fn floods_match_the_cpu_either_way_up(gpu: &Gpu) {
    let roof =
        Edit::paint(Shape::polygon([(150, 0), (300, 50), (400, 50), (400, 0)]), MaterialId::STONE);
    let stage =
        hillside(150, false).edit(roof).paint('w', 0, 40, 100, 60).paint('g', 300, 50, 100, 60);
    let end = stage.run(100);
    assert!(end.depths('g')[..150].iter().sum::<f32>() > 200.0, "the gas has not flooded its roof");
    assert_same_cells(&end.0, &stage.run_on(&Backend::Gpu(gpu.clone()), 100).0, "floods");
}

fn long_winding_and_countless_pools_match_the_cpu(gpu: &Gpu) {
    let mut stage =
        Stage::new(600, 400, tracked()).paint('w', 0, 6, 400, 394).paint('.', 200, 0, 200, 30);
    // One pool that snakes through a hundred walls, beside a sponge with more pools than seats.
    for wall in 0..100 {
        stage = stage.paint('#', 4 * wall + 3, 3 * (wall % 2) + 3 * (wall % 2 - 1), 1, 400);
    }
    let sponge = Rect::new(400, 0, 200, 400);
    let stage = stage
        .edit(partly(sponge, 0.4).fill(0.4, 1))
        .edit(Edit::paint(sponge, MaterialId::STONE).fill(0.5, 2));
    assert_same_cells(&stage.run(60).0, &stage.run_on(&Backend::Gpu(gpu.clone()), 60).0, "pools");
}
