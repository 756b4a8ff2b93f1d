//! Replaces a file so that a crash or a full disk leaves the old one whole.

use super::FileError;
use super::draft::Draft;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// Writes any file as [`save`](super::save) does: the old one is replaced in a single step, or not
/// at all. A link is written through, and the old file's permissions are kept.
///
/// `write` fills a new file in the same folder, which must therefore be writable. If a killed process
/// leaves that file there, as `NAME.XXXXXX.partial`, the next call deletes it.
///
/// # Errors
/// If the file cannot be written, or `write` fails.
pub fn replace(
    path: impl AsRef<Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), FileError> {
    writing(path.as_ref(), |path| {
        let draft = Draft::new(path)?;
        if let Ok(old) = path.metadata() {
            draft.file.set_permissions(old.permissions())?;
        }
        let mut out = BufWriter::new(&draft.file);
        write(&mut out)?;
        out.into_inner()?;
        draft.finish(true)
    })
}

/// Says before long work whether its result can go to `path`, and changes nothing.
///
/// # Errors
/// If [`replace`] could not begin, or if the old file is read-only.
pub fn check_writable(path: impl AsRef<Path>) -> Result<(), FileError> {
    writing(path.as_ref(), |path| {
        Draft::new(path)?;
        match File::options().append(true).open(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    })
}

/// Gives `work` the file behind `path`, and names `path` in any error.
fn writing(path: &Path, work: impl FnOnce(&Path) -> io::Result<()>) -> Result<(), FileError> {
    let done = behind_links(path).and_then(|path| work(&path));
    done.map_err(|error| FileError::io(path, "cannot be written", &error))
}

/// Unlike `canonicalize`, this also follows a link to a file that is not there yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let not_a_file = || io::Error::new(io::ErrorKind::InvalidInput, "it is not an ordinary file");
    match path.metadata() {
        Ok(old) if old.is_file() => path.canonicalize(),
        Ok(_) => Err(not_a_file()),
        // This also ends a loop of links.
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => Err(not_a_file()),
        Err(_) => match path.read_link() {
            Ok(target) => behind_links(&path.with_file_name(target)),
            Err(_) => std::path::absolute(path),
        },
    }
}
