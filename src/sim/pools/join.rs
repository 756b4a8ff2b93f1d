//! Joins each run to those behind it and to the one that it continues from the tile on its left, and
//! finds the stairs.

use super::Pools;
use super::stairs::Stair;
use crate::MaterialId;
use crate::layout::{TILE, ones};
use crate::storage::Storage;

impl Pools {
    pub fn join(&mut self, storage: &Storage) {
        for (x, top) in self.listed.clone() {
            self.join_lid(storage, x, top);
            for y in self.rows_from(top) {
                if self.row(x, y).members != 0 {
                    self.link_row(x, y);
                    self.find_stairs(storage, x, y);
                }
            }
        }
    }

    /// Lists the stairs down from a tile's row, and puts their tiles in one lake.
    fn find_stairs(&mut self, storage: &Storage, tile_x: i32, y: i32) {
        let (row, lower_y) = (*self.row(tile_x, y), self.ahead(y));
        if row.bed == 0 || lower_y as u32 >= self.layout.height {
            return;
        }
        // What lies in the next tile is left to `is_stair`.
        let lower = self.row(tile_x, lower_y).members;
        let left = !(row.members << 1) & (lower << 1 | 1);
        let right = !(row.members >> 1) & (lower >> 1 | 1 << 31);
        for (side, brinks) in [(-1, left), (1, right)] {
            for x in ones(row.bed & brinks).map(|bit| tile_x + bit as i32) {
                let stair = [(x, y), (x + side, lower_y)];
                if self.is_stair(storage, stair) {
                    self.join_tiles(stair);
                    self.stairs.push(stair);
                }
            }
        }
    }

    fn is_stair(&self, storage: &Storage, [upper, (x, y)]: Stair) -> bool {
        let own = storage.stored_material(upper);
        let between = storage.stored_material((x, upper.1));
        storage.stored_material((x, y)) == own
            && self.is_member(x, y)
            && (between == MaterialId::AIR || (between == own && !self.is_member(x, upper.1)))
    }

    /// Puts a tile in one lake with the tile behind it if a lid may cross between them, so that
    /// clearing the way above a lid wakes the pool under it.
    fn join_lid(&mut self, storage: &Storage, x: i32, top: i32) {
        let y = if self.rising { top + TILE as i32 - 1 } else { top };
        if self.behind(y) as u32 >= self.layout.height {
            return;
        }
        let [here, back] = [y, self.behind(y)].map(|y| storage.planes.ids(x, y));
        let rules = &storage.rules;
        let bears =
            (rules.is.floats.of(&here) | rules.is.tracked.of(&here)) & self.this_way(rules, &here);
        if bears & self.floating(rules, &back) != 0 {
            self.join_tiles([(x, y), (x, self.behind(y))]);
        }
    }
}
