//! Pools under something that floats.

use super::{LEVEL, tracked};
use crate::harness::{Backend, Suite, classic};
use crate::sim::stage::{Outcome, Stage, spread};
use grainfall::{Edit, Kind, Material, MaterialId, MaterialsBuilder, Rect};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain: water_levels_under_oil_without_displacing_it);
    cases!(suite.both:
        a_u_tube_lifts_whatever_floats_on_it,
        opening_a_shaft_far_above_its_pool_lets_the_lid_rise,
    );
}

fn water_levels_under_oil_without_displacing_it() {
    let tank = Stage::new(128, 80, tracked()).paint('o', 0, 30, 128, 50).paint('w', 0, 70, 128, 10);
    let end = tank.paint('w', 0, 40, 40, 40).settle(200);
    let [water, oil] = ['w', 'o'].map(|symbol| end.depths(symbol));
    assert!(spread(&water) <= LEVEL && spread(&oil) <= LEVEL, "{water:?} {oil:?}");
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
    let materials = classic().change("water", |water| water.mass_tracked = true);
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
