//! Works out each row's masks, and makes every run and tile a set of its own.

use super::Pools;
use super::rows::{Row, runs};
use crate::Bitmap;
use crate::bitmap::planes::id_at;
use crate::layout::{ACTED, CARRIES, TILE};
use crate::rules::pools::NO_SURFACE;
use crate::rules::{alike, empty};

impl Pools {
    pub fn label(&mut self, bitmap: &Bitmap) {
        let mut listed = std::mem::take(&mut self.listed);
        // A tile without members, and with no lid across its ends, has nothing more to do.
        listed.retain(|&(x, top)| {
            let node = self.tile_node(self.tile_at(x, top));
            self.forest.set_parent(node, node);
            let members = self.rows_from(top).fold(0, |any, y| any | self.label_row(bitmap, x, y));
            let floats = |y| self.floating(&bitmap.rules, &bitmap.planes.ids(x, y)) != 0;
            members != 0 || floats(top) || floats(top + TILE as i32 - 1)
        });
        self.listed = listed;
    }

    /// Returns the members.
    fn label_row(&mut self, bitmap: &Bitmap, x: i32, y: i32) -> u32 {
        let (rules, planes, at) = (&bitmap.rules, &bitmap.planes, self.row_index(x, y));
        let here = planes.ids(x, y);
        let idle = !empty(&here) & !planes.plane(x, y, ACTED);
        let still = if idle == 0 { 0 } else { idle & rules.is.tracked.of(&here) };
        if still == 0 {
            self.rows[at] = bytemuck::Zeroable::zeroed();
            return 0;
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
        let lidded = if laden == 0 { 0 } else { self.liftable(bitmap, x, y, here, laden) };
        let free = lidded | (tops & empty(&back) & self.layout.inside(x, back_y));
        let links = members & covered & !planes.plane(x, back_y, ACTED);
        let (bed, ends) = (members & !on_own, [id_at(&here, 0), id_at(&here, 31)]);
        self.rows[at] = Row { members, starts, links, tops, free, lidded, bed, ends };
        let surface = free | (tops & planes.plane(x, y, CARRIES));
        for (start, cells) in runs(starts) {
            let node = self.node(x + start, y);
            self.forest
                .set_parent(node, if cells & surface != 0 { node } else { node | NO_SURFACE });
        }
        members
    }
}
