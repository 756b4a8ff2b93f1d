//! Gives each pool with a surface an empty record, and points each run with a top at its root.

use super::Pools;
use super::records::Record;
use super::rows::runs;
use crate::rules::pools::{HAS_RECORD, RECORDS_PER_TILE};

impl Pools {
    pub fn record(&mut self) {
        self.records.clear();
        for (x, top) in self.listed.clone() {
            let tile = self.tile_node(self.tile_at(x, top));
            let lake = self.forest.find(tile);
            self.forest.set_parent(tile, lake);
            let most = self.records.len() + RECORDS_PER_TILE as usize;
            for y in self.rows_from(top) {
                let row = self.row(x, y);
                for (start, _) in runs(row.starts).filter(|(_, cells)| cells & row.tops != 0) {
                    let node = self.node(x + start, y);
                    let root = self.forest.find(node);
                    if root != node {
                        self.forest.set_parent(node, root);
                    } else if self.records.len() < most {
                        self.forest.set_parent(node, HAS_RECORD | self.records.len() as u32);
                        self.records.push(Record::default());
                    }
                }
            }
        }
    }
}
