//! A world's part in moving its window.

use crate::Snapshot;
use crate::sim::window::Departure;
use std::collections::VecDeque;

/// Regions that left the window, or a snapshot for a save, waiting for the `Stream` to collect them.
#[cfg_attr(not(all(feature = "endless", not(target_family = "wasm"))), expect(dead_code))]
pub enum StreamMessage {
    Left(Departure),
    Copy(Box<Snapshot>),
}

#[derive(Default)]
pub struct StreamLink {
    /// Counts the moves and the restores.
    pub stage: u64,
    /// Whether a stream is attached, so that what leaves the window must be kept for it.
    pub streamed: bool,
    /// The messages that the stream has yet to collect, in the order of the calls that asked for them.
    pub messages: VecDeque<StreamMessage>,
}

#[cfg(all(feature = "endless", not(target_family = "wasm")))]
impl crate::World {
    pub(crate) fn stream(&mut self) -> &mut StreamLink {
        &mut self.state.stream
    }

    /// Asks for a snapshot of the world as it is now, which reaches the stream as a message.
    pub(crate) fn copy_for_stream(&mut self) -> crate::Result<()> {
        self.read_out(super::readout::Readout::Copy(self.state.physics.copy(), |state, copy| {
            state.stream.messages.push_back(StreamMessage::Copy(copy.into()));
        }))
    }
}
