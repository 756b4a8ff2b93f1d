//! A store, with the records that it has yet to be given.

use super::error::catching;
use super::stored::Contents;
use super::{Key, Store, StreamError, stored};
use crate::{Materials, Result};
use std::collections::HashMap;

/// A write may wait for the disk, so records are gathered until there are this many bytes.
const BYTES_PER_WRITE: usize = 1 << 18;

pub struct Records {
    store: Box<dyn Store>,
    unwritten: HashMap<Key, Vec<u8>>,
}

impl Records {
    /// Opens the store as it was at the last save, and drops its draft.
    pub fn open(mut store: Box<dyn Store>) -> Result<Self, StreamError> {
        catching(|| store.roll_back())
            .map_err(|cause| StreamError::Write { key: Key::Game, cause })?;
        Ok(Self { store, unwritten: HashMap::new() })
    }

    pub fn get(
        &mut self,
        key: Key,
        materials: &Materials,
    ) -> Result<Option<Contents>, StreamError> {
        let bytes = match self.unwritten.get(&key) {
            Some(bytes) => Some(bytes.clone()),
            None => catching(|| self.store.read(key))
                .map_err(|cause| StreamError::Read { key, cause })?,
        };
        let contents = bytes
            .filter(|bytes| bytes != NOTHING)
            .map(|bytes| stored::decode(key, &bytes, materials));
        contents.transpose().map_err(|cause| StreamError::Unusable { key, cause })
    }

    pub fn put(&mut self, key: Key, contents: Contents, materials: &Materials) {
        self.unwritten.insert(key, stored::encode(key, contents, materials));
    }

    pub fn remove(&mut self, key: Key) {
        self.unwritten.insert(key, NOTHING.into());
    }

    /// Writes if enough is waiting.
    pub fn keep_up(&mut self) -> Result<(), StreamError> {
        if self.unwritten.values().map(Vec::len).sum::<usize>() < BYTES_PER_WRITE {
            return Ok(());
        }
        self.write()
    }

    fn write(&mut self) -> Result<(), StreamError> {
        if let Some(&key) = self.unwritten.keys().min_by_key(|key| key.to_bytes()) {
            catching(|| self.store.write(&self.unwritten))
                .map_err(|cause| StreamError::Write { key, cause })?;
            self.unwritten.clear();
        }
        Ok(())
    }

    pub fn commit(&mut self) -> Result<(), StreamError> {
        self.write()?;
        catching(|| self.store.commit())
            .map_err(|cause| StreamError::Write { key: Key::Game, cause })
    }
}

/// Stands for no record, so that a store need not remove any. One that was cut to no bytes is damaged.
const NOTHING: &[u8] = b"none";
