//! The store on disk: one redb file.

use super::error::catching;
use super::{Key, Store};
use redb::{Database, ReadableDatabase, ReadableTable, TableDefinition, WriteTransaction};
use std::collections::HashMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

const SAVED: TableDefinition<&[u8], &[u8]> = TableDefinition::new("grainfall saved");
const DRAFT: TableDefinition<&[u8], &[u8]> = TableDefinition::new("grainfall draft");
/// How often a draft has been begun.
const DRAFTS: TableDefinition<(), u64> = TableDefinition::new("grainfall drafts");

/// redb's default is a gigabyte. A record is seldom read twice.
const CACHE_BYTES: usize = 1 << 22;

/// A store in one file, which is a [redb](https://www.redb.org) database. Only one can have it open.
#[derive(Debug)]
pub struct DiskStore {
    path: PathBuf,
    /// After a failure redb must be opened again.
    database: Option<Database>,
    /// The number of the draft that this began.
    draft: Option<u64>,
}

impl DiskStore {
    /// Opens the file, or makes it if there is none. Its folder must be there.
    ///
    /// # Errors
    /// With the file's name and the cause. The kind is [`ErrorKind::ResourceBusy`] if it is open
    /// already, in this process or another.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let mut store = Self { path: std::path::absolute(path)?, database: None, draft: None };
        if !store.path.exists() {
            create(&store.path).map_err(|error| store.explain(error))?;
        }
        store.with(|_| Ok(()))?;
        Ok(store)
    }

    /// redb trusts the pages that it reads, and may panic on one that is damaged.
    fn with<T>(&mut self, work: impl FnOnce(&Database) -> Result<T, redb::Error>) -> io::Result<T> {
        let outcome = catching(|| {
            let database = self.database.take().map_or_else(|| self.reopen(), Ok)?;
            let outcome = work(&database)?;
            self.database = Some(database);
            Ok(outcome)
        });
        outcome.map_err(|error| self.explain(error))
    }

    fn reopen(&self) -> Result<Database, redb::Error> {
        let database = Database::builder().set_cache_size(CACHE_BYTES).open(&self.path)?;
        let drafts = database.begin_read()?.open_table(DRAFTS)?.get(())?.map(|count| count.value());
        if self.draft.is_some() && self.draft != drafts {
            return Err(
                io::Error::other("another program has played it since it last failed").into()
            );
        }
        Ok(database)
    }

    fn explain(&self, error: redb::Error) -> io::Error {
        let (kind, cause) = match error {
            redb::Error::DatabaseAlreadyOpen => {
                (ErrorKind::ResourceBusy, "it is open already, in this process or another".into())
            }
            redb::Error::TableDoesNotExist(_) => {
                (ErrorKind::InvalidData, "it is not a grainfall store".into())
            }
            redb::Error::Io(error) => (error.kind(), error.to_string()),
            other => (ErrorKind::InvalidData, other.to_string()),
        };
        io::Error::new(kind, format!("{}: {cause}", self.path.display()))
    }
}

/// Under another name at first, so that a file which is there is always a whole one.
fn create(path: &Path) -> Result<(), redb::Error> {
    let new = tempfile::Builder::new()
        .make_in(path.parent().unwrap_or(path), |path| std::fs::File::create_new(path))?;
    let new = new.into_temp_path();
    change(&Database::create(&new)?, |change| {
        change.open_table(SAVED)?;
        change.open_table(DRAFTS)?;
        Ok(())
    })?;
    match new.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => {
            Err(failure.error.into())
        }
        _ => Ok(()),
    }
}

fn change<T>(
    database: &Database,
    work: impl FnOnce(&WriteTransaction) -> Result<T, redb::Error>,
) -> Result<T, redb::Error> {
    let mut change = database.begin_write()?;
    // Otherwise the first open after a kill reads the whole file.
    change.set_quick_repair(true);
    let outcome = work(&change)?;
    change.open_table(DRAFT)?;
    change.commit()?;
    Ok(outcome)
}

impl Store for DiskStore {
    fn read(&mut self, key: Key) -> io::Result<Option<Vec<u8>>> {
        self.with(|database| {
            let now = database.begin_read()?;
            for table in [DRAFT, SAVED] {
                if let Some(record) = now.open_table(table)?.get(&key.to_bytes()[..])? {
                    return Ok(Some(record.value().into()));
                }
            }
            Ok(None)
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
                Ok(())
            })
        })
    }

    fn commit(&mut self) -> io::Result<()> {
        self.with(|database| {
            change(database, |change| {
                let (draft, mut saved) = (change.open_table(DRAFT)?, change.open_table(SAVED)?);
                for entry in draft.iter()? {
                    let (key, record) = entry?;
                    saved.insert(key.value(), record.value())?;
                }
                change.delete_table(draft)?;
                Ok(())
            })
        })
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

impl Drop for DiskStore {
    fn drop(&mut self) {
        // Closing writes too. If it fails, the next open repairs the file as after a kill.
        _ = catching(|| {
            self.database = None;
            io::Result::Ok(())
        });
    }
}
