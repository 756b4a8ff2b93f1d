//! Makes, reshapes and removes rigid bodies as the tracker reports what has happened to their cells.

use super::Bodies;
use super::link::Link;
use super::units::Units;
use crate::World;
use crate::base::ids::BodyId;
use crate::physics::bodies::Event;
use crate::sim::bodies::motion::Drive;
use crate::sim::bodies::pose::Pose;
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};

impl Bodies {
    /// Does in rapier what has happened to a body.
    pub(super) fn follow(&mut self, world: &World, physics: &mut PhysicsWorld, event: Event) {
        match event {
            Event::Woken(body) => {
                self.handle(body).into_iter().for_each(|one| physics.wake_up(one, true))
            }
            Event::Returned(body) => {
                if let Some((pose, motion)) = world.body_pose(body).zip(world.noted_motion(body)) {
                    self.insert(physics, body, pose);
                    // It fails only for a body that has no cells left, and so no rigid body.
                    _ = self.set_motion(physics, motion);
                }
            }
            Event::Gone(body) | Event::Parked(body) => {
                let link = self.links.remove(&body).filter(|link| link.collider.is_some());
                link.and_then(|link| physics.remove_body(link.handle));
            }
            Event::Reshaped(body) => self.reshape(physics, body),
            Event::Split { from, piece } => {
                let Some(pose) = world.body_pose(piece) else { return };
                self.insert(physics, piece, pose);
                let [old, new] = [from, piece].map(|body| self.handle(body));
                if let Some((old, new)) = old.and_then(|old| physics.bodies.get(old)).zip(new) {
                    let velocity = old.velocity_at_point(physics.bodies[new].center_of_mass());
                    let spin = old.angvel();
                    physics.bodies[new].set_linvel(velocity, true);
                    physics.bodies[new].set_angvel(spin, true);
                }
            }
        }
    }

    pub(super) fn insert(&mut self, physics: &mut PhysicsWorld, body: BodyId, pose: Pose) {
        let units = Units::new(&self.terrain, physics);
        let Some(collider) = self.collider(units, body) else { return };
        let rigid = RigidBodyBuilder::dynamic().pose(units.position(pose)).gravity_scale(0.0);
        let (handle, collider) = physics.insert(rigid, collider);
        physics.bodies[handle].recompute_mass_properties_from_colliders(&physics.colliders);
        let link = Link {
            handle,
            collider: Some(collider),
            corner: [0.0; 2],
            drive: Drive::Free,
            pin: None,
            frozen: None,
        };
        self.links.insert(body, link);
    }

    fn reshape(&mut self, physics: &mut PhysicsWorld, body: BodyId) {
        let new = self.collider(Units::new(&self.terrain, physics), body);
        let Some((new, link)) = new.zip(self.links.get_mut(&body)) else { return };
        if physics.bodies.get(link.handle).is_none() {
            return;
        }
        // The new collider knows of no pin, which is put back afterwards if it still holds.
        link.pin = None;
        let before = physics.bodies[link.handle].center_of_mass();
        let old = link.collider.replace(physics.insert_collider(new, Some(link.handle)));
        old.and_then(|old| physics.remove_collider(old));
        let rigid = &mut physics.bodies[link.handle];
        rigid.recompute_mass_properties_from_colliders(&physics.colliders);
        // Its centre has shifted, and each of its cells must keep the velocity that it had.
        let shift = (rigid.center_of_mass() - before).perp() * rigid.angvel();
        let free = link.drive == Drive::Free;
        rigid.set_linvel(rigid.linvel() + if free { shift } else { Vector::ZERO }, true);
    }

    fn collider(&self, units: Units, body: BodyId) -> Option<ColliderBuilder> {
        let form = self.tracker.form(body).filter(|form| !form.outline().is_empty())?;
        let mut collider = self.template.clone().mass_properties(units.mass_properties(form, None));
        collider.shape = self.terrain.solid(form.outline());
        Some(collider)
    }
}
