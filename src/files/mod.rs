//! Scenes, levels from pictures, and saves.
//!
//! The `scene` feature reads `.toml` and `.png` files, and the `save` feature reads and writes
//! `.grain` files. Each loads as a [`Snapshot`], which starts a world on either backend.

mod error;
#[cfg(feature = "scene")]
mod picture;
mod rows;
#[cfg(feature = "scene")]
mod scene;

pub use error::FileError;
#[cfg(feature = "scene")]
pub use picture::{Colors, load_png, parse_png};
#[cfg(feature = "scene")]
pub use scene::parse_scene;

use crate::{RULES_VERSION, Snapshot};
use std::io::Read;
use std::path::Path;

/// Bytes in a scene file.
pub const MAX_SCENE_BYTES: u64 = 1 << 25;
/// Bytes in a picture or a save.
pub const MAX_FILE_BYTES: u64 = 1 << 31;

/// A file's world, with what the file says about its origin.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The world.
    pub snapshot: Snapshot,
    /// The [`RULES_VERSION`] that wrote a save. Scenes and pictures have the current one.
    pub rules_version: u32,
}

impl Loaded {
    /// A line for the user, if the world was saved under other rules than this release's.
    pub fn notice(&self) -> Option<String> {
        (self.rules_version != RULES_VERSION).then(|| {
            format!(
                "saved under rules version {}, and this release has version {RULES_VERSION}; \
                 it opens whole, but what happens next may differ",
                self.rules_version
            )
        })
    }
}

/// Reads a scene (`.toml`), a picture (`.png`) or a save (`.grain`), by its extension in any
/// letter case. A picture is read in the exact colours of the standard materials.
///
/// # Errors
/// If the file cannot be read, is wrong or damaged, or is past the limits.
pub fn load(path: impl AsRef<Path>) -> Result<Snapshot, FileError> {
    load_with_version(path).map(|loaded| loaded.snapshot)
}

/// [`load`], for programs that tell their user when a replay may play differently.
///
/// # Errors
/// As for [`load`].
pub fn load_with_version(path: impl AsRef<Path>) -> Result<Loaded, FileError> {
    let path = path.as_ref();
    #[cfg(feature = "scene")]
    let current = |snapshot| Loaded { snapshot, rules_version: RULES_VERSION };
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.as_str() {
        #[cfg(feature = "scene")]
        "toml" => scene::load(path).map(current),
        #[cfg(feature = "scene")]
        "png" => load_png(path, &crate::Materials::default(), Colors::Exact)
            .map(|bitmap| current(bitmap.into())),
        #[cfg(not(feature = "scene"))]
        "toml" | "png" => Err(FileError::new(path, "reading it needs grainfall's `scene` feature")),
        #[cfg(not(feature = "save"))]
        "grain" => Err(FileError::new(path, "reading it needs grainfall's `save` feature")),
        _ => Err(FileError::new(
            path,
            "the name must end in .toml (a scene), .png (a picture) or .grain (a save)",
        )),
    }
}

/// Reads a whole file of at most `limit` bytes.
fn read(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    let unreadable = |error| FileError::io(path, "cannot be read", &error);
    let file = std::fs::File::open(path).map_err(unreadable)?;
    check_length(path, file.metadata().map_err(unreadable)?.len(), limit)?;
    // A pipe has no length to check beforehand.
    let mut bytes = Vec::new();
    file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    check_length(path, bytes.len() as u64, limit)?;
    Ok(bytes)
}

fn check_length(path: &Path, length: u64, limit: u64) -> Result<(), FileError> {
    if length <= limit {
        return Ok(());
    }
    Err(FileError::new(path, format!("the file has {length} bytes, but the limit is {limit}")))
}
