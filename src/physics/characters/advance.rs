//! One tick of one character. It only reads the world, so a client can run it ahead of its host.

use super::contacts::Medium;
use super::movement::{CELL, ahead};
use super::obstacles::{BODIES, HARD, LateBody, Obstacles, SAND, TERRAIN};
use super::{Character, Contacts, Controls, MAX_SPEED};
use crate::base::geometry::length;
use crate::sim::bodies::pose::Pose;
use crate::world::characters::Shove;
use crate::{BlastEvent, Mirror, World};

/// The most that walking changes its speed in a tick, on the ground and in the air.
const GRIP: f32 = 0.25;
const AIR_GRIP: f32 = 0.08;
/// What flying adds to its upward speed in a tick, beyond holding its weight.
const THRUST: f32 = 0.12;
/// The share of its speed through water that it loses in a tick.
const DRAG: f32 = 0.15;
/// It can still jump this many ticks after walking off an edge.
const GRACE_TICKS: u8 = 5;
/// It swims once this share of it is in liquid.
const SWIMS_FROM: f32 = 0.3;
/// A blast is felt this far beyond its radius, in radii.
const BLAST_REACH: f64 = 1.5;

fn steps(cells: f32) -> i64 {
    (cells * CELL as f32).round() as i64
}

impl Character {
    pub(crate) fn advance(
        &mut self,
        world: &World,
        late: &[LateBody],
        blasts: &[BlastEvent],
        shoves: &mut Vec<Shove>,
    ) {
        let (mirror, controls) = (world.mirror(), Controls::from_bits(self.controls.to_bits()));
        let mut touches = std::mem::take(&mut self.contacts.touches);
        touches.clear();
        let waiting = !self.has_surroundings(mirror);
        self.contacts = Contacts { touches, waiting, ..Contacts::default() };
        if waiting {
            return;
        }
        let near = &mut Obstacles::around(mirror, self.bounds(), self.options.passes_through, late);
        let (was_standing, carried) = (self.air_ticks == 0, self.ride(world, near));
        self.eject(near);

        let (area, options) = (self.bounds(), self.options);
        let medium = Medium::around(mirror, area, self.fraction(1) as f32 / CELL as f32);
        let in_sand =
            near.blocks(area, SAND) || controls.down && near.blocks(ahead(area, 1, 1), SAND);
        self.contacts.buried =
            near.count(area, HARD | SAND) as f32 / (area.width * area.height) as f32;
        (self.contacts.submerged, self.in_current) = (medium.liquid.min(1.0), medium.flying > 0.0);
        self.digging = controls.dig && in_sand;
        let kinds = if self.digging { HARD } else { HARD | SAND };
        let heading = controls.walk.signum() as i32;
        let at_wall = controls.walk != 0.0 && near.blocks(ahead(area, 0, heading), kinds);
        let mut velocity = match self.digging {
            true => [controls.walk, controls.vertical()].map(|along| along * options.dig_speed),
            false => self.accelerated(world, controls, medium, at_wall),
        };
        blasts.iter().for_each(|blast| self.throw(mirror, blast, &mut velocity));
        // Rounding toward zero ends the last of a swimmer's bobbing, which drag alone never would.
        self.velocity =
            velocity.map(|along| (along.clamp(-MAX_SPEED, MAX_SPEED) * CELL as f32) as i64);

        let flies = controls.up && options.fly_speed > 0.0;
        let climbs = was_standing || flies || medium.liquid > SWIMS_FROM;
        if self.slide(near, 0, self.velocity[0], kinds, climbs) {
            let pushed =
                near.find(ahead(self.bounds(), 0, self.velocity[0].signum() as i32), BODIES);
            match pushed
                .and_then(|(_, body)| body)
                .filter(|_| self.velocity[0] * i64::from(heading) > 0 && controls.walk != 0.0)
            {
                // It keeps its speed, so that it follows the body. A swimmer has nothing to push from.
                Some(body) if was_standing => {
                    let force =
                        controls.walk * options.strength * options.mass() * mirror.gravity();
                    shoves.push(Shove { body, momentum: [force, 0.0], at: None, wakes: true });
                }
                _ => self.velocity[0] = 0,
            }
        }
        let falling = self.velocity[1];
        if self.slide(near, 1, falling, kinds, false) {
            self.velocity[1] = 0;
        }
        if was_standing && falling >= 0 && medium.liquid < SWIMS_FROM && !self.digging {
            self.step_down(near, kinds);
        }
        let feet = ahead(self.bounds(), 1, 1);
        match (falling >= 0)
            .then(|| near.find(feet, BODIES).or_else(|| near.find(feet, kinds)))
            .flatten()
        {
            Some((ground, riding)) => {
                let landed = if was_standing { 0.0 } else { falling as f32 / CELL as f32 };
                (self.contacts.ground, self.contacts.riding, self.contacts.landed) =
                    (Some(ground), riding, landed);
                self.stand(world, medium, shoves);
            }
            None => {
                self.air_ticks =
                    self.air_ticks.max(GRACE_TICKS * u8::from(falling < 0)).min(GRACE_TICKS) + 1;
                self.velocity[0] =
                    (self.velocity[0] + carried[0]).clamp(-steps(MAX_SPEED), steps(MAX_SPEED));
            }
        }
        self.contacts.feel(mirror, self.bounds());
    }

    /// Whether the mirror has every cell that it could reach in a tick. A window's rim is no wall to it.
    fn has_surroundings(&self, mirror: Mirror) -> bool {
        let reach = self
            .bounds()
            .grown(2 + (self.velocity[0].abs().max(self.velocity[1].abs()) / CELL) as u32);
        let in_window =
            !mirror.grid().is_window() || reach.intersection(mirror.grid().bounds()) == reach;
        // One that has left by an open edge falls no farther than a body may be.
        in_window && mirror.is_whole(reach) && Pose { at: self.corner, turn: 0 }.check().is_ok()
    }

