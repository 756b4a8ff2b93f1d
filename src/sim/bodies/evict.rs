//! Readies the flyers that a body has run into to be shoved. A cell that one of them shows is about to
//! be launched afresh, so its record keeps only what it covered.

use crate::sim::flight::constants::{SHOVED, SHOWN, SPENT};
use crate::sim::flight::flyers::{Flight, sift};
use crate::sim::flight::throw::TileThrows;

impl Flight {
    /// `struck` is in row-major order.
    pub(super) fn evict(&mut self, struck: &[TileThrows]) {
        for (row, tiles) in TileThrows::rows(struck) {
            let band = &mut self.bands[row];
            sift(band, row, TileThrows::reached(tiles, band), |flyer| {
                let throw = TileThrows::find(tiles, flyer.place());
                if !flyer.is_held() {
                    flyer.set(SPENT, flyer.is(SPENT | SHOWN));
                    flyer.set(SHOWN, false);
                    flyer.set(SHOVED, true);
                    flyer.velocity = throw.velocity();
                }
            });
        }
    }
}
