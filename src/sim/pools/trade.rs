//! What a top gives or takes.
//!
//! Columns above the mean bid to give, and the others to take. The side with the lesser total moves
//! its whole bids; the other side's are scaled down, rounded at random, and summed. That sum falls a
//! little short, and one large bidder on the lesser side, the owner, moves that much less. In the
//! rare round when it cannot, nothing moves. So what is given equals what is taken, using only sums
//! and maxima, which no order of threads can change.

use super::constants::{LEAST_RISE, MAX_TOTAL, SHARE_MARGIN};
use super::records::{GIVE, Record, TAKE};
use super::tops::Top;
use crate::CellPos;
use crate::engine::params::Params;
use crate::layout::FULL;
use crate::rules::random;

impl Record {
    /// The side that moves its whole bids, if the pool moves at all.
    pub fn whole_side(&self) -> Option<usize> {
        let moves =
            self.uneven && self.total.iter().all(|total| (1..=MAX_TOTAL.into()).contains(total));
        moves.then_some(if self.total[GIVE] <= self.total[TAKE] { GIVE } else { TAKE })
    }

    /// An amount that the owner's bid is known to reach.
    pub fn slack(&self, whole_side: usize) -> u32 {
        1 << (self.owner[whole_side] >> 28)
    }

    /// Once the scaled bids are summed: the mass that a top gives or takes.
    pub fn moved(&self, top: &Top, params: Params, origin: CellPos) -> u32 {
        let Some(whole_side) = self.whole_side() else { return 0 };
        let shortfall = (self.total[whole_side] as u32).checked_sub(self.shared);
        match shortfall.filter(|&short| short <= self.slack(whole_side)) {
            None => 0,
            Some(_) if top.side != whole_side => self.scaled(top, params, origin),
            Some(shortfall) if self.owner[whole_side] == top.owner_key() => top.bid - shortfall,
            Some(_) => top.bid,
        }
    }

    pub fn scaled(&self, top: &Top, params: Params, origin: CellPos) -> u32 {
        let (whole_side, greater) = (1 - top.side, self.total[top.side]);
        let aim =
            self.total[whole_side] - u64::from((self.slack(whole_side) / 2).min(SHARE_MARGIN));
        let at = origin.plus(top.at.x, top.at.y);
        let dither = u64::from(random::hash(params.shuffle ^ random::LEVEL, at)) % greater;
        ((u64::from(top.bid) * aim + dither) / greater) as u32
    }
}

/// The most that a column `gap` below the mean takes in a round: the square of its share of the
/// `deepest` gap, in 64ths. If all rose alike, a flood would fill in behind its front and stand as a wall.
pub fn rise(gap: u32, deepest: u32) -> u32 {
    const { assert!(64 * 64 == FULL) };
    gap.div_ceil(deepest.div_ceil(64)).pow(2).max(LEAST_RISE)
}
