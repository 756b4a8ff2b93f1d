//! What a store must do, and the one in memory.

use crate::CellPos;
use crate::engine::gpu::guard::lock;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::{fmt, io};

/// Names a record in a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Key {
    /// The window, the tick and the game's notes.
    Game,
    /// The 64×64 cells with this top left cell.
    Region(CellPos),
    /// The bodies and the flying cells that are parked in the 1024×1024 cells with this top left cell.
    Parked(CellPos),
    /// A copy of the seed, from which a game whose own record is damaged goes on.
    Seed,
}

impl Key {
    /// Different for each key, and the same in every release.
    pub fn to_bytes(self) -> [u8; 9] {
        let (kind, CellPos { x, y }) = match self {
            Self::Game => (0, CellPos::default()),
            Self::Region(corner) => (1, corner),
            Self::Parked(corner) => (2, corner),
            Self::Seed => (3, CellPos::default()),
        };
        let ([a, b, c, d], [e, f, g, h]) = (x.to_be_bytes(), y.to_be_bytes());
        [kind, a, b, c, d, e, f, g, h]
    }

    pub(super) fn from_bytes([kind, a, b, c, d, e, f, g, h]: [u8; 9]) -> Option<Self> {
        let corner =
            CellPos::new(i32::from_be_bytes([a, b, c, d]), i32::from_be_bytes([e, f, g, h]));
        [Self::Game, Self::Region(corner), Self::Parked(corner), Self::Seed]
            .get(usize::from(kind))
            .copied()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Game => write!(f, "the saved game"),
            Self::Region(CellPos { x, y }) => write!(f, "the region at ({x}, {y})"),
            Self::Parked(CellPos { x, y }) => write!(f, "what is parked in the area at ({x}, {y})"),
            Self::Seed => write!(f, "the copy of the seed"),
        }
    }
}

/// Where an endless world keeps what is outside its window. It holds the records of the last save, and
/// over them a *draft* of what has been written since. Only the stream's thread calls it, once that runs.
pub trait Store: Send + 'static {
    /// The draft's record, or else the saved one.
    ///
    /// # Errors
    /// If it cannot be read. One that was never written is `None`.
    fn read(&mut self, key: Key) -> io::Result<Option<Vec<u8>>>;

    /// Puts records in the draft, in place of any that it has.
    ///
    /// # Errors
    /// If it cannot. It is then given them all again, and must not have lost any earlier ones.
    fn write(&mut self, records: &HashMap<Key, Vec<u8>>) -> io::Result<()>;

    /// Makes the draft part of the save: all of it, or if the program dies meanwhile, perhaps none.
    ///
    /// # Errors
    /// If it cannot. It must then still have the draft.
    fn commit(&mut self) -> io::Result<()>;

    /// Forgets the draft. A stream starts with this.
    ///
    /// # Errors
    /// If it cannot.
    fn roll_back(&mut self) -> io::Result<()>;
}

/// A store that lasts as long as any clone of it does. It serves one stream at a time, and grows with
/// what is explored.
#[derive(Clone, Default)]
pub struct MemoryStore(Arc<Mutex<Records>>);

#[derive(Default)]
struct Records {
    saved: HashMap<Key, Vec<u8>>,
    draft: HashMap<Key, Vec<u8>>,
}

impl MemoryStore {
    /// An empty store.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Store for MemoryStore {
    fn read(&mut self, key: Key) -> io::Result<Option<Vec<u8>>> {
        let records = lock(&self.0);
        Ok(records.draft.get(&key).or(records.saved.get(&key)).cloned())
    }

    fn write(&mut self, records: &HashMap<Key, Vec<u8>>) -> io::Result<()> {
        lock(&self.0).draft.extend(records.clone());
        Ok(())
    }

    fn commit(&mut self) -> io::Result<()> {
        let Records { saved, draft } = &mut *lock(&self.0);
        saved.extend(std::mem::take(draft));
        Ok(())
    }

    fn roll_back(&mut self) -> io::Result<()> {
        lock(&self.0).draft.clear();
        Ok(())
    }
}

impl fmt::Debug for MemoryStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MemoryStore")
            .field("saved", &lock(&self.0).saved.len())
            .finish_non_exhaustive()
    }
}
