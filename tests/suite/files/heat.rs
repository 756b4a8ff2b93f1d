//! Heat in saves and in the command's report.

use super::command::Folder;
use super::damage::{fuzz_save, fuzz_scene};
use super::saves::reopened;
use super::{assert_same, fixture, fixture_scene, scene};
use crate::harness::Suite;
use grainfall::files::Loader;

pub fn register(suite: &mut Suite) {
    cases!(suite.plain: the_released_save_opens_whole, the_report_has_temperatures, fuzzed);
}

/// The fixture is as the first release with heat saved it, and must never be written again.
fn the_released_save_opens_whole() {
    let saved = Loader::new().load(fixture("heat.grain")).unwrap().snapshot;
    let (bitmap, start) = (&saved.bitmap, scene(&fixture_scene("heat.toml")));
    assert_eq!((bitmap.tick(), bitmap.materials()), (6, start.bitmap.materials()));
    let flying = bitmap.flying_cells().map(|one| bitmap.materials().temperature(one.cell));
    let hottest_flying = flying.fold(0.0, f64::max);
    let found = [(4, 31), (39, 31), (30, 6), (0, 0)].map(|at| bitmap.temperature(at).round());
    assert_eq!((found, hottest_flying.round()), ([600.0, 59.0, 1000.0, 5.0], 434.0));
    let to_come = |edits: &[grainfall::ScheduledEdit]| {
        Vec::from_iter(edits.iter().filter(|one| one.ticks.end > 6).map(|one| one.edit.clone()))
    };
    assert_eq!((saved.edits.len(), to_come(&saved.edits)), (2, to_come(&start.edits)));
    assert_same(&reopened(&saved), &saved);
}

fn the_report_has_temperatures() {
    let report = |text: &str| Folder::with_scene(text).report("a.toml --ticks 0 --backend cpu");
    let water = &report(&fixture_scene("heat.toml"))["temperature"]["water"];
    assert_eq!(*water, serde_json::json!({ "min": 60.0, "mean": 60.0, "max": 60.0 }));
    assert_eq!(report("map = 'w'")["temperature"], serde_json::json!({}));
}

fn fuzzed() {
    fuzz_save(&std::fs::read(fixture("heat.grain")).unwrap());
    fuzz_scene(&fixture_scene("heat.toml"));
}
