//! What a tracker does about the impacts on its bodies, and about the characters that push them.

use super::impacts::{self, Moving};
use super::{Event, Impact, Tracker, shards};
use crate::base::geometry::length;
use crate::base::ids::BodyId;
use crate::rules::random;
use crate::{Result, Velocity, World};

/// An engine stops a fast body over a tick or two, which is one impact.
const QUIET_TICKS: u64 = 4;
/// Shards fly apart at this share of the impact's speed.
const SCATTER: f32 = 0.3;
/// The most speed that a character gives a body in a tick, so that it does not fling a light one.
const MOST_SHOVE: f32 = 0.3;

impl Tracker {
    /// The hard impacts that the last call of [`place`](Self::place) showed. At the next [`update`](Self::update),
    /// each breaks up those of its body's materials whose [`shatters_at`](crate::Material::shatters_at) it reaches.
    pub fn impacts(&self) -> &[Impact] {
        &self.impacts
    }

    /// Takes in the new velocities of the bodies that are awake, or have just gone to sleep.
    pub(super) fn find_impacts(&mut self, world: &World, velocities: &[(BodyId, Velocity)]) {
        let solid = self.bodies.iter().filter(|(_, one)| !(one.wader || velocities.is_empty()));
        let all = Vec::from_iter(solid.map(|(&id, one)| Moving {
            id,
            form: &one.form,
            velocity: one.velocity,
        }));
        let find = |&(body, now): &(BodyId, Velocity)| {
            let moving = all[all.binary_search_by_key(&body, |one| one.id).ok()?];
            (world.tick() >= self.bodies[&body].quiet_until)
                .then(|| impacts::find(world, moving, now, &all))?
        };
        self.impacts = velocities.iter().filter_map(find).collect();
        for &(body, velocity) in velocities {
            self.bodies.entry(body).and_modify(|tracked| tracked.velocity = velocity);
        }
        for &impact in &self.impacts {
            self.bodies.entry(impact.body).and_modify(|tracked| {
                (tracked.struck, tracked.quiet_until) = (Some(impact), world.tick() + QUIET_TICKS);
            });
        }
    }

    pub(super) fn shatter(&mut self, world: &mut World, events: &mut Vec<Event>) -> Result<()> {
        let struck = self
            .bodies
            .values_mut()
            .filter_map(|one| Some((one.struck.take()?, one.form.cells().clone())));
        for (Impact { body, point, speed, .. }, cells) in Vec::from_iter(struck) {
            let brittle = world
                .materials()
                .matching(|one| one.shatters_at.is_some_and(|at| at <= speed.into()));
            let pieces = shards::of(&cells, brittle, random::key(body.to_bits(), world.tick()))?;
            if pieces.len() < 2 {
                continue;
            }
            let first = events.len();
            self.reshape(world, body, &cells, pieces, events)?;
            for event in &events[first..] {
                let &(Event::Split { piece: id, .. } | Event::Reshaped(id)) = event else {
                    continue;
                };
                let Some((shard, pose)) = self.bodies.get_mut(&id).zip(world.body_pose(id)) else {
                    continue;
                };
                let center = pose.to_world(shard.form.center());
                let away = [center[0] - point[0], center[1] - point[1]];
                let each = shard.form.mass() * SCATTER * speed / length(away).max(1.0) as f32;
                shard.forces.add_jolt([away[0] as f32 * each, away[1] as f32 * each, 0.0]);
            }
        }
        Ok(())
    }

    pub(super) fn take_shoves(&mut self, world: &mut World, events: &mut Vec<Event>) {
        for shove in std::mem::take(world.shoves()) {
            let Some((tracked, pose)) =
                self.bodies.get_mut(&shove.body).zip(world.body_pose(shove.body))
            else {
                continue;
            };
            let (most, center) =
                (MOST_SHOVE * tracked.form.mass(), pose.to_world(tracked.form.center()));
            let [x, y] = shove.momentum.map(|along| along.clamp(-most, most));
            let arm = shove.at.map_or([0.0; 2], |at| [0, 1].map(|k| (at[k] - center[k]) as f32));
            // For a body that stays asleep, this counts toward whether it would move, and `place` then forgets it.
            tracked.forces.add_jolt([x, y, arm[0] * y - arm[1] * x]);
            if shove.wakes && !std::mem::replace(&mut tracked.awake, true) {
                events.push(Event::Woken(shove.body));
            }
        }
    }
}
