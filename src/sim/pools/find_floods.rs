//! Finds the lakes that are in flood: those with a stair far below its pool's highest surface.

use super::Pools;
use super::constants::{FLOOD_HEAD, NO_SURFACE};

impl Pools {
    pub fn find_floods(&mut self) {
        self.flooded.clear();
        for [(x, y), _] in self.stairs.clone() {
            // Keys count down from the top, so a root is its pool's highest surface.
            let run = self.run_of(x, y);
            let root = self.runs.find(run);
            let (run, root) = (self.key(x, y), self.runs.key(root));
            let width = self.layout.width;
            if root & NO_SURFACE == 0 && run / width >= root / width + FLOOD_HEAD {
                let lake = self.find_lake(x, y);
                self.flooded.insert(lake);
            }
        }
    }
}
