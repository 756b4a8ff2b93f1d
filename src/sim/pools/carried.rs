//! The heat that goes with the mass which a pool moves in a round.
//!
//! The givers' heat is summed, and each taker gets a share by its amount, rounded down. What the rounding leaves goes
//! to one taker, the *heir*, which is among those that end with the most mass. So no heat is made or lost.

use super::tops::Top;
use crate::base::heat::RISE_BIAS;

#[derive(Clone, Copy, Default)]
pub struct Carried {
    /// The content that is given, with [`RISE_BIAS`] added to each step of mass.
    pub given: u64,
    /// What the takers' shares add up to, beyond a whole rise for each step of mass.
    pub shared: u32,
    /// The greatest [`heir_key`].
    pub heir: u32,
}

pub fn heir_key(top: &Top, amount: u32) -> u32 {
    (top.mass + amount).ilog2() << 28 | top.index
}

impl Carried {
    /// For a pool that moves `total`: the biased rise of what is given, and the content that this leaves over.
    fn mean(&self, total: u32) -> (u32, u32) {
        ((self.given / u64::from(total)) as u32, (self.given % u64::from(total)) as u32)
    }

    /// A taker's share of what the mean leaves over.
    pub fn extra(&self, total: u32, amount: u32) -> u32 {
        (u64::from(amount) * u64::from(self.mean(total).1) / u64::from(total)) as u32
    }

    /// The content that a taker gets.
    pub fn taken(&self, total: u32, top: &Top, amount: u32) -> i32 {
        let (rise, over) = self.mean(total);
        let inherited = if self.heir == heir_key(top, amount) { over - self.shared } else { 0 };
        let whole = rise.wrapping_sub(RISE_BIAS).wrapping_mul(amount);
        whole.wrapping_add(self.extra(total, amount) + inherited) as i32
    }
}
