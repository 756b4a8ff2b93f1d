//! Points each deep tile straight at its lake, as `record` does the others.

use super::Pools;

impl Pools {
    pub fn file_deep(&mut self) {
        std::mem::take(&mut self.deep).into_iter().for_each(|(x, y)| self.file_under_lake(x, y));
    }

    pub(super) fn file_under_lake(&mut self, x: i32, y: i32) {
        let (tile, lake) = (self.tile_at(x, y), self.find_lake(x, y));
        self.lakes().set_parent(tile, lake);
    }
}
