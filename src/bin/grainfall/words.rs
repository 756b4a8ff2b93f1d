//! What the library hands over, in words for someone who uses the command.

use grainfall::{Error, Snapshot};
use std::path::Path;

/// A material's name, cut short if it would swamp a line.
pub fn brief(name: &str) -> String {
    match name.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &name[..end]),
        None => name.into(),
    }
}

/// Why a world cannot go on the GPU, without the remedy, which depends on the command.
pub fn why_no_gpu(error: &Error) -> String {
    match error {
        Error::TooLargeForDevice { width, height, needed, limit, .. } => format!(
            "a {width}×{height} world is too large for this GPU: it needs a buffer of {needed} \
             bytes, and the limit is {limit}"
        ),
        _ => error.to_string(),
    }
}

/// Refuses the save of a window: the command's pictures and its viewer take a world to stay at (0, 0).
pub fn check_walled(snapshot: &Snapshot, path: &Path) -> anyhow::Result<()> {
    let problem = "it is a window on an endless world, which only a game can run";
    anyhow::ensure!(!snapshot.bitmap.grid().is_window(), "{}: {problem}", path.display());
    Ok(())
}
