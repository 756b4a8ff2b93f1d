//! Readings of the whole state that take their turn among the edits, and so are of one exact moment.

use super::bodies::PhysicsCopy;
use super::state::State;
use super::{Backend, checksum};
use crate::{Result, Snapshot, World};

#[derive(Clone)]
pub enum Readout {
    Checksum,
    /// A snapshot, with what is to be done with it once it has arrived.
    #[cfg_attr(not(feature = "net"), allow(dead_code))]
    Copy(PhysicsCopy, fn(&mut State, Snapshot)),
}

impl World {
    pub(super) fn read_out(&mut self, readout: Readout) -> Result<()> {
        self.admit()?;
        let state = &mut self.state;
        match (&mut self.backend, readout) {
            (Backend::Gpu(gpu), readout) => gpu.queue_readout(state, readout),
            (_, Readout::Checksum) => state.checksums.push(checksum::of(&state.bitmap)),
            (_, Readout::Copy(_, deliver)) => {
                let copy = state.copy();
                deliver(state, copy);
            }
        }
        Ok(())
    }
}
