//! Mass-tracked fluids on slopes: floods and rivers.

use super::{LEVEL, tracked};
use crate::harness::{Backend, Suite};
use crate::sim::random::assert_same_cells;
use crate::sim::stage::{Outcome, Stage, spread};
use grainfall::{Edit, Gpu, MaterialId, Rect, Shape};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_flood_runs_downhill_as_a_wedge,
        a_flood_leaves_no_coat_on_a_slope,
        a_river_runs_steadily_between_its_lakes,
        a_lake_drains_down_a_slope_only_to_its_rim,
        no_flood_leaks_through_a_diagonal_wall,
    );
    cases!(suite.gpu: floods_match_the_cpu_either_way_up);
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
        let depths = Outcome(world.bitmap().unwrap().clone()).depths('w');
        volumes.push(depths[100..200].iter().sum::<f32>());
    }
    let mean = volumes.iter().sum::<f32>() / 100.0;
    assert!(volumes.iter().all(|volume| (0.7 * mean..1.3 * mean).contains(volume)), "{volumes:?}");
}

fn a_lake_drains_down_a_slope_only_to_its_rim() {
    for (run, rim, head) in [(60, 1, 10), (60, 10, 60), (100, 1, 60), (200, 10, 10), (200, 1, 40)] {
        let lake = upper_lake(run).paint('w', 0, 100, 100 - rim, 20).paint(
            'w',
            0,
            100 - head as i32,
            90,
            head,
        );
        let depths = lake.settle(4000).depths('w');
        assert!(
            depths[..90].iter().all(|depth| (19.5..20.25).contains(depth)),
            "{run} {rim}: {}",
            depths[0]
        );
    }
}

fn no_flood_leaks_through_a_diagonal_wall() {
    // Water lies on both sides of a wall one cell thick, under a head of 40 rows on one.
    let wall = (0..20).fold(Stage::new(60, 60, tracked()), |stage, i| {
        stage.paint('w', 0, 40 + i, 20 - i as u32, 1).paint('#', 20 - i, 40 + i, 1, 1)
    });
    let start = wall
        .paint('w', 0, 0, 21, 40)
        .paint('#', 21, 0, 1, 40)
        .edit(Edit::paint(Rect::new(0, 50, 60, 10), MaterialId::WATER).only_air());
    assert_eq!(start.settle(50).rows(), start.run(0).rows());
}

fn floods_match_the_cpu_either_way_up(gpu: &Gpu) {
    let roof =
        Edit::paint(Shape::polygon([(150, 0), (300, 50), (400, 50), (400, 0)]), MaterialId::STONE);
    let stage =
        hillside(150, false).edit(roof).paint('w', 0, 40, 100, 60).paint('g', 300, 50, 100, 60);
    let end = stage.run(130);
    assert!(end.depths('g')[..150].iter().sum::<f32>() > 200.0, "the gas has not flooded its roof");
    assert_same_cells(&end.0, &stage.run_on(&Backend::Gpu(gpu.clone()), 130).0, "floods");
}
