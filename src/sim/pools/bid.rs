//! Sums what each pool's columns would give and take.

use super::Pools;
use super::constants::{DEAD_BAND, MAX_SURFACE};
use super::records::{GIVE, TAKE};
use super::trade::rise;
use crate::layout::FULL;

impl Pools {
    pub fn bid(&mut self) {
        self.tops.retain_mut(|top| {
            let record = &mut self.records[top.record];
            if !(1..=MAX_SURFACE).contains(&record.count) {
                return false;
            }
            let mean = (record.levels / u64::from(record.count)) as u32;
            // A full cell that cannot rise gives only if it is the highest, or holes would open under every sunken
            // rock. Takers aim one step over the mean, so that both sides always have a bidder.
            (top.side, top.bid) =
                if top.level > mean && (top.surface() || top.level >= record.highest) {
                    (GIVE, (top.level - mean).min(top.mass))
                } else if top.level <= mean && top.surface() {
                    let [gap, deepest] =
                        [top.level, record.lowest.unwrap_or(0)].map(|level| mean + 1 - level);
                    let room = if top.free { FULL } else { FULL - top.mass };
                    (TAKE, gap.min(room).min(rise(gap, deepest)))
                } else {
                    return false;
                };
            record.total[top.side] += u64::from(top.bid);
            record.owner[top.side] = record.owner[top.side].max(top.owner_key());
            record.uneven |= top.level.abs_diff(mean) > DEAD_BAND;
            true
        });
    }
}
