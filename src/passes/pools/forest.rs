//! The union-find behind pools.
//!
//! A node is a run of cells within a tile's row, at the index of its first cell, or else a tile. It
//! holds its parent's key, and the least key becomes the root whatever the order of joins. The
//! shader arranges its trees otherwise, but finds the same sets with the same least keys.

use crate::rules::pools::{HAS_RECORD, NODE_MASK};

#[derive(Default)]
pub struct Forest(Vec<u32>);

impl Forest {
    pub fn new(nodes: u32) -> Self {
        Self(vec![0; nodes as usize])
    }

    pub fn parent(&self, key: u32) -> u32 {
        self.0[(key & NODE_MASK) as usize]
    }

    pub fn set_parent(&mut self, key: u32, parent: u32) {
        self.0[(key & NODE_MASK) as usize] = parent;
    }

    /// The key of a node's root.
    pub fn find(&mut self, mut key: u32) -> u32 {
        loop {
            let parent = self.parent(key);
            if parent & HAS_RECORD != 0 {
                return key & NODE_MASK;
            }
            if (parent ^ key) & NODE_MASK == 0 {
                return parent;
            }
            let grandparent = self.parent(parent);
            if grandparent & HAS_RECORD == 0 {
                self.set_parent(key, grandparent);
            }
            key = parent;
        }
    }

    pub fn join(&mut self, first: u32, second: u32) {
        let (a, b) = (self.find(first), self.find(second));
        self.set_parent(a.max(b), a.min(b));
    }
}
