//! Sums each pool's surface.

use super::Pools;
use crate::storage::Storage;

impl Pools {
    pub fn measure(&mut self, storage: &Storage) {
        self.find_tops(storage);
        for top in self.tops.iter().filter(|top| top.surface()) {
            let record = &mut self.records[top.record];
            record.count += 1;
            record.levels += u64::from(top.level);
            record.highest = record.highest.max(top.level);
            record.lowest = Some(top.level.min(record.lowest.unwrap_or(u32::MAX)));
        }
    }
}
