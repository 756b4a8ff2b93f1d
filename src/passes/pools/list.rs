//! Lists the tiles of every lake that has an awake one.

use super::Pools;
use super::forest::Forest;
use crate::bitmap::BitGrid;
use crate::layout::{Layout, TILE};
use crate::rules::Params;

impl Pools {
    pub fn list(&mut self, awake: &BitGrid, params: Params) {
        let Layout { width, height, tiles_across, .. } = self.layout;
        let tiles = self.layout.tiles();
        if self.rows.is_empty() {
            self.rows = bytemuck::zeroed_vec((tiles * TILE) as usize);
            self.forest = Forest::new(width * height + 2 * tiles);
        }
        self.rising = params.number & 1 != 0;
        let mut called = vec![false; tiles as usize];
        awake.iter().for_each(|(x, y)| called[self.lake_of(y * tiles_across + x)] = true);
        let corner =
            |tile| ((tile % tiles_across * TILE) as i32, (tile / tiles_across * TILE) as i32);
        self.listed = (0..tiles).filter(|&tile| called[self.lake_of(tile)]).map(corner).collect();
    }
}
