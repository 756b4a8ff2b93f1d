//! Joins a row's runs to their neighbours.

use super::Pools;
use crate::layout::{TILE, ones};

impl Pools {
    /// Joins each run to those behind it, and to the one that it continues from the tile on its left.
    pub fn link_row(&mut self, x: i32, y: i32) {
        let (row, left) = (*self.row(x, y), x - TILE as i32);
        if x > 0
            && row.members & self.row(left, y).members >> 31 != 0
            && row.ends[0] == self.row(left, y).ends[1]
        {
            self.link([(x, y), (x - 1, y)]);
        }
        for bit in ones(row.links & !(row.links << 1 & !row.starts)) {
            let x = x + bit as i32;
            self.link([(x, y), (x, self.behind(y))]);
        }
    }

    #[inline]
    pub fn link(&mut self, members: [(i32, i32); 2]) {
        self.join_runs(members);
        self.join_tiles(members);
    }

    #[inline]
    pub fn join_runs(&mut self, [a, b]: [(i32, i32); 2]) {
        self.runs.join(self.node_of_member(a), self.node_of_member(b));
    }

    #[inline]
    fn node_of_member(&self, (x, y): (i32, i32)) -> u32 {
        self.tile(x, y).deep.unwrap_or_else(|| self.run_of(x, y))
    }
}
