//! Scenes, levels from pictures, and saves.
//!
//! The `scene` feature reads `.toml` and `.png` files, and the `save` feature reads and writes
//! `.grain` files. Each loads as a [`Snapshot`], which starts a world on either backend.

#[cfg(feature = "scene")]
mod art;
mod characters;
#[cfg(feature = "save")]
mod draft;
#[cfg(feature = "save")]
pub(crate) mod edit_bytes;
mod error;
#[cfg(feature = "save")]
mod grain;
#[cfg(feature = "scene")]
mod level;
mod loader;
#[cfg(feature = "scene")]
mod picture;
#[cfg(feature = "scene")]
mod pixels;
#[cfg(feature = "save")]
mod replace;
#[cfg(feature = "scene")]
mod scene;

#[cfg(feature = "scene")]
pub use art::{parse_art, parse_texture};
#[cfg(all(feature = "endless", not(target_family = "wasm")))]
pub(crate) use draft::Draft;
pub use error::FileError;
#[cfg(feature = "save")]
pub use grain::{check_savable, decode, encode, save};
pub use loader::{Loaded, Loader};
#[cfg(feature = "scene")]
pub use picture::{Colors, parse_png};
#[cfg(feature = "save")]
pub use replace::{check_writable, replace};
#[cfg(feature = "scene")]
pub use scene::{parse_scene, scene_includes, scene_pictures};

use crate::Snapshot;
use std::io::Read;
use std::path::Path;

/// Bytes in a scene file.
pub const MAX_SCENE_BYTES: u64 = 1 << 25;
/// Files that a scene includes, directly or not.
pub const MAX_INCLUDES: usize = 64;
/// Bytes in a picture or a save.
pub const MAX_FILE_BYTES: u64 = 1 << 31;

/// Reads a scene (`.toml`), a picture (`.png`) or a save (`.grain`), by its extension in any
/// letter case. A picture is read in the exact colours of the standard materials; [`Loader`] has
/// the other choices.
///
/// # Errors
/// If the file cannot be read, is wrong or damaged, or is past the limits.
pub fn load(path: impl AsRef<Path>) -> Result<Snapshot, FileError> {
    Loader::new().load(path).map(|loaded| loaded.snapshot)
}

/// Writes a picture as a PNG file, which [replaces](replace) any that is there.
///
/// # Errors
/// If the file cannot be written, or the picture's bytes do not match its size.
#[cfg(all(feature = "scene", feature = "save"))]
pub fn save_png(path: impl AsRef<Path>, picture: &crate::render::Picture) -> Result<(), FileError> {
    replace(path, |out| {
        let mut encoder = png::Encoder::new(out, picture.width, picture.height);
        encoder.set_color(png::ColorType::Rgba);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&picture.rgba)?;
        Ok(writer.finish()?)
    })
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
