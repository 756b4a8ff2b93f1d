//! What a [host and its clients](crate::net) need of a world.

use super::Backend;
use super::readout::Readout;
use crate::{Result, Snapshot, World, WorldOptions};

impl World {
    /// Asks for a snapshot of the world as it is now, apart from any that the game has asked for.
    pub(crate) fn copy_for_host(&mut self) -> Result<()> {
        self.read_out(Readout::Copy(self.state.physics.copy(), |state, copy| {
            state.host_copy = Some(copy)
        }))
    }

    pub(crate) fn take_host_copy(&mut self) -> Option<Snapshot> {
        self.state.host_copy.take()
    }

    /// A [`restore`](Self::restore) that takes any snapshot. One of another size makes a new world like this one.
    pub(crate) fn restart(&mut self, start: Snapshot) -> Result<()> {
        if start.bitmap.grid().is_like(self.grid()) {
            self.materials_changed = true;
            return self.restore(start);
        }
        let options = WorldOptions::default()
            .with_sleeping(self.state.sleeping)
            .with_events(self.state.listening)
            .with_watched(&self.state.watched);
        let mut new = match self.shaders() {
            Some(shaders) => Self::on_shaders(&shaders, start, options),
            None => Self::on_cpu_with(start, options),
        }?;
        if let Backend::Cpu(cpu) = &self.backend
            && let Some((display, _)) = &cpu.shown
        {
            new.show_on(&display.guard.device, &display.guard.queue)?;
        }
        *self = new;
        Ok(())
    }
}
