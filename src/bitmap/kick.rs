//! Gives the cells that are in flight already the throws of their places.

use super::Bitmap;
use super::throw::Struck;
use crate::rules::FLIES;
use crate::rules::flight::{SHOWN, SPENT, THROWN_UNREST};

impl Bitmap {
    /// `struck` is in row-major order.
    pub(crate) fn kick(&mut self, struck: &[Struck]) {
        for (row, tiles) in Struck::rows(struck) {
            for flyer in &mut self.flight.bands[row] {
                let throw = Struck::find(tiles, flyer.place());
                let flies = flyer.is(SHOWN) || self.rules.entry(flyer.id.into()).is(FLIES);
                if !throw.is_none() && flies && !flyer.is_held() {
                    (flyer.velocity, flyer.waited) = (throw.velocity(), 0);
                    flyer.unrest = flyer.unrest.max(THROWN_UNREST as u8);
                    flyer.set(SPENT, false);
                }
            }
        }
    }
}
