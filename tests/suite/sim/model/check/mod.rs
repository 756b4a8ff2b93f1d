//! Holds the plain twin to the model, cell by cell and tick by tick, on random worlds.

mod case;
mod shrink;

use super::Model;
use super::grid::{Pos, Way};
use crate::harness::{Suite, plain_world};
use case::Case;
use grainfall::{MaterialId, Side};
use shrink::Failure;

pub fn register(suite: &mut Suite) {
    cases!(suite.plain: the_twin_matches_the_model_at_every_tick, a_failure_shrinks_to_its_cause);
}

/// A cell's material, timer and flow source.
type State = (MaterialId, u32, Option<Side>);

/// The first cell that differs, and the tick that left it so. The first tick is 0.
struct Difference {
    tick: u32,
    at: Pos,
    model: State,
    engine: State,
}

fn first_difference(case: &Case, mut model: Model) -> Option<Difference> {
    let mut world = plain_world(case.for_engine());
    for tick in 0..case.ticks {
        case.advance(&mut model);
        world.step(None, 1).unwrap();
        for at in model.grid.positions() {
            let (ours, theirs) = (model.grid[at], world.mirror().cell((at.x, at.y)));
            let source =
                ours.heading.map(|way| if way == Way::Left { Side::Right } else { Side::Left });
            let model = (ours.id, ours.timer, source);
            let engine = (theirs.material, theirs.timer.into(), theirs.flow_source);
            if model != engine {
                return Some(Difference { tick, at, model, engine });
            }
        }
    }
    None
}

fn report(failure: &Failure) -> String {
    let Difference { tick, at: Pos { x, y }, model, engine } = failure.difference;
    format!(
        "after tick {tick}, cell ({x}, {y}) has the material, timer and flow source {model:?} in \
         the model, but {engine:?} in the engine. The world began as:\n{}",
        failure.case
    )
}

/// `GRAINFALL_SEEDS=100..400` tries other worlds than the usual `count`.
fn seeds(count: u64) -> std::ops::Range<u64> {
    std::env::var("GRAINFALL_SEEDS").map_or(0..count, |text| {
        let (start, end) = text.split_once("..").expect("a range such as 100..400");
        start.parse().unwrap()..end.parse().unwrap()
    })
}

fn the_twin_matches_the_model_at_every_tick() {
    let compare = |case: &Case| first_difference(case, case.for_model());
    for seed in seeds(36) {
        if let Some(failure) = Failure::find(Case::random(seed), &compare) {
            panic!("seed {seed}, shrunk: {}", report(&failure));
        }
    }
}

/// The model here is wrong on purpose: nothing in it displaces.
fn a_failure_shrinks_to_its_cause() {
    let compare = |case: &Case| {
        let mut builder = case.materials.to_builder();
        for (_, material) in case.materials.iter() {
            builder = builder.change(&material.name, |material| material.displaces = false);
        }
        let wrong = Case { materials: builder.build().unwrap(), ..case.clone() };
        first_difference(case, wrong.for_model())
    };
    let filled =
        |case: &Case| case.rows.concat().iter().filter(|&&id| id != MaterialId::AIR).count();
    let large = (0..20).map(Case::random).filter(|case| filled(case) > 500);
    let failures: Vec<_> = large.filter_map(|case| Failure::find(case, &compare)).take(3).collect();
    assert_eq!(failures.len(), 3);
    for failure in failures {
        let (case, report) = (&failure.case, report(&failure));
        assert!(compare(case).is_some(), "{report}");
        assert!(case.ticks <= 2 && case.edits.is_empty(), "{report}");
        assert!(filled(case) <= 4 && case.bounds().cells().count() <= 12, "{report}");
        assert_eq!(report.matches("displaces").count(), 1, "{report}");
        assert!(!report.contains("Reaction"), "{report}");
    }
}
