//! The store on disk: one redb file.

mod checked;
mod label;
mod recovery;

use super::error::catching;
use super::{Key, Store};
use crate::Result;
use crate::files::Draft;
use checked::CheckedFile;
use redb::{
    CompactionMode, Database, ReadableDatabase, ReadableTable, TableDefinition, WriteTransaction,
};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

type Definition = TableDefinition<'static, &'static [u8], &'static [u8]>;
type Records<'a> = redb::Table<'a, &'static [u8], &'static [u8]>;

/// Each record lies between two [labels](label).
const SAVED: Definition = TableDefinition::new("grainfall saved 2");
/// The saved records in a file of version 1.
const UNLABELLED: Definition = TableDefinition::new("grainfall saved");
const DRAFT: Definition = TableDefinition::new("grainfall draft");
/// How often a draft has been begun.
const DRAFTS: TableDefinition<(), u64> = TableDefinition::new("grainfall drafts");
/// The bytes written since the file was compacted, if it ever was.
const WRITTEN: TableDefinition<(), u64> = TableDefinition::new("grainfall written");

/// A store in one file, which is a [redb](https://www.redb.org) database. Only one can have it open.
///
/// Dropping it forgets the draft, and compacts the file unless that is large and little changed.
#[derive(Debug)]
pub struct DiskStore {
    path: PathBuf,
    /// The open database. It is `None` after a failure, since redb must then be opened again.
    database: Option<Database>,
    /// The number of the draft that this store began.
    draft: Option<u64>,
    /// How many saves this store has tried.
    saves: u32,
}

impl DiskStore {
    /// Opens the file, or makes it if there is none. Its folder must be there. This reads and checks all of
    /// it, so call it while loading.
    ///
    /// # Errors
    /// With the file's name and the cause. The kind is [`ErrorKind::ResourceBusy`] if it is open
    /// already, in this process or another. It is [`ErrorKind::InvalidData`] if the file is no store, or
    /// is damaged and needs to be [recovered](Self::recover).
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = std::path::absolute(path)?;
        if !path.exists() {
            let made = create(&path, |_| Ok(())).map_err(|error| explain(&path, error));
            // Another process may have been quicker.
            made.or_else(|error| if path.exists() { Ok(()) } else { Err(error) })?;
        }
        let mut store = Self { path, database: None, draft: None, saves: 0 };
        store.with(|database| upgrade(database))?;
        store.roll_back()?;
        Ok(store)
    }

    fn with<T>(
        &mut self,
        work: impl FnOnce(&mut Database) -> Result<T, redb::Error>,
    ) -> io::Result<T> {
        let outcome = catching(|| {
            let mut database = self.database.take().map_or_else(|| self.reopen(), Ok)?;
            let outcome = work(&mut database)?;
            self.database = Some(database);
            Ok(outcome)
        });
        outcome.map_err(|error| explain(&self.path, error))
    }

    fn reopen(&self) -> Result<Database, redb::Error> {
        let file = File::options().read(true).write(true).open(&self.path)?;
        // redb would make a new database of it.
        if file.metadata()?.len() == 0 {
            return Err(redb::Error::Corrupted("it is empty".into()));
        }
        let database = builder()
            .set_check_integrity_on_open(true)
            .create_with_backend(CheckedFile::new(file))?;
        let drafts = database.begin_read()?.open_table(DRAFTS)?.get(())?.map(|count| count.value());
        if self.draft.is_some() && self.draft != drafts {
            return Err(
                io::Error::other("another program has opened it since it last failed").into()
            );
        }
        Ok(database)
    }
}

fn builder() -> redb::Builder {
    let mut builder = Database::builder();
    // redb's default is a gigabyte. A record is seldom read twice.
    builder.set_cache_size(1 << 22);
    builder
}

fn explain(path: &Path, error: redb::Error) -> io::Error {
    let damaged = |why| (ErrorKind::InvalidData, format!("it is damaged, or is no store: {why}"));
    let (kind, cause) = match error {
        redb::Error::DatabaseAlreadyOpen => {
            (ErrorKind::ResourceBusy, "it is open already, in this process or another".into())
        }
        redb::Error::TableDoesNotExist(_) => {
            (ErrorKind::InvalidData, "it is not a grainfall store, or is a newer release's".into())
        }
        redb::Error::Io(error) => match error.kind() {
            ErrorKind::InvalidData | ErrorKind::UnexpectedEof => damaged(error.to_string()),
            kind => (kind, error.to_string()),
        },
        redb::Error::Corrupted(why) => damaged(why),
        other => (ErrorKind::InvalidData, other.to_string()),
    };
    io::Error::new(kind, format!("{}: {cause}", path.display()))
}

