//! Applies throws to the cells that are already in flight.

use super::constants::{SHOWN, SPENT, THROWN_UNREST};
use super::flyers::Flight;
use super::throw::TileThrows;
use crate::rules::FLIES;
use crate::storage::Storage;

impl Flight {
    /// `struck` is in row-major order.
    pub(crate) fn kick(&mut self, storage: &Storage, struck: &[TileThrows]) {
        for (row, tiles) in TileThrows::rows(struck) {
            for flyer in &mut self.bands[row] {
                let throw = TileThrows::find(tiles, flyer.place());
                let flies = flyer.is(SHOWN) || storage.rules.entry(flyer.id.into()).is(FLIES);
                if !throw.is_none() && flies && !flyer.is_held() {
                    (flyer.velocity, flyer.waited) = (throw.velocity(), 0);
                    flyer.unrest = flyer.unrest.max(THROWN_UNREST as u8);
                    flyer.set(SPENT, false);
                }
            }
        }
    }
}
