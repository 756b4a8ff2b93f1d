//! Sums the heat that each pool's givers give, and in the second phase the takers' shares of it.

use super::Pools;
use super::carried::heir_key;
use super::records::GIVE;
use crate::base::heat::RISE_BIAS;
use crate::engine::params::Params;
use crate::storage::Storage;

impl Pools {
    pub fn carry(&mut self, storage: &Storage, params: Params) {
        for top in &self.tops {
            let record = &mut self.records[top.record];
            let amount = record.moved(top, params, storage.grid().origin());
            let (total, carried) = (record.shared, &mut record.carried);
            match (params.phase, top.side) {
                _ if amount == 0 => {}
                (0, GIVE) => {
                    let content = storage.planes.heat(top.at.x, top.at.y).portion(top.mass, amount);
                    carried.given += u64::from((content as u32).wrapping_add(RISE_BIAS * amount));
                }
                (0, _) => carried.heir = carried.heir.max(heir_key(top, amount)),
                (_, GIVE) => {}
                _ => carried.shared += carried.extra(total, amount),
            }
        }
    }
}
