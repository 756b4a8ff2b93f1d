//! Lids: lighter materials that float on a pool's column, and that it lifts as it rises.
//!
//! Only lighter materials are lifted, so no two pools can lift each other for ever.

use super::Pools;
use super::constants::MAX_LID;
use crate::layout::ACTED;
use crate::rules::Rules;
use crate::rules::traits::alike;
use crate::storage::Storage;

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
        storage: &Storage,
        x: i32,
        mut y: i32,
        here: [u32; 8],
        tops: u32,
    ) -> u32 {
        let (rules, planes) = (&storage.rules, &storage.planes);
        let (mut lid, mut last) = (tops, here);
        let own = rules.traits(&last, u32::MAX).rank;
        // All columns are followed back from their tops at once, a row at a time, and each is in one
        // state: in `lid` while its cells float; in `gap` while it crosses the air beyond them; in
        // `found` once that was enough; or else in none. Each tracked layer that it enters adds one to
        // the air that it is owed, and each cell of air takes one off. That count is in unary:
        // `owed[n]` has the columns that are owed more than `n`. A fourth layer ends the search.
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
}
