//! A world's part in moving its window.

use crate::Snapshot;
use crate::window::Departure;
use std::collections::VecDeque;

/// What a stream is owed.
#[cfg_attr(not(all(feature = "endless", not(target_family = "wasm"))), expect(dead_code))]
pub enum Parting {
    Left(Departure),
    Copy(Box<Snapshot>),
}

#[derive(Default)]
pub struct Journey {
    /// Counts the moves and the restores.
    pub stage: u64,
    /// Whether a stream wants what leaves.
    pub streamed: bool,
    /// In the order of the calls that asked for them.
    pub partings: VecDeque<Parting>,
}

#[cfg(all(feature = "endless", not(target_family = "wasm")))]
impl super::World {
    pub(crate) fn journey(&mut self) -> &mut Journey {
        &mut self.state.journey
    }

    /// Has the whole state, as it is now, join the partings.
    pub(crate) fn copy_for_stream(&mut self) -> crate::Result<()> {
        self.admit()?;
        match &mut self.backend {
            super::Backend::Gpu(gpu) => gpu.queue_copy(&mut self.state),
            super::Backend::Cpu(_) => {
                let copy = Parting::Copy(self.state.copy().into());
                self.state.journey.partings.push_back(copy);
            }
        }
        Ok(())
    }
}
