//! Scenes, pictures, saves, and the `run` command.

mod bodies;
pub mod command;
mod content;
mod damage;
mod flight;
mod heat;
#[cfg(target_os = "linux")]
mod mishaps;
mod mistakes;
mod outputs;
mod packs;
mod pictures;
mod saves;
mod scenes;

use crate::harness::Suite;
use grainfall::{Bitmap, Snapshot, files};
use std::path::{Path, PathBuf};

pub fn register(suite: &mut Suite) {
    scenes::register(suite);
    mistakes::register(suite);
    pictures::register(suite);
    saves::register(suite);
    damage::register(suite);
    flight::register(suite);
    bodies::register(suite);
    content::register(suite);
    heat::register(suite);
    packs::register(suite);
    command::register(suite);
    outputs::register(suite);
    #[cfg(target_os = "linux")]
    mishaps::register(suite);
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

/// A scene that uses every key but those for pictures, flight, bodies, tags, looks and edges.
fn everything() -> String {
    fixture_scene("everything.toml")
}

/// The text of a scene among the fixtures, on the materials that its saves were made with.
fn fixture_scene(name: &str) -> String {
    format!("base = 'classic'\n{}", std::fs::read_to_string(fixture(name)).unwrap())
}

/// A scene that lies among the fixtures.
#[track_caller]
fn scene(text: &str) -> Snapshot {
    files::parse_scene(text, &fixture("test.toml")).unwrap_or_else(|error| panic!("{error}"))
}

fn rows(bitmap: &Bitmap) -> Vec<String> {
    let (width, height) = (bitmap.grid().width() as i32, bitmap.grid().height() as i32);
    let symbol = |x, y| bitmap.materials().get(bitmap.material((x, y))).unwrap().symbol.unwrap();
    (0..height).map(|y| (0..width).map(|x| symbol(x, y)).collect()).collect()
}

#[track_caller]
pub fn assert_mentions(message: impl ToString, words: &[&str]) {
    let message = message.to_string();
    for word in words {
        assert!(message.contains(word), "{word:?} is not in: {message}");
    }
}

#[track_caller]
fn assert_same(a: &Snapshot, b: &Snapshot) {
    let facts = |s: &Snapshot| (s.bitmap.grid(), s.bitmap.tick(), s.bitmap.seed(), s.bitmap.hash());
    for at in a.bitmap.grid().bounds().cells() {
        assert_eq!(a.bitmap.cell(at), b.bitmap.cell(at), "at {at:?}");
    }
    assert_eq!(facts(a), facts(b));
    assert_eq!(a.bitmap.materials(), b.bitmap.materials());
    let settings = |s: &Snapshot| (s.bitmap.gravity(), s.bitmap.max_flying());
    assert_eq!(settings(a), settings(b));
    assert_eq!(a.edits, b.edits);
}
