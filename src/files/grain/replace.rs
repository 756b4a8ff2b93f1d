//! Replaces a file so that a crash or a full disk leaves the old one whole.

use std::io::{self, Write};
use std::path::Path;

pub fn atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link is written through, not replaced.
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is not an ordinary file"));
    }
    let folder = path.parent().unwrap_or(&path);
    // Made like any other file, since a temporary one could be read only by its owner.
    let mut new = tempfile::Builder::new().make_in(folder, |at| std::fs::File::create_new(at))?;
    new.as_file_mut().write_all(bytes)?;
    if let Some(old) = old {
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}
