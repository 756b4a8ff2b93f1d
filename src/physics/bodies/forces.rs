//! Turns the sums of a load into a force and a torque, for a body as it is moving now.
//!
//! A load arrives some ticks late, so a force worked out from the velocity of that time would make a body
//! oscillate. Instead a load says how much drags on the body and how much can hold it, and those are applied to the
//! body's present velocity.

use super::Form;
use crate::rules::WATER_DENSITY;
use crate::sim::bodies::constants::{RIGHT_BANK, SUMS, Sum};
use crate::sim::bodies::notice::Load;
use crate::sim::bodies::pose::Pose;
use std::f32::consts::FRAC_PI_8;

/// Along x, along y, and clockwise: in cells or radians a tick, or the momentum to match.
pub type Three = [f32; 3];

/// The weight in cells of water that a grain bears before it yields: under a body, as friction on its
/// side, and against its side.
const BEARING: f32 = 48.0;
const SIDE_FRICTION: f32 = 16.0;
const BANK: f32 = 24.0;
/// What a grain under a body bears besides, for each cell of the footing's width and of its depth. These
/// are Terzaghi's terms for dry sand.
const BEARING_BY_WIDTH: f32 = 32.0;
const BEARING_BY_DEPTH: f32 = 48.0;
/// The mass that such a grain also stops, for each cell that the body moves into it in a tick.
const IMPACT: f32 = 4.0;
const SAND_FRICTION: f32 = 0.6;
/// The rows of lift that still water can take away, and add. Lift comes in whole rows, so without
/// this no depth would be right, and the body would never sleep.
const DEAD_BAND: [f32; 2] = [1.0, 0.35];
/// The most that blasts and currents add in a tick to the speed of a body's centre, or of its rim.
const MOST_JOLT: f32 = 6.0;
/// Lift also jumps by a few cells as a body turns, which could rock it for ever. So liquid starts to hold a body
/// that has stayed put for this many ticks. After as many again, the hold is this share of the cells that touch it.
const STAY: (u32, f32) = (60, 0.25);
/// The ticks of an unchanged load after which a body that has fallen asleep is left so. A contact
/// must be holding it.
const STEADY: u32 = 240;
/// The share of a body's carried liquid that is kept in each tick, so that a gap under it is not a new landing.
const CARRIED_FADE: f32 = 0.9;
/// The share of that liquid's momentum that leaves in a tick, as waves.
const WAVE_DRAG: f32 = 0.04;

/// Works out the forces on one body, and keeps what that needs from one tick to the next.
#[derive(Clone, Copy, Debug, Default)]
pub struct ForceModel {
    /// The momentum from blasts and currents that the body has yet to be given.
    jolt: Three,
    /// The velocity that gravity and the last push alone would have left it with.
    expected: Option<Three>,
    /// What else has lately been speeding it up: contacts, joints and the game's own forces.
    others: Three,
    /// The mass of liquid that rises and falls with it.
    carried: f32,
    /// The pose within a cell of which the body has stayed, and for how many ticks.
    stay: (Pose, u32),
    /// The sums of the last load, and for how many ticks they have been the same.
    steady: ([i64; SUMS], u32),
}

/// Something that can give any momentum within bounds, to keep one point still.
#[derive(Clone, Copy)]
struct Hold {
    way: Three,
    least: f32,
    most: f32,
    given: f32,
}

impl ForceModel {
    /// Takes in a new load's momentum.
    pub fn receive(&mut self, load: &Load, form: &Form) {
        let [x, y, spin] = [Sum::JoltX, Sum::JoltY, Sum::JoltSpin]
            .map(|sum| load.sums[sum as usize] as f64 / f64::from(WATER_DENSITY));
        let [left, top] = load.slot.stored_pose().to_world(form.center()).map(|along| along - 0.5);
        self.add_jolt([x, y, spin - (left * y - top * x)].map(|more| more as f32));
    }

    /// Adds momentum, about the centre of mass, to the next push.
    pub fn add_jolt(&mut self, momentum: Three) {
        self.jolt = add(self.jolt, momentum);
    }

    /// Forgets the pending momentum and the expected velocity, for a body that is no longer pushed in every tick.
    pub fn rest(&mut self) {
        (self.jolt, self.expected) = Default::default();
    }

    /// The share of the liquid that touches it which holds it still.
    fn calm(&self) -> f32 {
        (self.stay.1 as f32 / STAY.0 as f32 - 1.0).clamp(0.0, 1.0) * STAY.1
    }

    /// Whether a body that has been at rest would start to move under this load.
    pub fn would_move(&self, load: &Load, form: &Form, gravity: f32) -> bool {
        let weighed = LoadedBody::new(load, form, gravity);
        let unpushed = add(self.others, [0.0, gravity, 0.0]);
        let [x, y, spin] =
            weighed.held(add(unpushed, weighed.sped(self.jolt)), [0.0; 3], self.calm());
        let steady = self.steady.0 == load.sums && self.steady.1 >= STEADY;
        let speed = (x * x + y * y).sqrt() + spin.abs() * form.radius();
        !steady && speed > weighed.coarseness() * gravity / 16.0
    }

