//! A world's part in moving its window.

use crate::Snapshot;
use crate::sim::window::Departure;
use std::collections::VecDeque;

/// What a stream is owed.
#[cfg_attr(not(all(feature = "endless", not(target_family = "wasm"))), expect(dead_code))]
pub enum StreamMessage {
    Left(Departure),
    Copy(Box<Snapshot>),
}

#[derive(Default)]
pub struct StreamLink {
    /// Counts the moves and the restores.
    pub stage: u64,
    /// Whether a stream wants what leaves.
    pub streamed: bool,
    /// In the order of the calls that asked for them.
    pub messages: VecDeque<StreamMessage>,
}

#[cfg(all(feature = "endless", not(target_family = "wasm")))]
impl crate::World {
    pub(crate) fn stream(&mut self) -> &mut StreamLink {
        &mut self.state.stream
    }

    /// Has the whole state, as it is now, go to its stream.
    pub(crate) fn copy_for_stream(&mut self) -> crate::Result<()> {
        self.admit()?;
        match &mut self.backend {
            super::Backend::Gpu(gpu) => gpu.queue_copy(&mut self.state),
            super::Backend::Cpu(_) => {
                let copy = StreamMessage::Copy(self.state.copy().into());
                self.state.stream.messages.push_back(copy);
            }
        }
        Ok(())
    }
}
