//! The table of every object that C holds a handle to.
//!
//! A handle is the generation in which its object was made. That counts up for the whole process, so a stale handle
//! never names a later object, and 0 names none.

use super::error::{Failure, Result};
use crate::api::status::Status;
use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

struct Table {
    generation: u64,
    /// Each is a `Mutex`, so that a long call on one object holds up no other.
    objects: BTreeMap<u64, Arc<dyn Any + Send + Sync>>,
}

fn table() -> MutexGuard<'static, Table> {
    static TABLE: Mutex<Table> = Mutex::new(Table { generation: 0, objects: BTreeMap::new() });
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub trait Handle: Copy {
    type Object: Send + 'static;
    const NOUN: &str;

    fn generation(self) -> u64;

    fn with<T>(self, body: impl FnOnce(&mut Self::Object) -> Result<T>) -> Result<T> {
        let object = find(self)?;
        let mut locked = object.lock().map_err(|_| {
            let message = format!("the {} has met a bug, and can only be destroyed", Self::NOUN);
            Failure(Status::Internal, message)
        })?;
        body(&mut locked)
    }

    /// A call that another thread is making keeps the object until it returns.
    fn destroy(self) -> Result<()> {
        // Holding this, the object is dropped after the table is unlocked.
        let _object = find(self)?;
        let removed = table().objects.remove(&self.generation());
        removed.map(drop).ok_or_else(|| stale(Self::NOUN))
    }
}

/// Returns the generation for a handle to the object.
pub fn insert<T: Send + 'static>(object: T) -> u64 {
    let mut table = table();
    let generation = table.generation + 1;
    table.generation = generation;
    table.objects.insert(generation, Arc::new(Mutex::new(object)));
    generation
}

fn find<H: Handle>(handle: H) -> Result<Arc<Mutex<H::Object>>> {
    if handle.generation() == 0 {
        return Err(Failure(Status::BadHandle, format!("the handle of a {} is null", H::NOUN)));
    }
    let object = table().objects.get(&handle.generation()).cloned();
    object.and_then(|object| object.downcast().ok()).ok_or_else(|| stale(H::NOUN))
}

pub fn stale(noun: &str) -> Failure {
    Failure(Status::BadHandle, format!("the handle names no {noun}; it may have been destroyed"))
}
