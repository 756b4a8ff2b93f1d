//! Readies the flyers that a body has run into to be shoved. A cell that one of them shows is about to
//! be launched afresh, so its record keeps only what it covered.

use crate::Bitmap;
use crate::bitmap::flyers::sift;
use crate::bitmap::throw::Struck;
use crate::rules::flight::{SHOVED, SHOWN, SPENT};

impl Bitmap {
    /// `struck` is in row-major order.
    pub(super) fn evict(&mut self, struck: &[Struck]) {
        for (row, tiles) in Struck::rows(struck) {
            sift(&mut self.flight.bands[row], row, |flyer| {
                let throw = Struck::find(tiles, flyer.place());
                if !throw.is_none() && !flyer.is_held() {
                    flyer.set(SPENT, flyer.is(SPENT | SHOWN));
                    flyer.set(SHOWN, false);
                    flyer.set(SHOVED, true);
                    flyer.velocity = throw.velocity();
                }
            });
        }
    }
}
