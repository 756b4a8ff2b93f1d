//! Takes the bodies' poses from avian, and gives it the forces on them.

use super::Link;
use super::bodies::SandBody;
use crate::messages::Outbox;
use crate::{SandSettings, SandWorld};
use avian2d::prelude::*;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::QueryData;
use bevy::prelude::*;
use grainfall::bodies::{Drive, Impact, Motion};
use grainfall::{Edit, Error};

/// Marks a body that is disabled only because its world is paused.
#[derive(Component)]
pub(super) struct Held;

#[derive(QueryData)]
pub(super) struct Rigid {
    body: &'static SandBody,
    kind: &'static RigidBody,
    position: &'static Position,
    rotation: &'static Rotation,
    linear: &'static LinearVelocity,
    angular: &'static AngularVelocity,
    mass: &'static ComputedMass,
    locks: Option<&'static LockedAxes>,
    asleep: Has<Sleeping>,
    disabled: Has<RigidBodyDisabled>,
    held: Has<Held>,
}

pub(super) fn place(
    mut commands: Commands,
    mut worlds: Query<(Entity, &mut SandWorld, &SandSettings, &mut Link)>,
    rigid: Query<Rigid, Allow<Disabled>>,
    mut impacts: Outbox<Impact>,
    mut errors: Outbox<Error>,
) {
    for (world, mut sand, settings, link) in worlds.iter_mut().filter(|world| !world.1.failed) {
        let (sand, Link { units, bodies, .. }) =
            (sand.bypass_change_detection(), link.into_inner());
        let (mut poses, mut lost, mut motions) = (Vec::new(), Vec::new(), Vec::new());
        for (&id, tie) in &mut bodies.ties {
            // An edit has removed it, which the tracker will tell.
            let Some(before) = sand.body_pose(id) else { continue };
            let Some(rigid) = rigid.get(tie.entity).ok().filter(|one| one.body.id() == Some(id))
            else {
                lost.push((id, None));
                continue;
            };
            let pose = units.pose(rigid.position.0, rigid.rotation.as_radians(), tie.middle).ok();
            let Some(pose) = pose else {
                lost.push((id, Some(*tie)));
                continue;
            };
            if pose != before || rigid.kind.is_dynamic() && !rigid.asleep && !rigid.disabled {
                poses.push((id, pose));
                sand.touched |= pose != before;
            }
            if tie.wader {
                // A body that has no mass yet keeps that of water.
                _ = bodies.tracker.set_mass(id, rigid.mass.value() / units.mass());
                continue;
            }

            let mut motion = Motion::new(id);
            motion.drive = match rigid.kind {
                RigidBody::Dynamic
                    if rigid.locks.is_some_and(LockedAxes::is_translation_locked) =>
                {
                    Drive::Pinned
                }
                RigidBody::Dynamic => Drive::Free,
                // Avian moves it after the coming tick, so a snapshot of that tick is one move short.
                _ => {
                    let short = u64::from(!settings.paused);
                    Drive::Kinematic { until: tie.until.map(|until| until.saturating_add(short)) }
                }
            };
            let mut entity = commands.entity(tie.entity);
            if tie.until.take_if(|until| sand.tick() >= *until).is_some() {
                entity.insert(units.velocities(motion));
            } else if !rigid.kind.is_static() {
                (motion.velocity, motion.spin) = units.pace(rigid.linear.0, rigid.angular.0);
            }
            motions.push(motion);
            if settings.paused && !rigid.disabled {
                entity.insert((Held, RigidBodyDisabled));
            } else if !settings.paused && rigid.held {
                entity.remove::<(Held, RigidBodyDisabled)>();
            }
        }
        for (id, tie) in lost {
            errors.check(world, sand.edit(Edit::remove_body(id)));
            bodies.ties.remove(&id);
            tie.into_iter().for_each(|tie| tie.end(&mut commands));
        }
        errors.check(world, bodies.tracker.place(&mut sand.world, poses));
        impacts.send(world, bodies.tracker.impacts().iter().copied());
        motions.into_iter().for_each(|motion| sand.world.note_motion(motion));
    }
}

pub(super) fn push(
    mut worlds: Query<(&SandWorld, &SandSettings, &mut Link)>,
    mut rigid: Query<
        (&RigidBody, Option<&GravityScale>, Forces),
        (Without<Sleeping>, Without<RigidBodyDisabled>),
    >,
    gravity: Option<Res<Gravity>>,
    time: Option<Res<Time<Physics>>>,
) {
    // Avian would save the forces up.
    if time.is_none_or(|time| time.is_paused()) {
        return;
    }
    for (sand, _, link) in worlds.iter_mut().filter(|(_, settings, _)| !settings.paused) {
        let Link { units, bodies, .. } = link.into_inner();
        for (&id, tie) in &bodies.ties {
            let Ok((RigidBody::Dynamic, scale, mut forces)) = rigid.get_mut(tie.entity) else {
                continue;
            };
            if tie.wader {
                // Lift is worked out for the world's gravity, so that takes the place of avian's.
                let missing =
                    units.gravity(sand) - gravity.as_ref().map_or(Vec2::ZERO, |all| all.0);
                let scale = scale.map_or(1.0, |scale| scale.0);
                forces.non_waking().apply_linear_acceleration(missing * scale);
            }
            let (velocity, spin) = units.pace(forces.linear_velocity(), forces.angular_velocity());
            if let Some(push) = bodies.tracker.push(sand, id, velocity, spin) {
                let ((force, torque), mut forces) = (units.push(push), forces.non_waking());
                forces.apply_force(force);
                forces.apply_torque(torque);
            }
        }
    }
}
