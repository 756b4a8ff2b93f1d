//! Mass-tracked liquids and gases.

mod lids;
mod partial;
mod slopes;

use crate::harness::{Backend, Suite, classic};
use crate::sim::random::assert_same_cells;
use crate::sim::stage::{Stage, spread};
use grainfall::{Edit, Gpu, Mass, MaterialId, MaterialsBuilder, Rect, Shape, Stamp};

pub fn register(suite: &mut Suite) {
    lids::register(suite);
    partial::register(suite);
    slopes::register(suite);
    cases!(suite.plain:
        partial_cells_merge_and_even_out,
        a_thin_film_stops_spreading,
        a_dam_is_level_and_asleep_in_200_ticks,
        a_u_tube_levels_open_sealed_or_upside_down,
        a_drip_raises_a_whole_sleeping_lake_and_wakes_no_other,
        a_tank_spills_down_to_its_rim_and_no_further,
        a_waterfall_does_not_join_its_basins,
        two_tracked_liquids_level_in_one_tank,
    );
    cases!(suite.gpu: long_winding_and_countless_pools_match_the_cpu, the_tallest_pools_and_lids_match_the_cpu);
}

pub fn tracked() -> MaterialsBuilder {
    ["water", "oil", "gas"]
        .into_iter()
        .fold(classic(), |all, name| all.change(name, |m| m.mass_tracked = true))
}

fn partly(rect: Rect, mass: f32) -> Edit {
    Edit::paint_with_mass(rect, MaterialId::WATER, Mass::new(mass).unwrap())
}

/// Twice the dead band.
pub const LEVEL: f32 = 1.0 / 16.0;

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

/// llvmpipe ends a thread's loops after 65,535 turns in all, without a word.
fn the_tallest_pools_and_lids_match_the_cpu(gpu: &Gpu) {
    const HEIGHT: u32 = grainfall::limits::MAX_SIDE;
    let mut stage = Stage::new(64, HEIGHT, tracked()).paint('#', 0, 0, 64, HEIGHT);
    // U-tubes all the way down, each lifting a lid of a thousand cells.
    for (x, y) in (0..HEIGHT as i32).step_by(1024).flat_map(|y| [(0, y), (4, y)]) {
        stage = stage.paint('w', x, y, 3, 1023).paint('#', x + 1, y, 1, 1022);
        stage = stage.paint('.', x + 2, y, 1, 21).paint('o', x + 2, y + 21, 1, 1000);
    }
    // Shafts that are each one pool from top to bottom, with a partly full pocket in every other row.
    for (i, x) in (8..62).step_by(3).enumerate() {
        let id = [MaterialId::GAS, MaterialId::WATER][i / 9];
        let pockets = Stamp::from_fn(1, HEIGHT, |at| MaterialId::new(at.y as u8 & 1)).unwrap();
        let half = Mass::new(0.5).unwrap();
        stage = stage.edit(Edit::paint(Rect::new(x, 0, 1, HEIGHT), id));
        stage = stage.edit(Edit::paint_with_mass(Shape::mask((x + 1, 0), pockets), id, half));
    }
    let end = stage.run(4);
    assert_eq!(end.0.material((2, 20)), MaterialId::OIL, "the lids have not risen");
    assert_same_cells(&end.0, &stage.run_on(&Backend::Gpu(gpu.clone()), 4).0, "tall");
}