/// Makes a store's file under another name and then moves it into place, so that no half-made file is ever seen.
fn create(
    path: &Path,
    fill: impl FnOnce(&mut Records<'_>) -> Result<(), redb::Error>,
) -> Result<(), redb::Error> {
    let new = Draft::new(path)?;
    // On some systems redb's own lock conflicts with the draft's.
    _ = new.file.unlock();
    let database = builder().create_with_backend(CheckedFile::new(new.file.try_clone()?))?;
    change(&database, |change| {
        change.open_table(DRAFTS)?;
        fill(&mut change.open_table(SAVED)?)
    })?;
    database.close()?;
    Ok(new.finish(false)?)
}

fn upgrade(database: &Database) -> Result<(), redb::Error> {
    if database.begin_read()?.open_table(UNLABELLED).is_ok() {
        change(database, |change| save(change, UNLABELLED, 0))?;
    }
    Ok(database.begin_read()?.open_table(SAVED).map(drop)?)
}

fn change<T>(
    database: &Database,
    work: impl FnOnce(&WriteTransaction) -> Result<T, redb::Error>,
) -> Result<T, redb::Error> {
    let mut change = database.begin_write()?;
    // Otherwise redb takes damage for a commit that was cut short, and goes back to the one before.
    change.set_two_phase_commit(true);
    let outcome = work(&change)?;
    change.open_table(DRAFT)?;
    change.commit()?;
    Ok(outcome)
}

/// Moves a table's records among the saved ones.
fn save(change: &WriteTransaction, table: Definition, number: u64) -> Result<(), redb::Error> {
    let records = change.open_table(table)?;
    label_all(&records, &mut change.open_table(SAVED)?, number)?;
    Ok(change.delete_table(records).map(drop)?)
}

fn label_all(
    records: &impl ReadableTable<&'static [u8], &'static [u8]>,
    saved: &mut Records<'_>,
    number: u64,
) -> Result<(), redb::Error> {
    for entry in records.iter()? {
        let (key, record) = entry?;
        saved.insert(key.value(), &label::wrap(key.value(), number, record.value())[..])?;
    }
    Ok(())
}

impl Store for DiskStore {
    fn read(&mut self, key: Key) -> io::Result<Option<Vec<u8>>> {
        self.with(|database| {
            let (now, key) = (database.begin_read()?, &key.to_bytes()[..]);
            if let Some(record) = now.open_table(DRAFT)?.get(key)? {
                return Ok(Some(record.value().into()));
            }
            Ok(now.open_table(SAVED)?.get(key)?.map(|saved| label::unwrap(saved.value()).into()))
        })
    }

    fn write(&mut self, records: &HashMap<Key, Vec<u8>>) -> io::Result<()> {
        let mut sorted =
            Vec::from_iter(records.iter().map(|(key, record)| (key.to_bytes(), record)));
        sorted.sort_unstable_by_key(|&(key, _)| key);
        self.with(|database| {
            change(database, |change| {
                let mut draft = change.open_table(DRAFT)?;
                sorted
                    .iter()
                    .try_for_each(|(key, record)| draft.insert(&key[..], &record[..]).map(drop))?;
                let mut written = change.open_table(WRITTEN)?;
                let added = records.values().map(Vec::len).sum::<usize>() as u64;
                let before = written.get(())?.map(|bytes| bytes.value());
                if let Some(bytes) = before {
                    written.insert((), bytes.saturating_add(added))?;
                }
                Ok(())
            })
        })
    }

    fn commit(&mut self) -> io::Result<()> {
        self.saves = self.saves.saturating_add(1);
        let number = self.draft.unwrap_or_default() << 32 | u64::from(self.saves);
        self.with(|database| change(database, |change| save(change, DRAFT, number)))?;
        // One bit, under no checksum, says which of redb's last two commits counts. So both get this save,
        // which is complete even if that fails.
        _ = self.with(|database| change(database, |_| Ok(())));
        Ok(())
    }

    fn roll_back(&mut self) -> io::Result<()> {
        self.draft = None;
        let begin = |change: &WriteTransaction| {
            change.delete_table(DRAFT)?;
            let mut drafts = change.open_table(DRAFTS)?;
            let number = drafts.get(())?.map_or(0, |count| count.value().wrapping_add(1));
            drafts.insert((), number)?;
            Ok(number)
        };
        self.draft = Some(self.with(|database| change(database, begin))?);
        Ok(())
    }
}

/// Compacting reads the whole file several times, so in a large one it waits until that is worth it.
fn close(mut database: Database, path: &Path) -> Result<(), redb::Error> {
    const SMALL_BYTES: u64 = 64 << 20;
    let excess = path.metadata()?.len().saturating_sub(SMALL_BYTES);
    let is_due = change(&database, |change| {
        change.delete_table(DRAFT)?;
        let mut written = change.open_table(WRITTEN)?;
        let is_due = written.get(())?.is_none_or(|bytes| bytes.value() >= excess / 16);
        if is_due {
            written.insert((), 0)?;
        }
        Ok(is_due)
    })?;
    if is_due {
        database.compact(CompactionMode::Maximum)?;
    }
    Ok(())
}

impl Drop for DiskStore {
    fn drop(&mut self) {
        // If this fails, the file is left as by a kill.
        _ = self.database.take().map(|database| catching(|| close(database, &self.path)));
    }
}
