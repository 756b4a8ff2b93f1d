//! Gives rigid bodies their weight and the push of the cells, for one of rapier's steps.

use super::Bodies;
use super::units::Units;
use crate::sim::bodies::motion::{Drive, Motion};
use crate::{Velocity, World};
use rapier2d::prelude::{PhysicsWorld, RigidBodyHandle, Vector};

/// A body is still below this speed of its rim, in cells a tick. That is well under rapier's threshold for sleep.
const STILL: f32 = 0.01;

/// The speed, in cells a tick, above which a body gets CCD. A slower body cannot jump over the thinnest one.
const FAST: f32 = 2.0;

/// The game's own settings of a rigid body, which a step changes and then puts back.
pub struct Borrowed {
    handle: RigidBodyHandle,
    force: Vector,
    torque: f32,
    /// The speed under which it may sleep.
    threshold: f32,
    ccd: bool,
}

impl Borrowed {
    /// Rapier keeps a force until it is reset, and the game may have some of its own.
    pub fn put_back(self, physics: &mut PhysicsWorld) {
        let Some(rigid) = physics.bodies.get_mut(self.handle) else { return };
        rigid.activation_mut().normalized_linear_threshold = self.threshold;
        rigid.enable_ccd(self.ccd);
        rigid.reset_forces(false);
        rigid.reset_torques(false);
        rigid.add_force(self.force, false);
        rigid.add_torque(self.torque, false);
    }
}

impl Bodies {
    /// Gives the bodies that are awake their weight, and the push of the cells. Returns what each had before.
    pub(super) fn push(&mut self, world: &World, physics: &mut PhysicsWorld) -> Vec<Borrowed> {
        let (units, mut pushed) = (Units::new(&self.terrain, physics), Vec::new());
        let gravity = units.gravity(world.mirror().gravity());
        for (body, link) in Vec::from_iter(self.awake(physics)) {
            let rigid = &mut physics.bodies[link.handle];
            let (velocity, spin) = units.velocities(rigid);
            if matches!(link.drive, Drive::Kinematic { until: Some(until) } if world.tick() >= until)
            {
                units.set_velocities(rigid, Velocity::default(), 0.0);
            } else if link.collider.is_none() {
                _ = self.tracker.set_mass(body, rigid.mass() / units.mass());
            } else if capped(velocity) != velocity {
                units.set_velocities(rigid, capped(velocity), spin);
            }
            // Rapier takes a pin for the centre of mass. This leads from there to the true one.
            let arm = link.pin.zip(self.tracker.form(body)).map_or(Vector::ZERO, |(pin, form)| {
                rigid.position().transform_vector(units.point(form.center()) - units.point(pin))
            });
            let (swing, _) = units.in_cells(arm.perp() * rigid.angvel(), 0.0);
            let at_center = capped(Velocity::new(velocity.x + swing.x, velocity.y + swing.y));
            let push = self.tracker.push(world, body, at_center, spin).unwrap_or_default();
            if rigid.is_dynamic() {
                // Lift is worked out for the cells' gravity, so that takes the place of rapier's.
                let weight = match link.collider {
                    Some(_) => gravity * rigid.mass(),
                    None => (gravity - physics.gravity) * rigid.gravity_scale() * rigid.mass(),
                };
                let (force, torque) = units.push(push);
                let threshold = rigid.activation().normalized_linear_threshold;
                pushed.push(Borrowed {
                    handle: link.handle,
                    force: rigid.user_force(),
                    torque: rigid.user_torque(),
                    threshold,
                    ccd: rigid.is_ccd_enabled(),
                });
                // Rapier sweeps a body with CCD against those without, so only the fast ones may have it.
                if link.collider.is_some() && velocity.x.abs().max(velocity.y.abs()) > FAST {
                    rigid.enable_ccd(true);
                }
                // Rapier keeps nudging a body that is wedged into something, and takes that for movement.
                // One with no velocity of its own is let off that test, so that it can sleep.
                let rim = self.tracker.form(body).map_or(0.0, |form| spin * form.radius());
                let still = velocity.x.abs() + velocity.y.abs() + rim.abs() < STILL;
                if still && link.collider.is_some() && threshold > 0.0 {
                    rigid.activation_mut().normalized_linear_threshold = f32::INFINITY;
                }
                rigid.add_force(force + weight, false);
                rigid.add_torque(torque + arm.perp_dot(force + weight), false);
            }
        }
        pushed
    }
}

pub fn capped(Velocity { x, y }: Velocity) -> Velocity {
    let excess = (x.abs().max(y.abs()) / Motion::MAX_SPEED).max(1.0);
    Velocity::new(x / excess, y / excess)
}
