//! Drags a body by the point at which it was picked up.

use crate::physics::Physics;
use grainfall::CellPos;
use grainfall::colliders::rapier::rapier2d::prelude::{QueryFilter, RigidBodyHandle, Vector};

/// The share of the way to the pointer that the point tries to go in a tick.
const EAGERNESS: f32 = 0.2;
/// The most that it speeds a body up, in cells a tick². More would force it through the ground.
const STRENGTH: f32 = 1.0;

pub struct Hand {
    body: RigidBodyHandle,
    /// On the body.
    grip: Vector,
    pub aim: CellPos,
}

fn point(physics: &Physics, cell: CellPos) -> Vector {
    physics.bodies.terrain().to_physics(cell.to_point().map(|along| along + 0.5))
}

impl Hand {
    /// `None` if there is no body at that cell.
    pub fn grab(physics: &Physics, aim: CellPos) -> Option<Self> {
        let at = point(physics, aim);
        let body =
            physics.rapier.intersect_point(at, QueryFilter::only_dynamic()).next()?.1.parent()?;
        let grip = physics.rapier.bodies.get(body)?.position().inverse_transform_point(at);
        Some(Self { body, grip, aim })
    }

    /// One tick's worth.
    pub fn pull(&self, physics: &mut Physics) {
        let (aim, tick) = (point(physics, self.aim), physics.rapier.integration_parameters.dt);
        let cell = physics.bodies.terrain().vector_to_physics([1.0, 0.0]).x;
        let Some(body) = physics.rapier.bodies.get_mut(self.body) else { return };
        let grip = body.position().transform_point(self.grip);
        let change = (aim - grip) * EAGERNESS / tick - body.velocity_at_point(grip);
        // Held off its centre it also turns, and so seems lighter.
        let turning = (grip - body.center_of_mass()).length_squared()
            * body.mass_properties().effective_world_inv_inertia;
        let mass = (body.mass().recip() + turning).recip();
        body.apply_impulse_at_point(
            change.clamp_length_max(STRENGTH * cell / tick) * mass,
            grip,
            true,
        );
        body.set_angvel(0.9 * body.angvel(), true);
    }
}