    /// The force and the torque for one tick, from a load that is `age` ticks old.
    pub fn push(&mut self, load: &Load, form: &Form, gravity: f32, age: u64, now: Three) -> Three {
        if let Some(expected) = self.expected {
            self.others = [0, 1, 2].map(|k| 0.7 * self.others[k] + 0.3 * (now[k] - expected[k]));
        }
        let (pose, size) = (load.slot.pose, load.slot.size().map(|side| side as f32));
        let strayed = [[0.0; 2], size].into_iter().any(|corner| {
            let [here, there] = [pose, self.stay.0].map(|pose| pose.to_world(corner));
            let [x, y] = [0, 1].map(|k| here[k] - there[k]);
            x * x + y * y > 1.0
        });
        self.stay = if strayed { (pose, 0) } else { (self.stay.0, self.stay.1.saturating_add(1)) };
        let same = self.steady.0 == load.sums && !strayed;
        self.steady = (load.sums, if same { self.steady.1.saturating_add(1) } else { 0 });
        let mut weighed = LoadedBody::new(load, form, gravity);
        let unpushed = add(add(now, self.others), [0.0, gravity, 0.0]);
        let mut pushed = add(unpushed, weighed.sped(std::mem::take(&mut self.jolt)));
        // Liquid that it newly has to move takes a share of its momentum, as in a belly flop.
        let before = self.carried;
        self.carried = weighed.liquid_under().max(CARRIED_FADE * before);
        weighed.masses[1] += self.carried;
        pushed[1] = (form.mass * pushed[1] + before.min(self.carried) * now[1]) / weighed.masses[1];
        let end = weighed.held(weighed.dragged(pushed, age), now, self.calm());
        self.expected = Some([0, 1, 2].map(|k| end[k] - self.others[k]));
        [0, 1, 2].map(|k| (end[k] - unpushed[k]) * form.masses()[k])
    }
}

fn add(a: Three, b: Three) -> Three {
    [0, 1, 2].map(|k| a[k] + b[k])
}

struct LoadedBody<'a> {
    load: &'a Load,
    form: &'a Form,
    /// From the centre of mass to the point that the sums are about.
    arm: [f32; 2],
    gravity: f32,
    /// The body's masses and inertia, including the liquid that moves with it.
    masses: Three,
}

impl<'a> LoadedBody<'a> {
    fn new(load: &'a Load, form: &'a Form, gravity: f32) -> Self {
        let center = load.slot.stored_pose().to_world(form.center());
        let arm = [0, 1].map(|k| (f64::from(load.slot.placed.origin[k]) + 0.5 - center[k]) as f32);
        Self { load, form, arm, gravity, masses: form.masses() }
    }

    /// The velocity that a tick's lift and a `jolt` add.
    fn sped(&self, jolt: Three) -> Three {
        let (lift, masses) = (self.weight(Sum::Lift), self.masses);
        let lifted = [0.0, lift, self.weight(Sum::LiftMoment) + self.arm[0] * lift];
        let most = [MOST_JOLT, MOST_JOLT, MOST_JOLT / self.form.radius()];
        [0, 1, 2].map(|k| {
            (jolt[k] / masses[k]).clamp(-most[k], most[k]) - self.gravity * lifted[k] / masses[k]
        })
    }

    fn count(&self, sum: Sum) -> f32 {
        self.load.sums[sum as usize] as f32
    }

    /// One of the load's sums, as a weight in cells of water.
    fn weight(&self, sum: Sum) -> f32 {
        self.count(sum) / WATER_DENSITY as f32
    }

    /// The rows by which liquid rises between it and close banks, for each row that it sinks.
    fn squeeze(&self) -> f32 {
        self.weight(Sum::Squeeze) / 16.0 / self.underside().max(1.0)
    }

    /// How rough its lift is, from 1 at the surface to an eighth under it, where no rows come and go.
    /// A body that is only just lighter than water needs the finer measure to come up.
    fn coarseness(&self) -> f32 {
        let underside = self.underside();
        if underside > 0.0 { (self.weight(Sum::Waterline) / underside).max(0.125) } else { 1.0 }
    }

    fn underside(&self) -> f32 {
        (self.weight(Sum::WetLevels) + self.weight(Sum::Waterline)) / 2.0
    }

    /// The mass of liquid that moves with the body: about a half disc, as wide as its wet underside.
    fn liquid_under(&self) -> f32 {
        let underside = self.underside();
        let (low, high) = (self.load.slot.placed.low, self.load.slot.placed.high);
        FRAC_PI_8 * underside * underside.min((high[0] - low[0]) as f32)
    }

