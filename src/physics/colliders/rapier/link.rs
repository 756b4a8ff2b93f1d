//! What ties one body to its rigid body.

use super::units::Units;
use crate::base::ids::BodyId;
use crate::sim::bodies::motion::{Drive, Motion};
use rapier2d::prelude::{ColliderHandle, PhysicsWorld, RigidBodyHandle, RigidBodyType, Vector};

#[derive(Clone, Copy, Debug)]
pub struct Link {
    pub handle: RigidBodyHandle,
    /// `None` for a wader, whose rigid body and colliders are the game's own.
    pub collider: Option<ColliderHandle>,
    /// Where the top left of its cells is on the rigid body, in cells.
    pub corner: [f32; 2],
    pub drive: Drive,
    /// As in a [`Motion`].
    pub pin: Option<[f32; 2]>,
    /// The rigid body's type, velocity and spin from before it was frozen at a window's rim.
    pub frozen: Option<(RigidBodyType, Vector, f32)>,
}

impl Link {
    /// The body's motion, or `None` if the game has removed the rigid body.
    pub fn motion(&self, body: BodyId, units: Units, physics: &PhysicsWorld) -> Option<Motion> {
        let rigid = physics.bodies.get(self.handle)?;
        let (velocity, spin) = match self.frozen {
            Some((_, velocity, spin)) => units.in_cells(velocity, spin),
            None => units.velocities(rigid),
        };
        Some(Motion { velocity, spin, drive: self.drive, pin: self.pin, ..Motion::new(body) })
    }

    /// A frozen body stays solid, so that what lies on it stays there. A wader is left alone.
    pub fn set_frozen(&mut self, frozen: bool, physics: &mut PhysicsWorld) {
        // Rapier takes any body that is borrowed mutably to have changed.
        if frozen == self.frozen.is_some() || self.collider.is_none() {
            return;
        }
        let Some(rigid) = physics.bodies.get_mut(self.handle) else { return };
        if let Some((kind, velocity, spin)) = self.frozen.take() {
            rigid.set_body_type(kind, true);
            rigid.set_linvel(velocity, true);
            rigid.set_angvel(spin, true);
        } else {
            self.frozen = Some((rigid.body_type(), rigid.linvel(), rigid.angvel()));
            rigid.set_body_type(RigidBodyType::Fixed, false);
        }
    }
}
