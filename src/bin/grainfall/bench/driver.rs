//! What a game does for a workload's bodies before each tick.

use super::crates::Crates;
use super::workloads::Workload;
use crate::physics::Physics;
use grainfall::{Result, Snapshot, World};

pub enum Driver {
    Crates(Box<Crates>),
    Rapier(Box<Physics>),
}

impl Driver {
    /// `None` for a world with no bodies.
    pub fn new(workload: Workload, start: &Snapshot) -> Result<Option<Self>> {
        if workload == Workload::Game {
            return Ok(Some(Self::Rapier(Physics::new(start, |bodies| bodies)?.into())));
        }
        let crates = Crates::new(&start.bitmap, workload == Workload::Crates);
        Ok(crates.map(|crates| Self::Crates(crates.into())))
    }

    pub async fn tick(&mut self, world: &mut World) -> Result<()> {
        match self {
            Self::Crates(crates) => crates.tick(world),
            Self::Rapier(physics) => {
                // With every tick taken in, both backends give rapier the same forces.
                world.wait_async().await?;
                physics.tick(world).await
            }
        }
    }
}
