//! The shipped scenes do what they are named for.

use crate::files::command::Folder;
use crate::harness::Suite;
use grainfall::{Bitmap, Rect, World, files};
use std::path::Path;

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        every_scene_moves_from_the_start,
        the_house_burns_down,
        the_hourglass_runs_out_and_spills_nothing,
        the_tubes_come_to_one_level,
        the_flood_comes_to_rest,
        the_showcase_bursts_its_dam_and_throws_dirt,
        the_boat_floats_until_it_is_holed,
        the_waterfall_turns_the_wheel,
        the_foundry_casts_and_boils,
    );
}

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scenes");

fn after(scene: &str, ticks: u64) -> Bitmap {
    let mut world = World::on_cpu(files::load(Path::new(FOLDER).join(scene)).unwrap()).unwrap();
    world.step(None, ticks).unwrap();
    world.bitmap().unwrap().clone()
}

fn count(bitmap: &Bitmap, area: Rect, name: &str) -> usize {
    let id = bitmap.materials().id(name).unwrap();
    area.cells().filter(|&at| bitmap.material(at) == id).count()
}

fn every_scene_moves_from_the_start() {
    let files: Vec<_> =
        std::fs::read_dir(FOLDER).unwrap().map(|file| file.unwrap().file_name()).collect();
    assert!(files.len() >= 8);
    for name in files.iter().map(|name| name.to_str().unwrap()) {
        let later = after(name, 30);
        assert!(later.hash() != after(name, 0).hash() && !later.is_at_rest(), "{name}");
    }
}

fn the_house_burns_down() {
    let house = Rect::new(64, 20, 124, 114);
    let [before, left] =
        [0, 2500].map(|ticks| count(&after("burning-house.toml", ticks), house, "wood"));
    assert!(left * 10 < before, "{left} of {before}");
}

fn the_hourglass_runs_out_and_spills_nothing() {
    let [start, end] = [0, 6000].map(|ticks| after("hourglass.toml", ticks));
    let lower_bulb = Rect::new(90, 78, 76, 68);
    assert_eq!(count(&end, lower_bulb, "sand"), count(&start, start.grid().bounds(), "sand"));
}

fn the_tubes_come_to_one_level() {
    let end = after("u-tube.toml", 3000);
    let surface = |x| (0..160).find(|&y| count(&end, Rect::new(x, y, 1, 1), "water") == 1).unwrap();
    let levels = [50, 112, 216].map(surface);
    assert!(end.is_at_rest() && levels.iter().all(|y| y.abs_diff(levels[0]) <= 1), "{levels:?}");
}

fn the_flood_comes_to_rest() {
    let end = after("dam.toml", 1500);
    let surface = |x| (0..160).find(|&y| count(&end, Rect::new(x, y, 1, 1), "water") == 1).unwrap();
    let levels = [40, 160].map(surface);
    assert!(end.is_at_rest() && levels[0].abs_diff(levels[1]) <= 1, "{levels:?}");
}

/// Both have to happen within the README's animation.
fn the_showcase_bursts_its_dam_and_throws_dirt() {
    let end = after("showcase.toml", 200);
    let (reservoir, sky) = (Rect::new(70, 110, 40, 25), Rect::new(0, 0, 512, 80));
    assert!(count(&end, reservoir, "water") < 200);
    assert!(count(&end, sky, "dirt") > 100);
}

/// One with bodies that move, with `more` after its own text.
fn folder(scene: &str, more: &str) -> Folder {
    Folder::with_scene(&(std::fs::read_to_string(Path::new(FOLDER).join(scene)).unwrap() + more))
}

fn the_boat_floats_until_it_is_holed() {
    let depth = |more| {
        let report = folder("showcase.toml", more).report("a.toml --ticks 500 --backend cpu");
        report["bodies"][0]["center"][1].as_f64().unwrap()
    };
    let (whole, holed) =
        (depth(""), depth("[[blast]]\ncenter = [200, 232]\nradius = 7\npower = 50\nat = 1"));
    assert!(whole < 228.0 && holed > whole + 20.0, "{whole}, {holed}");
}

fn the_waterfall_turns_the_wheel() {
    let folder = folder("water-wheel.toml", "");
    folder.report("a.toml --ticks 400 --backend cpu --out a.grain");
    let spin = files::load(folder.path("a.grain")).unwrap().motions[2].spin;
    assert!(spin > 0.01, "{spin}");
}

fn the_foundry_casts_and_boils() {
    let end = after("foundry.toml", 1500);
    let cast = [("copper", Rect::new(12, 104, 46, 30)), ("gold", Rect::new(100, 96, 44, 50))]
        .map(|(metal, mould)| count(&end, mould, metal));
    assert!(
        cast[0] > 300 && cast[1] > 200 && count(&end, end.grid().bounds(), "steam") > 5,
        "{cast:?}"
    );
}
