//! Dig through caves, lakes and lava in any direction, quit, and carry on where you were.
//!
//! ```sh
//! cargo run --release --example endless
//! cargo run --release --example endless -- --frames 100 --screenshot endless.png
//! ```
//!
//! The arrow keys or WASD steer, and Escape quits. The game is kept in `endless.store`, or in the file
//! given with `--store`. The second form plays a script, at four ticks a frame, and keeps nothing unless it
//! is given a store. `play.rs` has all that a game needs from grainfall, and `caves.rs` the generator.

mod caves;
mod play;
mod screen;
mod script;

use grainfall::endless::{DiskStore, MemoryStore};
use std::process::ExitCode;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: endless [--store FILE] [--frames N --screenshot FILE.png]";

fn run() -> Result {
    let (mut store, mut frames, mut screenshot) = (None, None, None);
    let mut arguments = std::env::args_os().skip(1);
    while let Some(flag) = arguments.next() {
        let value = match flag.to_str() {
            Some("--store") => &mut store,
            Some("--frames") => &mut frames,
            Some("--screenshot") => &mut screenshot,
            _ => return Err(USAGE.into()),
        };
        *value = Some(arguments.next().ok_or(USAGE)?);
    }
    let frames = frames.map(|frames| frames.to_string_lossy().parse()).transpose();
    match (frames.map_err(|error| format!("--frames: {error}"))?, screenshot, store) {
        (None, None, store) => {
            screen::play(DiskStore::open(store.unwrap_or("endless.store".into()))?)
        }
        (Some(frames), Some(file), Some(store)) => {
            script::play(DiskStore::open(store)?, frames, file.as_ref())
        }
        (Some(frames), Some(file), None) => script::play(MemoryStore::new(), frames, file.as_ref()),
        _ => Err(USAGE.into()),
    }
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}
