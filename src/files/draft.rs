//! A new file that gets its name only once it is whole and on the disk.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tempfile::{PathPersistError, TempPath};

const SUFFIX: &str = ".partial";
const RANDOM_LETTERS: usize = 6;

/// Where the system allows, a draft has no name, so a kill leaves nothing. Otherwise it is
/// `NAME.XXXXXX.partial`, and its lock tells it from one that a killed process left.
pub struct Draft {
    pub file: File,
    target: PathBuf,
    name: Option<TempPath>,
}

impl Draft {
    /// For an absolute path. It also deletes the drafts of that file which were left behind.
    pub fn new(target: &Path) -> io::Result<Self> {
        let target = &in_long_form(target);
        sweep(target);
        let (file, name) = match unnamed::create(folder_of(target)) {
            Some(file) => (file, None),
            // Made like any other file, since a temporary one could be read only by its owner.
            None => named(target, |at| File::create_new(at)).map(|(file, at)| (file, Some(at)))?,
        };
        // On a file system without locks, `sweep` deletes nothing.
        _ = file.try_lock();
        Ok(Self { file, target: target.into(), name })
    }

    /// Gives it its name. Unless it may `overwrite`, a file of that name is an error.
    pub fn finish(self, overwrite: bool) -> io::Result<()> {
        let Self { file, target, name } = self;
        file.sync_all()?;
        let name = match name {
            Some(name) => name,
            None => named(&target, |at| unnamed::link(&file, at))?.1,
        };
        rename(name, &target, overwrite)?;
        // The new name survives a power cut only once its folder is synced. Windows and some file
        // systems cannot do that.
        let synced = File::open(folder_of(&target)).map_or(Ok(()), |folder| folder.sync_all());
        synced.or_else(|error| match error.kind() {
            ErrorKind::InvalidInput | ErrorKind::Unsupported => Ok(()),
            _ => Err(error),
        })
    }
}

/// Windows renames a file past 260 characters only by the form of path that `canonicalize` gives.
fn in_long_form(path: &Path) -> PathBuf {
    match (folder_of(path).canonicalize(), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path.into(),
    }
}

/// Windows refuses while either file is open elsewhere, as in a virus scanner or a program that
/// syncs saves. Those soon let go, so this keeps trying for two seconds.
fn rename(mut name: TempPath, target: &Path, overwrite: bool) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let mut pauses = (0..=10).map(|doublings| Duration::from_millis(1 << doublings));
    loop {
        let moved = if overwrite { name.persist(target) } else { name.persist_noclobber(target) };
        let Err(PathPersistError { error, path }) = moved else { return Ok(()) };
        let is_held = matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION));
        match pauses.next() {
            Some(pause) if cfg!(windows) && is_held => std::thread::sleep(pause),
            _ => return Err(error),
        }
        name = path;
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

fn prefix(target: &Path) -> String {
    /// Leaves room for the ending where a name is as long as the system allows.
    const MOST_BYTES: usize = 100;
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    format!("{}.", &name[..name.floor_char_boundary(MOST_BYTES)])
}

fn named<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    let made = tempfile::Builder::new()
        .prefix(&prefix(target))
        .rand_bytes(RANDOM_LETTERS)
        .suffix(SUFFIX)
        .make_in(folder_of(target), make);
    // The target itself may well be writable.
    made.map(tempfile::NamedTempFile::into_parts).map_err(|error| {
        io::Error::new(error.kind(), format!("no file can be made in its folder: {error}"))
    })
}

fn sweep(target: &Path) {
    let prefix = prefix(target);
    for entry in folder_of(target).read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let random =
            name.to_str().and_then(|name| name.strip_prefix(&prefix)?.strip_suffix(SUFFIX));
        if random.is_some_and(|random| random.len() == RANDOM_LETTERS)
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            && File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
        {
            _ = std::fs::remove_file(entry.path());
        }
    }
}

#[cfg(target_os = "linux")]
mod unnamed {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    use std::os::fd::AsRawFd;
    use std::{fs::File, io, path::Path, path::PathBuf};

    fn handle(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }

    pub fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        handle(&file).exists().then_some(file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use std::{fs::File, io, path::Path};

    pub fn create(_: &Path) -> Option<File> {
        None
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