    /// Moves with the body that it stands on, and returns how far that has gone.
    fn ride(&mut self, world: &World, near: &mut Obstacles) -> [i64; 2] {
        let Some((then, now)) =
            self.platform.take().and_then(|(body, then)| Some((then, world.body_pose(body)?)))
        else {
            return [0; 2];
        };
        let (from, to) = (self.feet(), now.to_world(then.to_body(self.feet())));
        let moved = [0, 1].map(|k| (to[k] - from[k]) as f32);
        if then == now || moved.iter().any(|along| along.abs() > MAX_SPEED) {
            return [0; 2];
        }
        (0..2).for_each(|axis| _ = self.slide(near, axis, steps(moved[axis]), TERRAIN, false));
        moved.map(steps)
    }

    /// Its velocity after a tick of gravity, lift, drag and its own efforts.
    fn accelerated(
        &self,
        world: &World,
        controls: Controls,
        medium: Medium,
        at_wall: bool,
    ) -> [f32; 2] {
        let (options, gravity) = (self.options, world.mirror().gravity());
        let [mut x, mut y] = self.velocity.map(|along| along as f32 / CELL as f32);
        let freedom = (1.0 - 2.0 * self.contacts.buried).max(0.0);
        if freedom == 0.0 {
            return [0.0, y.max(0.0) + gravity];
        }
        let wanted = controls.walk * options.speed * freedom;
        if self.air_ticks == 0 {
            x += (wanted - x).clamp(-GRIP, GRIP);
        } else if medium.liquid < SWIMS_FROM && (x.abs() <= options.speed || x * wanted < 0.0) {
            // It does not brake when thrown, unless it steers against that.
            x += (wanted - x).clamp(-AIR_GRIP, AIR_GRIP);
        }
        y += gravity * (1.0 - medium.lift / options.density);

        if medium.drag > 0.0 {
            let current = if medium.flying > 0.0 {
                world.current_in(self.bounds())
            } else {
                Default::default()
            };
            let moving = medium.flying / medium.flying.max(medium.liquid).max(f32::MIN_POSITIVE);
            let stroke = if medium.liquid > 0.0 { options.swim_speed * freedom } else { 0.0 };
            let share = (DRAG * medium.drag).min(0.6);
            x += (current.x * moving + controls.walk * stroke - x) * share;
            y += (current.y * moving + controls.vertical() * stroke - y) * share;
        }
        let jump = (2.0 * gravity * options.jump_height).sqrt() * freedom;
        if controls.up && self.air_ticks <= GRACE_TICKS {
            y = y.min(-jump);
        } else if controls.up && at_wall && medium.liquid > SWIMS_FROM {
            y = y.min(-0.7 * jump);
        } else if controls.up && options.fly_speed > 0.0 && medium.liquid <= SWIMS_FROM {
            y = y.min((y - gravity - THRUST).max(-options.fly_speed * freedom));
        }
        [x, y]
    }

    /// Has a blast throw it outward and a little upward, unless terrain that the blast cannot break lies between.
    fn throw(&mut self, mirror: Mirror, blast: &BlastEvent, velocity: &mut [f32; 2]) {
        let (from, to) = (blast.center.to_point().map(|along| along + 0.5), self.position());
        let gap = [0, 1]
            .map(|k| ((to[k] - from[k]).abs() - f64::from(self.options.size[k]) / 2.0).max(0.0));
        let nearness = (1.0 - length(gap) / (BLAST_REACH * f64::from(blast.radius.max(1)))) as f32;
        let is_shielded = || {
            let hard = mirror.materials().statics()
                & !self.options.passes_through
                & mirror.materials().matching(|one| one.hardness > blast.power);
            // A blast that starts in the face of a hard wall still reaches the open side.
            mirror.cast_ray(to, from, hard).is_ok_and(|hit| {
                hit.is_some_and(|hit| {
                    length([hit.point[0] - from[0], hit.point[1] - from[1]]) > 2.0
                })
            })
        };
        if nearness <= 0.0 || is_shielded() {
            return;
        }
        self.contacts.blasted = self.contacts.blasted.max(nearness);
        let away = [to[0] - from[0], to[1] - from[1]];
        let way = [away[0], away[1] - length(away).max(1.0) / 2.0];
        let way = way.map(|along| (along / length(way).max(0.01)) as f32);
        // A keg goes off as several explosions, which must not add up.
        let speed = nearness * (3.0 + blast.radius as f32 / 12.0).min(8.0);
        let lacking = (speed - velocity[0] * way[0] - velocity[1] * way[1]).max(0.0);
        *velocity = [0, 1].map(|k| velocity[k] + lacking * way[k]);
    }

    /// Puts its feet on the ground, and its weight on any body there.
    fn stand(&mut self, world: &World, medium: Medium, shoves: &mut Vec<Shove>) {
        self.corner[1] -= self.fraction(1);
        (self.velocity[1], self.air_ticks) = (0, 0);
        self.platform = self.contacts.riding.and_then(|body| Some((body, world.body_pose(body)?)));
        if let Some((body, _)) = self.platform {
            let weight =
                world.mirror().gravity() * (1.0 - medium.lift / self.options.density).max(0.0);
            let momentum = [0.0, self.options.mass() * (weight + self.contacts.landed)];
            let wakes = self.contacts.landed > 0.0 || self.velocity[0] != 0;
            shoves.push(Shove { body, momentum, at: Some(self.feet()), wakes });
        }
    }

    fn feet(&self) -> [f64; 2] {
        let [x, y] = self.position();
        [x, y + f64::from(self.options.size[1]) / 2.0]
    }
}
