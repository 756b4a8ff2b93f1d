//! The pictures that a scene names.

use super::value::{Parsed, Value};
use crate::files::{FileError, Loader, MAX_FILE_BYTES};
use std::path::Path;

/// A scene's own path, and what reads the files beside it.
pub type Origin<'a> = (&'a Path, &'a Loader);

/// Reads the file that a value names, which is found relative to the `scene`.
pub fn read<T>(
    value: Value<'_>,
    (scene, loader): Origin<'_>,
    parse: impl FnOnce(&[u8], &Path) -> Result<T, FileError>,
) -> Parsed<T> {
    let path = scene.parent().unwrap_or(scene).join(value.string()?);
    let parsed = loader.read(&path, MAX_FILE_BYTES).and_then(|bytes| parse(&bytes, &path));
    parsed.map_err(|error| value.fault(format!("{} {error}", value.key)))
}
