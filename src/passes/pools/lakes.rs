//! Reads the sets that the last round of `pool_record` left, for passes that do not change them.

use super::Pools;
use crate::rules::pools::{HAS_RECORD, NODE_MASK};

impl Pools {
    /// The tile that stands for a tile's lake. One that was never labelled is a lake of its own.
    pub fn lake_of(&self, tile: u32) -> usize {
        match self.forest.parent(self.tile_node(tile)) {
            0 => tile as usize,
            root => (root - self.tile_node(0)) as usize,
        }
    }

    /// The number of the record of a run that has a top.
    pub fn record_of(&self, run: u32) -> Option<usize> {
        let parent = self.forest.parent(run);
        let root = if parent & HAS_RECORD != 0 { parent } else { self.forest.parent(parent) };
        (root & HAS_RECORD != 0).then_some((root & NODE_MASK) as usize)
    }
}
