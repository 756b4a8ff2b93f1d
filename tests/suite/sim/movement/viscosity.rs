//! Thick liquids, with and without tracked mass.

use crate::harness::{Backend, Suite, classic};
use crate::sim::random::assert_same_cells;
use crate::sim::stage::{Outcome, Stage, spread};
use grainfall::{Edit, Gpu, MaterialId, MaterialsBuilder, Rect, ScheduledEdit, Shape};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        the_thicker_a_liquid_the_slower_it_spreads,
        the_thickest_liquid_still_ends_level_and_asleep,
        a_thick_trickle_is_one_tongue_and_no_string_of_beads,
        a_thick_liquid_falls_like_any_other,
    );
    cases!(suite.gpu: thick_liquids_match_the_cpu);
}

fn thick(viscosity: f64, tracked: bool) -> MaterialsBuilder {
    classic().change("water", |m| (m.viscosity, m.mass_tracked) = (Some(viscosity), tracked))
}

fn spill(viscosity: f64, tracked: bool) -> Stage {
    Stage::new(128, 48, thick(viscosity, tracked)).paint('w', 0, 16, 32, 32)
}

fn the_thicker_a_liquid_the_slower_it_spreads() {
    for tracked in [false, true] {
        let spilt = |viscosity| spill(viscosity, tracked).run(40).depths('w')[32..].iter().sum();
        let [thin, medium, thick]: [f32; 3] = [0.0, 0.5, 0.9].map(spilt);
        assert!(thin > medium && medium > thick, "{thin} {medium} {thick}");
        assert!(0.0 < thick && thick < thin / 3.0, "{thin} {thick}");
    }
}

fn the_thickest_liquid_still_ends_level_and_asleep() {
    for tracked in [false, true] {
        let end = Stage::new(40, 20, thick(1.0, tracked)).paint('w', 0, 0, 10, 20).settle(200_000);
        let depths = end.depths('w');
        assert!(spread(&depths) <= 1.0 && depths.iter().sum::<f32>() == 200.0, "{depths:?}");
    }
}

/// Half a cell a tick, poured at the top of a hillside.
fn trickle(materials: MaterialsBuilder) -> Stage {
    let hill = Shape::polygon([(0, 20), (20, 20), (50, 50), (200, 90), (0, 90)]);
    let mut stage = Stage::new(200, 90, materials).edit(Edit::paint(hill, MaterialId::STONE));
    let source = Edit::paint(Rect::new(16, 14, 2, 1), MaterialId::WATER).only_air().fill(0.25, 0);
    stage.0.edits.push(ScheduledEdit::new(source, 0..1000));
    stage
}

fn a_thick_trickle_is_one_tongue_and_no_string_of_beads() {
    // The share of dry columns between the source and the tip.
    let gaps = |end: Outcome| {
        let depths = end.depths('w');
        let tongue = &depths[20..=depths.iter().rposition(|&depth| depth > 0.0).unwrap()];
        assert!(tongue.len() > 30, "{depths:?}");
        tongue.iter().filter(|&&depth| depth == 0.0).count() as f32 / tongue.len() as f32
    };
    assert!(gaps(trickle(thick(0.0, false)).run(100)) > 0.3);
    for (ticks, tracked) in [(500, false), (800, false), (500, true)] {
        let gaps = gaps(trickle(thick(0.8, tracked)).run(ticks));
        assert!(gaps < 0.1, "{gaps} at tick {ticks}, tracked: {tracked}");
    }
}

fn a_thick_liquid_falls_like_any_other() {
    let drop = Stage::new(9, 99, thick(1.0, false)).paint('w', 4, 0, 1, 1);
    assert_eq!(drop.run(70).cells('w'), [(4, 70)]);
}

fn thick_liquids_match_the_cpu(gpu: &Gpu) {
    let materials = thick(0.8, true).change("oil", |oil| oil.viscosity = Some(0.5));
    let stage = trickle(materials).paint('o', 60, 0, 30, 30).paint('w', 120, 20, 30, 40);
    let on_gpu = stage.run_on(&Backend::Gpu(gpu.clone()), 150);
    assert_same_cells(&stage.run(150).0, &on_gpu.0, "thick");
}
