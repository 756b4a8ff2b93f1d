//! What can go wrong between a world and its store.

use super::Key;
use crate::Result;
use std::io;

/// Any error of the game's.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Why a window could not move, or a game be opened or saved. The running world and the saved game are
/// both still whole.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StreamError {
    /// The store failed to read a record.
    #[error("{key} cannot be read: {cause}")]
    #[non_exhaustive]
    Read {
        /// The record.
        key: Key,
        /// What the store said.
        cause: io::Error,
    },
    /// The store failed to write. What it did not take is kept in memory, and offered again.
    #[error("{key} cannot be written: {cause}")]
    #[non_exhaustive]
    Write {
        /// The record, or the first of several.
        key: Key,
        /// What the store said.
        cause: io::Error,
    },
    /// A record is damaged, or is from a later release, or holds a material that the world lacks.
    /// [`Stream::discard`](super::Stream::discard) gives it up, and
    /// [`Stream::recover`](super::Stream::recover) does without a damaged [`Key::Game`].
    #[error("{key} cannot be opened: {cause}")]
    #[non_exhaustive]
    Unusable {
        /// The record.
        key: Key,
        /// What is wrong with it.
        cause: String,
    },
    /// The generator returned an error, or panicked.
    #[error("{key} cannot be generated: {cause}")]
    #[non_exhaustive]
    Generate {
        /// The region.
        key: Key,
        /// What the generator said.
        cause: BoxError,
    },
    /// The world is not the one that the stream left, so it no longer fits the store.
    #[error(
        "the world has been restored, replaced or moved without its stream; open the store again"
    )]
    Astray,
    /// The stream's thread could not start, or has ended in a panic.
    #[error("the thread that keeps the store is not running")]
    Stopped,
    /// The world refused a call.
    #[error(transparent)]
    World(#[from] crate::Error),
}

impl StreamError {
    /// The record at fault, if one is.
    pub fn key(&self) -> Option<Key> {
        match *self {
            Self::Read { key, .. } | Self::Write { key, .. } => Some(key),
            Self::Unusable { key, .. } | Self::Generate { key, .. } => Some(key),
            _ => None,
        }
    }
}

/// Runs code that is not ours, and makes an error of its panic.
pub fn catching<T, E: From<io::Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(io::Error::other(format!("it panicked: {}", text.unwrap_or("no message"))).into())
    })
}
