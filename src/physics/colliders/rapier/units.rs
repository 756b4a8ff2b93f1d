//! Converts between cells and ticks, and rapier's units.

use super::Terrain;
use crate::physics::bodies::{Form, Push};
use crate::sim::bodies::pose::Pose;
use crate::{Result, Velocity};
use rapier2d::prelude::{self as rapier, MassProperties, PhysicsWorld, RigidBody, Vector};

/// Water has rapier's density 1, and a tick is one of its steps.
#[derive(Clone, Copy)]
pub struct Units {
    scale: Vector,
    anchor: [f64; 2],
    /// Seconds in a tick.
    tick: f32,
}

impl Units {
    pub fn new(terrain: &Terrain, physics: &PhysicsWorld) -> Self {
        Self {
            scale: terrain.scale,
            anchor: terrain.anchor().to_point(),
            tick: physics.integration_parameters.dt,
        }
    }

    /// What an angle or a torque on screen is multiplied by.
    fn handedness(self) -> f32 {
        self.scale.y.signum()
    }

    /// The mass of a cell of water.
    pub fn mass(self) -> f32 {
        self.scale.x * self.scale.x
    }

    pub fn position(self, pose: Pose) -> rapier::Pose {
        let corner =
            Vector::from([0, 1].map(|i| (pose.position()[i] - self.anchor[i]) as f32)) * self.scale;
        rapier::Pose::new(corner, pose.angle() * self.handedness())
    }

    /// The pose of cells whose top left `corner` is at this point of a rigid body, in cells.
    pub fn pose(self, body: &RigidBody, corner: [f32; 2]) -> Result<Pose> {
        let at = body.position().transform_point(self.point(corner)) / self.scale;
        Pose::new(
            [0, 1].map(|i| self.anchor[i] + f64::from(at[i])),
            body.rotation().angle() * self.handedness(),
        )
    }

    pub fn velocities(self, body: &RigidBody) -> (Velocity, f32) {
        self.in_cells(body.linvel(), body.angvel())
    }

    pub fn in_cells(self, velocity: Vector, spin: f32) -> (Velocity, f32) {
        let velocity = velocity / self.scale * self.tick;
        (Velocity::new(velocity.x, velocity.y), spin * self.handedness() * self.tick)
    }

    pub fn set_velocities(self, body: &mut RigidBody, velocity: Velocity, spin: f32) {
        body.set_linvel(Vector::new(velocity.x, velocity.y) * self.scale / self.tick, true);
        body.set_angvel(spin * self.handedness() / self.tick, true);
    }

    /// Converts a downward gravity in cells a tick² to rapier's units.
    pub fn gravity(self, gravity: f32) -> Vector {
        Vector::Y * self.scale * gravity / (self.tick * self.tick)
    }

    /// Converts a push to a force and a torque in rapier's units.
    pub fn push(self, push: Push) -> (Vector, f32) {
        let each = self.mass() / (self.tick * self.tick);
        (
            Vector::from(push.force) * self.scale * each,
            push.torque * self.handedness() * self.mass() * each,
        )
    }

    /// A point on a body, from one in cells.
    pub fn point(self, cells: [f32; 2]) -> Vector {
        Vector::from(cells) * self.scale
    }

    pub fn in_cell_sides(self, point: Vector) -> [f32; 2] {
        (point / self.scale).into()
    }

    /// A body that cannot leave its place turns about what rapier takes for its centre, so that is the `pin`.
    pub fn mass_properties(self, form: &Form, pin: Option<[f32; 2]>) -> MassProperties {
        let (center, mass) = (self.point(pin.unwrap_or(form.center())), form.mass() * self.mass());
        let offset = mass * center.distance_squared(self.point(form.center()));
        MassProperties::new(center, mass, form.inertia() * self.mass() * self.mass() + offset)
    }
}
