//! Joins each deep tile to what lies behind it and on its left.

use super::Pools;
use crate::layout::TILE;

impl Pools {
    pub fn join_deep(&mut self) {
        for (x, top) in self.deep.clone() {
            // This equals `link_row` on the tile's first row, without the cost of reading that row.
            let y = if self.rising { top + TILE as i32 - 1 } else { top };
            self.link([(x, y), (x, self.behind(y))]);
            if x > 0 && self.tile(x - 1, y).plain == self.tile(x, y).plain {
                self.link([(x, y), (x - 1, y)]);
            }
        }
    }
}
