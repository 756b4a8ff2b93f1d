//! Lists the tiles of every lake that has an awake one, and sets the deep ones apart.
//!
//! A row is *plain* if it is one run of a pool, with more of that pool behind it and more of its material
//! ahead. A tile of such rows stays so while it sleeps, and those above and below it do. If that holds for
//! the tile on its left too, it is *deep*: its old labels stand, and one node stands for
//! all of it. So a round costs by a lake's shores and surface, and little by its volume.

use super::Pools;
use super::constants::NO_SURFACE;
use super::forest::Forest;
use crate::engine::params::Params;
use crate::layout::{Layout, TILE};
use crate::storage::bits::BitGrid;
use crate::storage::slab::Slab;

impl Pools {
    pub fn list(&mut self, awake: &BitGrid, params: Params) {
        let Layout { tiles_across, tiles_down, .. } = self.layout;
        let tiles = self.layout.tiles();
        if self.rows.is_empty() {
            self.rows = Slab::zeroed((tiles * TILE) as usize);
            self.tiles = vec![Default::default(); tiles as usize];
            self.lakes = [(); 2].map(|()| Forest::new(tiles));
        }
        self.rising = params.number & 1 != 0;
        let mut called = vec![false; tiles as usize];
        awake.iter().for_each(|(x, y)| called[self.lake_of(y * tiles_across + x)] = true);
        self.listed.clear();
        self.deep.clear();
        self.runs.clear();
        for row in 0..tiles_down {
            let (mut left_is_plain, mut woken) = (true, 0);
            for (column, number) in (0..tiles_across).zip(row * tiles_across..) {
                if column % 32 == 0 {
                    let rows = row.saturating_sub(1)..(row + 2).min(tiles_down);
                    woken = rows.fold(0, |any, row| any | awake.window(column, row));
                }
                let (is_called, node) = (called[self.lake_of(number)], self.runs.count());
                let tile = &mut self.tiles[number as usize];
                tile.still = woken >> (column % 32) & 1 == 0;
                let is_plain = tile.still && tile.plain.is_some();
                let deep = std::mem::replace(&mut left_is_plain, is_plain) && is_plain;
                tile.deep = deep.then_some(node);
                if !is_called {
                    continue;
                }
                let (x, y) = ((column * TILE) as i32, (row * TILE) as i32);
                self.lakes().set_parent(number, number);
                if deep {
                    self.runs.add(self.key(x, y) | NO_SURFACE);
                }
                if deep { &mut self.deep } else { &mut self.listed }.push((x, y));
            }
        }
    }
}
