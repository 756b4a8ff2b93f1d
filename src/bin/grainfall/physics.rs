//! Runs a scene's bodies with rapier.

use grainfall::colliders::rapier::rapier2d::prelude::PhysicsWorld;
use grainfall::colliders::rapier::{Bodies, Terrain};
use grainfall::{Result, Snapshot, World};

/// Rapier's units to a cell. Its tolerances suit things of about one unit, and a crate is some 20 cells.
const CELL: f32 = 0.05;

pub struct Physics {
    pub bodies: Bodies,
    pub rapier: PhysicsWorld,
}

impl Physics {
    /// `options` adds to what the command and the viewer have in common.
    pub fn new(start: &Snapshot, options: impl FnOnce(Bodies) -> Bodies) -> Result<Self> {
        let mut rapier = PhysicsWorld::new();
        let mut bodies = options(Bodies::new(Terrain::new(CELL)?));
        bodies.adopt(start, &mut rapier)?;
        Ok(Self { bodies, rapier })
    }

    pub fn is_asleep(&self, world: &World) -> bool {
        self.bodies.is_asleep(world, &self.rapier)
    }

    /// Its share of one tick. It waits only if the GPU is further behind than the bodies' delay.
    pub async fn tick(&mut self, world: &mut World) -> Result<()> {
        crate::behind::retry(world, |world| self.bodies.step(world, &mut self.rapier).map(drop))
            .await
    }

    /// Waits for each tick before the next, so that either backend gives the same result.
    pub fn wait_step(&mut self, world: &mut World, ticks: u64) -> Result<()> {
        let end = world.tick() + ticks;
        while world.tick() < end {
            let mut idle = 0;
            if world.mirror().is_at_rest() && self.is_asleep(world) {
                let starts = world.scheduled().map(|(_, edit)| edit.ticks.start);
                idle = starts.fold(end, u64::min).saturating_sub(world.tick());
            }
            if idle == 0 {
                pollster::block_on(self.tick(world))?;
            }
            world.step(None, idle.max(1))?;
            world.wait()?;
        }
        Ok(())
    }
}
