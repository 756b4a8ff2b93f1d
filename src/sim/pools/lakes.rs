//! Reads the sets that the last round of `pool_record` left, for passes that do not change them.

use super::Pools;

impl Pools {
    /// The tile that stands for a tile's lake. One that was never labelled is a lake of its own.
    pub fn lake_of(&self, tile: u32) -> usize {
        self.lakes[usize::from(self.rising)].parent(tile) as usize
    }

    /// The number of the record of a run that has a top.
    pub fn record_of(&self, run: u32) -> Option<usize> {
        self.record_numbers[self.runs.parent(run) as usize].map(|number| number as usize)
    }
}
