//! What has happened to each body since the game last heard. No later tick depends on it.

use super::Bodies;
use super::constants::Owner;
use crate::base::fixed::scale_down;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

#[derive(Default)]
pub struct Tallies {
    pub damaged: bool,
    /// The last three sums of a load.
    pub jolt: [AtomicI64; 3],
}

impl Clone for Tallies {
    /// A copy of a world starts with none, as an upload does.
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Bodies {
    /// Gives the `owner` of a cell the momentum of this weight at this velocity.
    pub fn jolt(&self, owner: Owner, at: [i32; 2], weight: i32, velocity: [i32; 2]) {
        let [x, y] = velocity.map(|speed| scale_down(weight * speed, 10));
        let sums = &self.tallies[owner.number() as usize].jolt;
        let spin = i64::from(at[0] * y) - i64::from(at[1] * x);
        for (sum, term) in sums.iter().zip([x.into(), y.into(), spin]) {
            sum.fetch_add(term, Relaxed);
        }
    }
}
