//! The world that is being run, with its physics if it has bodies that move by themselves.

use crate::physics::Physics;
use grainfall::{Result, World};

pub struct Running {
    pub world: World,
    pub physics: Option<Physics>,
}

impl Running {
    pub fn wait_step(&mut self, ticks: u64) -> Result<()> {
        match &mut self.physics {
            Some(physics) => physics.wait_step(&mut self.world, ticks),
            None => self.world.step(None, ticks).and_then(|()| self.world.wait()),
        }
    }

    fn are_bodies_asleep(&self) -> bool {
        self.physics.as_ref().is_none_or(|physics| physics.is_asleep(&self.world))
    }

    /// Whether nothing will happen until the next edit.
    pub fn is_at_rest(&self) -> bool {
        self.world.mirror().is_at_rest() && self.are_bodies_asleep()
    }

    pub fn is_settled(&self) -> bool {
        self.world.is_settled() && self.are_bodies_asleep()
    }
}
