//! Sums the bids of the side with the greater total, once they are scaled down.

use super::Pools;
use crate::engine::params::Params;
use crate::storage::Storage;

impl Pools {
    pub fn share(&mut self, storage: &Storage, params: Params) {
        for top in &self.tops {
            let record = &mut self.records[top.record];
            match record.whole_side() {
                Some(side) if side != top.side => {
                    record.shared += record.scaled(top, params, storage.grid().origin())
                }
                // The pool stays awake even if this round moves nothing.
                Some(side) if record.owner[side] == top.owner_key() => {
                    storage.flags.stir(top.at.x, top.at.y)
                }
                _ => {}
            }
        }
    }
}
