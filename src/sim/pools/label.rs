//! Works out each row's masks, and makes every run a set of its own.

use super::Pools;
use super::constants::NO_SURFACE;
use super::rows::{Row, Tile, runs};
use crate::layout::{ACTED, CARRIES, TILE};
use crate::rules::traits::{alike, empty};
use crate::storage::Storage;
use crate::storage::planes::id_at;

impl Pools {
    pub fn label(&mut self, storage: &Storage) {
        let mut listed = std::mem::take(&mut self.listed);
        // A tile without members, and with no lid across its ends, has nothing more to do.
        listed.retain(|&(x, top)| {
            let tile = self.tile(x, top);
            // Only a top's labels depend on more than the rows next to it, through its lid.
            if !(tile.still && tile.top_rows == 0 && tile.rising == Some(self.rising)) {
                self.label_tile(storage, x, top);
            }
            if self.tile(x, top).rising.is_some() {
                self.rows_from(top).for_each(|y| self.add_runs(storage, x, y));
            }
            let floats = |y| self.floating(&storage.rules, &storage.planes.ids(x, y)) != 0;
            self.tile(x, top).rising.is_some() || floats(top) || floats(top + TILE as i32 - 1)
        });
        self.listed = listed;
    }

    fn label_tile(&mut self, storage: &Storage, x: i32, top: i32) {
        let (mut members, mut top_rows, mut plain_rows) = (0, 0, 0);
        let was_empty = self.tile(x, top).rising.is_none();
        for y in self.rows_from(top) {
            let ids = storage.planes.ids(x, y);
            if was_empty && (empty(&ids) == u32::MAX || storage.rules.is.tracked.of(&ids) == 0) {
                continue;
            }
            let (row, at) = (self.label_row(storage, x, y), self.row_index(x, y));
            self.rows[at] = row;
            members |= row.members;
            top_rows |= u32::from(row.tops != 0) << (y - top);
            plain_rows += u32::from(row.is_plain());
        }
        let plain = (plain_rows == TILE).then(|| self.row(x, top).ends[0]);
        let (number, rising) = (self.tile_at(x, top), (members != 0).then_some(self.rising));
        self.tiles[number as usize] = Tile { top_rows, plain, rising, ..Tile::default() };
    }

    fn add_runs(&mut self, storage: &Storage, x: i32, y: i32) {
        let at = self.row_index(x, y);
        self.rows[at].first_run = self.runs.count();
        let Row { starts, tops, free, .. } = self.rows[at];
        let surface =
            if tops == 0 { 0 } else { free | (tops & storage.planes.plane(x, y, CARRIES)) };
        for (start, cells) in runs(starts) {
            self.runs
                .add(self.key(x + start, y) | if cells & surface != 0 { 0 } else { NO_SURFACE });
        }
    }

    #[inline]
    fn label_row(&self, storage: &Storage, x: i32, y: i32) -> Row {
        let (rules, planes) = (&storage.rules, &storage.planes);
        let here = planes.ids(x, y);
        let idle = !empty(&here) & !planes.plane(x, y, ACTED);
        let still = if idle == 0 { 0 } else { idle & rules.is.tracked.of(&here) };
        if still == 0 {
            return bytemuck::Zeroable::zeroed();
        }
        let (back_y, ahead_y) = (self.behind(y), self.ahead(y));
        let ahead = planes.ids(x, ahead_y);
        let (mut members, on_own) = (still & self.this_way(rules, &here), alike(&here, &ahead));
        if members & !on_own != 0 {
            let here_is = rules.traits(&here, self.layout.inside(x, y));
            let ahead_is = rules.traits(&ahead, self.layout.inside(x, ahead_y));
            let (upper, lower) =
                if self.rising { (&ahead_is, &here_is) } else { (&here_is, &ahead_is) };
            members &= !(ahead_is.air | rules.unstable(upper, lower));
        }
        let back = planes.ids(x, back_y);
        let covered = alike(&here, &back);
        let starts = members & !(members << 1 & alike(&here, &here.map(|plane| plane << 1)));
        let tops = members & !covered;
        let laden = if tops == 0 { 0 } else { tops & self.floating(rules, &back) };
        let lidded = if laden == 0 { 0 } else { self.liftable(storage, x, y, here, laden) };
        let free = lidded | (tops & empty(&back) & self.layout.inside(x, back_y));
        let links = members & covered & !planes.plane(x, back_y, ACTED);
        let (bed, ends) = (members & !on_own, [id_at(&here, 0) as u8, id_at(&here, 31) as u8]);
        Row { members, starts, links, tops, free, lidded, bed, ends, first_run: 0 }
    }
}
