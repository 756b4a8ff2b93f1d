//! A file that notices when a page changes under it.
//!
//! redb verifies its checksums only as it opens a file. Without this, a page that was damaged later could
//! hide a record, and would get a sound checksum with the next write.

use crate::Result;
use crate::engine::gpu::guard::lock;
use redb::backends::FileBackend;
use redb::{BackendError, StorageBackend};
use std::io::{self, ErrorKind};
use std::ops::Bound;
use std::sync::Mutex;

/// Past the header, which is the first, redb reads and writes only whole pages.
const PAGE: usize = 4096;

#[derive(Debug)]
pub struct CheckedFile {
    file: FileBackend,
    /// The checksum of each page as it was written or first read, or else 0.
    sums: Mutex<Vec<u32>>,
}

impl CheckedFile {
    pub fn new(file: std::fs::File) -> Self {
        Self { file: FileBackend::new(file), sums: Mutex::default() }
    }

    /// Records the checksums of some pages, and returns whether all those that had one are unchanged.
    fn note(&self, offset: u64, pages: &[u8]) -> bool {
        let (mut sums, first, mut same) = (lock(&self.sums), (offset / PAGE as u64) as usize, true);
        let end = sums.len().max(first + pages.len() / PAGE);
        sums.resize(end, 0);
        for (index, page) in (first..).zip(pages.chunks_exact(PAGE)) {
            let sum = (xxhash_rust::xxh3::xxh3_64(page) as u32).max(1);
            same &= index == 0 || [0, sum].contains(&std::mem::replace(&mut sums[index], sum));
        }
        same
    }
}

macro_rules! forward_locks {
    ($($name:ident -> $result:ty),*) => {$(
        fn $name(&self, start: Bound<u64>, end: Bound<u64>) -> Result<$result, BackendError> {
            self.file.$name(start, end)
        }
    )*};
}

impl StorageBackend for CheckedFile {
    fn read(&self, offset: u64, out: &mut [u8]) -> Result<(), BackendError> {
        self.file.read(offset, out)?;
        if self.note(offset, out) {
            return Ok(());
        }
        Err(io::Error::new(ErrorKind::InvalidData, "a page changed while it was open").into())
    }

    fn write(&self, offset: u64, data: &[u8]) -> Result<(), BackendError> {
        self.file.write(offset, data).inspect(|()| _ = self.note(offset, data))
    }

    fn set_len(&self, len: u64) -> Result<(), BackendError> {
        lock(&self.sums).truncate((len / PAGE as u64) as usize);
        self.file.set_len(len)
    }

    fn len(&self) -> Result<u64, BackendError> {
        self.file.len()
    }

    fn sync_data(&self) -> Result<(), BackendError> {
        self.file.sync_data()
    }

    fn close(&self) -> Result<(), BackendError> {
        self.file.close()
    }

    forward_locks!(
        try_lock_range -> bool, try_lock_shared_range -> bool, query_lock_range -> bool,
        lock_range -> (), lock_shared_range -> (), unlock_range -> ()
    );
}
