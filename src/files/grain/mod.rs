//! Saves. docs/formats.md describes the bytes.

mod cells;
mod colors;
mod edges;
mod edits;
mod heat;
mod materials;
mod sections;
mod version_1;

use super::{FileError, Loaded, Loader, MAX_FILE_BYTES};
use crate::Snapshot;
use crate::base::codec::bytes::{Decoded, MAX_NAME_BYTES, Reader, Writer};
use crate::base::codec::envelope::Envelope;
use crate::base::error::check_range;
use crate::base::limits::{MAX_BODIES, MAX_PENDING_EDITS};
use crate::sim::bodies::motion::Motion;
use std::path::Path;

/// New sections and properties do not change its version.
const SAVE: Envelope =
    Envelope { what: "save", magic: *b"\x89GRAIN\r\n", version: 3, last_with_short_ids: 2 };
/// Leaves room for any run to add to it.
const LAST_TICK: u64 = i64::MAX as u64;

/// Writes a `.grain` file. Any old one is replaced in a single step, or not at all.
///
/// # Errors
/// If the file cannot be written, or would not load again because one of the edits is invalid or
/// the snapshot is past the limits.
pub fn save(snapshot: &Snapshot, path: impl AsRef<Path>) -> Result<(), FileError> {
    let path = path.as_ref();
    check_savable(snapshot, path)?;
    let bytes = encode(snapshot);
    super::check_length(path, bytes.len() as u64, MAX_FILE_BYTES)?;
    super::replace(path, |out| out.write_all(&bytes))
}

/// Says whether a save of `snapshot` would load again, so that a long run need not find out at its
/// end. `name` stands for the save in messages.
///
/// # Errors
/// If one of the edits is invalid, or the snapshot is past the limits of a save.
pub fn check_savable(snapshot: &Snapshot, name: &Path) -> Result<(), FileError> {
    check(snapshot).map_err(|error| FileError::new(name, format!("cannot be saved: {error}")))
}

/// The contents of a `.grain` file, for a game that stores or sends them itself. Unlike [`save`],
/// it does not call [`check_savable`].
///
/// ```
/// use grainfall::{Bitmap, Grid, MaterialId, Materials, files};
///
/// let mut bitmap = Bitmap::new(Grid::new(64, 48)?, Materials::default());
/// bitmap.set((3, 4), MaterialId::SAND)?;
/// let bytes = files::encode(&bitmap.clone().into());
/// assert_eq!(files::decode(&bytes, "slot 1".as_ref())?.snapshot.bitmap.hash(), bitmap.hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn encode(snapshot: &Snapshot) -> Vec<u8> {
    let mut body = Writer::default();
    sections::put(snapshot, &mut body);
    SAVE.seal(&body)
}

/// Reads what [`encode`] made. `name` stands for it in messages.
///
/// # Errors
/// If it is cut short, changed, invalid, past the limits, or holds something from a later release.
pub fn decode(bytes: &[u8], name: &Path) -> Result<Loaded, FileError> {
    read(bytes, name, &Loader::new())
}

pub(super) fn read(bytes: &[u8], name: &Path, loader: &Loader) -> Result<Loaded, FileError> {
    let refuse = |problem: &str| FileError::new(name, problem);
    if bytes.is_empty() {
        return Err(refuse("the file is empty"));
    }
    let (version, body) = SAVE.open(bytes).map_err(|why| refuse(&why.0))?;
    let get = if version == 1 { version_1::get } else { sections::get };
    let contents = |mut from: Reader<'_>| -> Decoded<Loaded> {
        let loaded = get(&mut from, loader)?;
        from.finish()?;
        check(&loaded.snapshot)?;
        Ok(loaded)
    };
    contents(body).map_err(|why| refuse(&format!("the save cannot be opened: {}", why.0)))
}

/// What a snapshot can get wrong, given that its bitmap is sound.
fn check(Snapshot { bitmap, edits, motions, .. }: &Snapshot) -> crate::Result<()> {
    check_range("the number of motions", motions.len(), 0..=MAX_BODIES)?;
    motions.iter().try_for_each(Motion::check)?;
    check_range("the tick", bitmap.tick(), 0..=LAST_TICK)?;
    check_range("the number of edits", edits.len(), 0..=MAX_PENDING_EDITS)?;
    let later = edits.iter().filter_map(|scheduled| scheduled.edit.new_materials());
    for (_, material) in later.chain([bitmap.materials()]).flat_map(crate::Materials::iter) {
        let tags = material.tags.iter().map(|tag| ("tag", tag.len() + 1));
        let mut lengths = tags.chain([("name", material.name.len())]);
        if let Some((what, length)) = lengths.find(|&(_, length)| length > MAX_NAME_BYTES) {
            let name = material.name.clone();
            let problem =
                format!("its {what} has {length} bytes, but the limit is {MAX_NAME_BYTES}");
            return Err(crate::Error::Material { name, key: "name", problem });
        }
    }
    crate::edit::check::check_all(edits, bitmap.materials())
}