    /// Applies drag. It solves for the velocity at the tick's end, so that no drag can turn a body back.
    fn dragged(&self, [x, y, spin]: Three, age: u64) -> Three {
        let (form, mass) = (self.form, self.masses[1]);
        let [sides, levels, moment, inertia] =
            [Sum::WetSides, Sum::WetLevels, Sum::WetMoment, Sum::WetInertia]
                .map(|sum| self.weight(sum));
        let [left, up] = self.arm;
        let sideways = (0.08 + 0.5 * x.abs()) * sides + 0.01 * levels;
        // Lift arrives late, which feeds an oscillation by gravity times its age. Drag grows with the age to cancel
        // that.
        let speed = y.abs() + spin.abs() * form.radius();
        let rate = self.gravity * (age.min(16) as f32 + 4.0) + speed;
        let about_center = inertia + left * (2.0 * moment + left * levels) + up * up * sides;
        // Between close banks lift is that much stiffer, and the liquid has to get by that much faster.
        let squeeze = self.squeeze();
        let choked = squeeze * (rate + squeeze * y.abs()) * self.underside();
        let (heave, roll) = (
            mass + rate * levels + choked + WAVE_DRAG * (mass - form.mass),
            form.inertia + rate * about_center,
        );
        let (both, momenta) = (rate * (moment + left * levels), [mass * y, form.inertia * spin]);
        let determinant = (heave * roll - both * both).max(mass * form.inertia);
        [
            x * form.mass / (form.mass + sideways),
            (roll * momenta[0] - both * momenta[1]) / determinant,
            (heave * momenta[1] - both * momenta[0]) / determinant,
        ]
    }

    /// What is left of a velocity once sand, and the water's dead band, have done what they can.
    fn held(&self, mut velocity: Three, now: Three, calm: f32) -> Three {
        let (masses, impact) = (self.masses, |speed: f32| IMPACT * speed * speed / self.gravity);
        let (bed, banks) = (self.count(Sum::Bed), self.load.sums[Sum::Banks as usize]);
        let [left, right] =
            [banks % i64::from(RIGHT_BANK), banks / i64::from(RIGHT_BANK)].map(|n| n as f32);
        let bearing = BEARING
            + BEARING_BY_WIDTH * bed
            + BEARING_BY_DEPTH * left.min(right)
            + impact(now[1].max(0.0));
        let bank = self.gravity * (BANK + impact(now[0]));
        let (waterline, levels) =
            (self.weight(Sum::Waterline).max(0.0), self.weight(Sum::WetLevels));
        let middle = self.count(Sum::BedMoment) / bed.max(1.0);
        let spread =
            (3.0 * (self.count(Sum::BedInertia) / bed.max(1.0) - middle * middle)).max(0.25).sqrt();
        let afloat = self.weight(Sum::WetMoment) / levels.max(1.0);
        // Each has half of the bounds, which are weights and positive upward.
        let pair = |at: f32, apart: f32, least: f32, most: f32| {
            let [least, most] = [least, most].map(|weight| weight * self.gravity / 2.0);
            [at - apart, at + apart].map(|x| Hold {
                way: [0.0, -1.0, -x - self.arm[0]],
                least,
                most,
                given: 0.0,
            })
        };
        let [a, b] = pair(middle, spread, 0.0, bearing * bed + SIDE_FRICTION * (left + right));
        let row = waterline * (1.0 + self.squeeze());
        let [c, d] = pair(afloat, waterline / 8.0, -DEAD_BAND[0] * row, DEAD_BAND[1] * row);
        let most = calm * self.gravity * (levels + self.weight(Sum::WetSides));
        let both_ways = |way: Three, most: f32| Hold { way, least: -most, most, given: 0.0 };
        let e = both_ways([0.0, 1.0, 0.0], most * self.coarseness());
        let f = both_ways([0.0, 0.0, self.form.radius()], most);
        let mut holds = [a, b, c, d, Hold { way: [1.0, 0.0, 0.0], ..a }, e, f];
        for _ in 0..16 {
            let friction = SAND_FRICTION * (holds[0].given + holds[1].given);
            holds[4].least = -friction - bank * right;
            holds[4].most = friction + bank * left;
            let mut acted = false;
            holds.iter_mut().for_each(|hold| acted |= hold.act(&mut velocity, masses));
            if !acted {
                break;
            }
        }
        velocity
    }
}

impl Hold {
    /// Returns whether it has changed what it gives.
    fn act(&mut self, velocity: &mut Three, masses: Three) -> bool {
        if self.least == self.most && self.given == self.least {
            return false;
        }
        let response = [0, 1, 2].map(|k| self.way[k] / masses[k]);
        let along = |other: Three| (0..3).map(|k| self.way[k] * other[k]).sum::<f32>();
        let given =
            (self.given - along(*velocity) / along(response)).max(self.least).min(self.most);
        *velocity = add(*velocity, response.map(|part| part * (given - self.given)));
        std::mem::replace(&mut self.given, given) != given
    }
}
