//! Copies what is undamaged in a store's file to a new one.

use super::label::Label;
use super::{Records, UNLABELLED, create, explain, label};
use crate::Result;
use crate::endless::error::catching;
use crate::endless::{DiskStore, Key};
use redb::{Database, ReadableDatabase, ReadableTable};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

impl DiskStore {
    /// Makes a `new` store of all the saved records in a `damaged` one that are still sound, and returns the
    /// keys of those that are not. It does not change the damaged file.
    ///
    /// A region that is lost is generated afresh. If [`Key::Game`] is, open the new store with
    /// [`Stream::recover`](crate::endless::Stream::recover). A record of which no trace is left is not
    /// listed, and may come back as an earlier save had it.
    ///
    /// # Errors
    /// If `damaged` cannot be read or holds no record, or `new` exists or cannot be written.
    pub fn recover(damaged: impl AsRef<Path>, new: impl AsRef<Path>) -> io::Result<Vec<Key>> {
        let (damaged, new) = (damaged.as_ref(), std::path::absolute(new)?);
        let unreadable = |error: io::Error| explain(damaged, error.into());
        let file = File::open(damaged).map_err(unreadable)?;
        let mut found = scan(&file).map_err(unreadable)?;
        if found.is_empty() {
            let old =
                catching(|| open_unchecked(&file)).map_err(|error| explain(damaged, error))?;
            let copied = catching(|| create(&new, |saved| copy_unlabelled(&old, saved)));
            return copied.map(|()| Vec::new()).map_err(|error| explain(&new, error));
        }
        // Every save has a game.
        let game = Key::Game.to_bytes();
        found.entry(game).or_default();
        let fill = |saved: &mut Records<'_>| {
            for (key, (_, place)) in &found {
                let record = match *place {
                    Some((offset, length)) => read(&file, offset, length)?,
                    // An empty record counts as damaged too, so `Stream::open` starts no new game here.
                    None if *key == game => Vec::new(),
                    None => continue,
                };
                saved.insert(&key[..], &label::wrap(key, 0, &record)[..])?;
            }
            Ok(())
        };
        create(&new, fill).map_err(|error| explain(&new, error))?;
        let lost = found.into_iter().filter(|(_, (_, place))| place.is_none());
        Ok(lost.filter_map(|(key, _)| Key::from_bytes(key)).collect())
    }
}

/// A record's latest save, with the offset and length of a sound copy from that save.
type Found = (u64, Option<(u64, usize)>);

fn scan(file: &File) -> io::Result<BTreeMap<[u8; 9], Found>> {
    const BLOCK: usize = 4096;
    let mut found = BTreeMap::<_, Found>::new();
    for start in (0..file.metadata()?.len()).step_by(BLOCK) {
        // A sector that cannot be read costs only the records in it.
        let block = read(file, start, BLOCK + Label::BYTES - 1).unwrap_or_default();
        for (at, bytes) in (start..).zip(block.windows(Label::BYTES)) {
            let Some(Label { key, save, length, sum }) = Label::parse(bytes) else { continue };
            let is_sound = |&offset: &u64| {
                read(file, offset, length as usize)
                    .is_ok_and(|record| xxhash_rust::xxh3::xxh3_64(&record) == sum)
            };
            let newest = found.entry(key).or_default();
            if (save, true) > (newest.0, newest.1.is_some()) {
                let sides = [at + Label::BYTES as u64, at.saturating_sub(length.into())];
                *newest = (save, sides.into_iter().find(is_sound).map(|at| (at, length as usize)));
            }
        }
    }
    Ok(found)
}

/// Reads `length` bytes from `offset`, or fewer at the end of the file.
fn read(mut file: &File, offset: u64, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length.min(1 << 16));
    file.seek(SeekFrom::Start(offset))?;
    file.take(length as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Opens a temporary copy of the file, since redb writes to what it opens.
fn open_unchecked(mut file: &File) -> Result<Database, redb::Error> {
    let mut copy = tempfile::tempfile()?;
    file.rewind()?;
    io::copy(&mut file, &mut copy)?;
    let database = super::builder().create_with_backend(redb::backends::FileBackend::new(copy))?;
    database.begin_read()?.open_table(UNLABELLED)?;
    Ok(database)
}

/// A file of version 1 has only its index to go by. A stream finds which of its records are damaged.
fn copy_unlabelled(old: &Database, saved: &mut Records<'_>) -> Result<(), redb::Error> {
    let old = old.begin_read()?.open_table(UNLABELLED)?;
    super::label_all(&old, saved, 0)?;
    if saved.get(&Key::Game.to_bytes()[..])?.is_none() {
        return Err(redb::Error::Corrupted("no saved game was found to copy".into()));
    }
    Ok(())
}
