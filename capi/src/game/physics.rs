//! Runs a world's bodies, in the units that the command uses, so that both reach the same hash.

use crate::boundary::error::{Failure, Result, wrong_state};
use grainfall::bodies::{BodyId, Event, Form, Impact, Motion, Pose};
use grainfall::colliders::rapier::{Bodies, Terrain};
use grainfall::{Snapshot, World};
use rapier2d::prelude::{self as rapier, PhysicsWorld};
use std::collections::VecDeque;

/// Rapier's units to a cell.
const CELL: f32 = 0.05;
const MOST_NEWS: usize = 4096;

pub enum News {
    Change(Event),
    Impact(Impact),
}

pub struct Physics {
    pub bodies: Bodies,
    pub rapier: PhysicsWorld,
    pub news: VecDeque<News>,
}

impl Physics {
    pub fn new() -> Result<Self> {
        let bodies = Bodies::new(Terrain::new(CELL)?);
        Ok(Self { bodies, rapier: PhysicsWorld::new(), news: VecDeque::new() })
    }

    /// The physics of a level, if it needs any from the start.
    pub fn of(start: &Snapshot) -> Result<Option<Self>> {
        if start.motions.is_empty() && !start.bitmap.collapses() {
            return Ok(None);
        }
        let mut physics = Self::new()?;
        physics.bodies.adopt(start, &mut physics.rapier)?;
        Ok(Some(physics))
    }

    pub fn step(&mut self, world: &mut World) -> Result<()> {
        let changes = self.bodies.step(world, &mut self.rapier)?.into_iter();
        self.news
            .extend(changes.filter(|event| !matches!(event, Event::Woken(_))).map(News::Change));
        self.news.extend(self.bodies.tracker().impacts().iter().copied().map(News::Impact));
        self.news.drain(..self.news.len().saturating_sub(MOST_NEWS));
        Ok(())
    }

    pub fn is_asleep(&self, world: &World) -> bool {
        self.bodies.is_asleep(world, &self.rapier)
    }

    /// Whether the next tick can do without a step. The command leaves those out too, which affects the hash.
    pub fn is_idle(&self, world: &World) -> bool {
        let (mirror, now) = (world.mirror(), world.tick());
        mirror.tick() == now
            && mirror.is_at_rest()
            && self.is_asleep(world)
            && world.scheduled().all(|(_, edit)| edit.ticks.start > now)
    }

    pub fn form(&self, body: BodyId) -> Result<&Form> {
        self.bodies.tracker().form(body).ok_or_else(scripted)
    }

    pub fn motion(&self, body: BodyId) -> Result<Motion> {
        self.bodies.motion(&self.rapier, body).ok_or_else(scripted)
    }

    pub fn change_motion(
        &mut self,
        body: BodyId,
        change: impl FnOnce(Motion) -> Motion,
    ) -> Result<()> {
        let motion = change(self.motion(body)?);
        Ok(self.bodies.set_motion(&mut self.rapier, motion)?)
    }

    pub fn set_pose(&mut self, body: BodyId, pose: Pose) -> Result<()> {
        let corner = self.bodies.terrain().to_physics(pose.position());
        let rigid = self.bodies.handle(body).and_then(|handle| self.rapier.bodies.get_mut(handle));
        rigid.ok_or_else(scripted)?.set_position(rapier::Pose::new(corner, pose.angle()), true);
        Ok(())
    }
}

/// A save may hold a body that has just been carved away, or one that a Rust game moved by script.
fn scripted() -> Failure {
    wrong_state("the body was loaded with no cells or no motion, so nothing runs it")
}
