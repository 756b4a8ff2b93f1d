//! Joins pools at their stairs, in the lakes that are in flood.

use super::Pools;

impl Pools {
    pub fn join_floods(&mut self) {
        for stair @ [(x, y), _] in std::mem::take(&mut self.stairs) {
            let lake = self.find_lake(x, y);
            if self.flooded.contains(&lake) {
                self.join_runs(stair);
            }
        }
    }
}
