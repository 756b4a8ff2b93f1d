//! Lids: lighter materials that float on a pool's column, and that it lifts as it rises.
//! The twin of `shaders/pool_lids.wgsl` and `shaders/pool_lift.wgsl`.
//!
//! Only lighter materials are lifted, so no two pools can lift each other for ever.

use super::Pools;
use super::level::put;
use crate::layout::{ACTED, TILE};
use crate::rules::pools::MAX_LID;
use crate::rules::{Rules, alike};
use crate::{Bitmap, CellPos, MaterialId};
use std::cmp::Reverse;
use std::collections::VecDeque;

impl Pools {
    /// The cells of a row that could be part of a lid in this round.
    pub(super) fn floating(&self, rules: &Rules, ids: &[u32; 8]) -> u32 {
        rules.is.floats.of(ids) & self.this_way(rules, ids)
    }

    /// The cells of a row whose materials level in this round, if they are tracked.
    pub(super) fn this_way(&self, rules: &Rules, ids: &[u32; 8]) -> u32 {
        if self.rising { rules.is.rises.of(ids) } else { !rules.is.rises.of(ids) }
    }

    /// Those of a row's `tops`, all with something floating behind them, whose lid is still and has
    /// enough air beyond it: a cell for the column itself, and one for each tracked layer, which may
    /// grow in the same round.
    pub(super) fn liftable(
        &self,
        bitmap: &Bitmap,
        x: i32,
        mut y: i32,
        here: [u32; 8],
        tops: u32,
    ) -> u32 {
        let (rules, planes) = (&bitmap.rules, &bitmap.planes);
        let (mut lid, mut last) = (tops, here);
        let own = rules.traits(&last, u32::MAX).rank;
        // `owed[n]` has the columns that need more than `n` further cells of air.
        let (mut gap, mut owed, mut found) = (0, [0; 3], 0);
        for step in 0..MAX_LID {
            y = self.behind(y);
            let ids = planes.ids(x, y);
            // Most rows only go on with the same layers.
            if step > 0 && gap == 0 && lid & (planes.plane(x, y, ACTED) | !alike(&ids, &last)) == 0
            {
                continue;
            }
            let is = rules.traits(&ids, self.layout.inside(x, y));
            let air = is.air & (lid | gap);
            found |= air & !owed[0];
            gap = air & owed[0];

            let (upper, lower) = if self.rising { (&own, &is.rank) } else { (&is.rank, &own) };
            lid &= self.floating(rules, &ids)
                & rules.heavier(lower, upper)
                & !planes.plane(x, y, ACTED);
            let layer = lid & rules.is.tracked.of(&ids) & !alike(&ids, &last);
            lid &= !(layer & owed[2]);
            owed = [
                layer | (owed[0] & !air) | owed[1],
                (layer & owed[0]) | (owed[1] & !air) | owed[2],
                (layer & owed[1]) | (owed[2] & !air),
            ];
            if lid | gap == 0 {
                break;
            }
            last = ids;
        }
        found
    }

    /// Puts a tile in one lake with the tile behind it if a lid may cross between them, so that
    /// clearing the way above a lid wakes the pool under it.
    pub(super) fn join_lid(&mut self, bitmap: &Bitmap, x: i32, top: i32) {
        let y = if self.rising { top + TILE as i32 - 1 } else { top };
        if self.behind(y) as u32 >= self.layout.height {
            return;
        }
        let [here, back] = [y, self.behind(y)].map(|y| bitmap.planes.ids(x, y));
        let rules = &bitmap.rules;
        let bears =
            (rules.is.floats.of(&here) | rules.is.tracked.of(&here)) & self.this_way(rules, &here);
        if bears & self.floating(rules, &back) != 0 {
            self.join_tiles([(x, y), (x, self.behind(y))]);
        }
    }

    /// Slips each new cell in under its lid, which moves back into the first air.
    pub(super) fn lift(&mut self, bitmap: &mut Bitmap) {
        let mut lifts = std::mem::take(&mut self.lifts);
        lifts.sort_by_key(|(at, _)| (at.x, Reverse(self.node(at.x, at.y))));
        let mut lifts = lifts.into_iter().peekable();
        // The cells that are out of the column, in the order that they go back.
        let mut queue = VecDeque::new();
        while let Some((mut at, spilt)) = lifts.next() {
            queue.push_back(spilt);
            while let Some(cell) = queue.pop_front() {
                at = CellPos::new(at.x, self.behind(at.y));
                let old = bitmap.planes.cell(at);
                queue.extend((old.material != MaterialId::AIR).then_some(old));
                queue.extend(lifts.next_if(|&(top, _)| top == at).map(|(_, spilt)| spilt));
                if old != cell {
                    put(bitmap, at, cell);
                }
            }
        }
    }
}
