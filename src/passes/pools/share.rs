//! Sums the bids of the side with the greater total, once they are scaled down.

use super::Pools;
use crate::Bitmap;
use crate::rules::Params;

impl Pools {
    pub fn share(&mut self, bitmap: &Bitmap, params: Params) {
        for top in &self.tops {
            let record = &mut self.records[top.record];
            match record.whole_side() {
                Some(side) if side != top.side => {
                    record.shared += record.scaled(top, params, bitmap.grid().origin())
                }
                // It stays awake even if this round comes to nothing.
                Some(side) if record.owner[side] == top.owner_key() => {
                    bitmap.flags.stir(top.at.x, top.at.y)
                }
                _ => {}
            }
        }
    }
}
