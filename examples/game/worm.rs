//! The player's character.

use crate::play::{Input, TICK};
use grainfall::colliders::rapier::rapier2d::prelude::*;

/// In metres.
const RADIUS: f32 = 0.4;
/// In metres a second.
const WALK: f32 = 5.0;
const JUMP: f32 = 11.0;
const SWIM: f32 = 4.5;

/// For bombs, which start inside it.
pub const NOT_THE_WORM: InteractionGroups = InteractionGroups::all().with_filter(Group::GROUP_1);
const THE_WORM: InteractionGroups = InteractionGroups::all().with_memberships(Group::GROUP_2);

pub struct Worm {
    pub body: RigidBodyHandle,
    collider: ColliderHandle,
    /// Metres walked or swum, which drives the wriggle.
    pub travelled: f32,
}

impl Worm {
    pub fn new(physics: &mut PhysicsWorld, at: Vector) -> Self {
        let body = RigidBodyBuilder::dynamic().translation(at).lock_rotations().can_sleep(false);
        let shape = ColliderBuilder::capsule_y(0.2, RADIUS).density(0.8).collision_groups(THE_WORM);
        let (body, collider) =
            physics.insert(body, shape.friction_combine_rule(CoefficientCombineRule::Multiply));
        Self { body, collider, travelled: 0.0 }
    }

    /// `wet` is the share of it that is under water.
    pub fn steer(&mut self, physics: &mut PhysicsWorld, input: Input, wet: f32) {
        let feet =
            Pose::from_translation(physics.bodies[self.body].translation() + Vector::Y * 0.4);
        let others = QueryFilter::new().exclude_rigid_body(self.body).groups(THE_WORM);
        let standing =
            physics.intersect_shape(feet, &Ball::new(RADIUS - 0.05), others).next().is_some();
        let heading = f32::from(input.right) - f32::from(input.left);

        let body = &mut physics.bodies[self.body];
        let mut velocity = body.linvel();
        // In the air it steers weakly, so that a blast can throw it.
        let grip = if standing {
            0.3
        } else if heading == 0.0 {
            0.0
        } else {
            0.08
        };
        velocity.x += (heading * WALK - velocity.x) * grip;
        if input.up && standing {
            velocity.y = -JUMP;
        } else if input.up && wet > 0.3 {
            velocity.y = velocity.y.min(-SWIM - (1.0 - wet) * SWIM);
        }
        body.set_linvel(velocity, true);
        self.travelled += velocity.x.abs() * TICK.as_secs_f32();
        physics.colliders[self.collider].set_friction(if heading == 0.0 { 3.0 } else { 0.0 });
    }
}
