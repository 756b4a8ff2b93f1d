//! The numbers of bodies, and the geometry that takes a cell of the world to a cell of a body.

use super::gpu_atlas::{PAGES_ACROSS, TALLY_WORDS, TO_ATLAS, TO_TALLIES};
use super::pose::Pose;
use crate::Rect;
use crate::base::fixed::{ONE, TOP_SPEED, capped, scale_down};
use crate::engine::feature::constants;
use crate::engine::gpu::sizes::ATLAS_CELLS;
use crate::layout::bits_below;
use crate::rules::WATER_DENSITY;
use bytemuck::{Pod, Zeroable};

/// A blast gives a body, for each cell that it reaches, the momentum with which it throws this weight.
pub const BLAST_WEIGHT: i32 = 2 * WATER_DENSITY as i32;
/// The rows of sand that a body carries along with it, and those whose weight it feels.
pub const RIDING_ROWS: i32 = 32;
pub const LOADING_ROWS: i32 = 64;
/// How far beside a body its liquid is looked for: past other bodies, and then past gaps in the liquid.
pub const RAFT: i32 = 64;
pub const GAP: i32 = 4;
/// How far beside a body a bank counts as close: the cells of one word.
pub const CLOSE_BANK: i32 = 32;
/// The depth of flying sand that is taken to reach the ground.
pub const PACKED: i32 = 32;
/// Farther than across the largest body at any angle.
pub const ACROSS_A_BODY: i32 = 768;
/// The side of the squares in which the GPU stores bodies' cells.
pub const PAGE: u32 = 32;

// Bits of `Placed::flags`.
/// The body is a wader, so it has no cells in the grid.
pub const WADER: u32 = 1;
/// The body has just appeared, or has moved too far to carry anything with it.
pub const JUMPED: u32 = 2;

// A member of a tile's job is a body's number, and these bits.
pub const NUMBER_MASK: u32 = 0xffff;
/// The edit adds or moves the body.
pub const MOVING: u32 = 1 << 16;
/// The edit turns the body into terrain.
pub const FIXING: u32 = 1 << 17;

/// A body as the passes see it. Fractions are in 65,536ths unless they say otherwise.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Placed {
    /// The world's cell in the middle of its box.
    pub origin: [i32; 2],
    /// The centre of the `origin` cell, in the body's own coordinates.
    pub back: [i32; 2],
    /// The centre of the body's first cell in the world, measured from the corner of the `origin` cell.
    pub ahead: [i32; 2],
    /// The cosine and the sine of its angle.
    pub turn: [i32; 2],
    /// The width and height in cells, or zero if there is no such body.
    pub size: [i32; 2],
    /// The first cell of its box in the world, and the one after the last.
    pub low: [i32; 2],
    pub high: [i32; 2],
    /// What its last move did to the origin, in steps of 1/[`ONE`].
    pub shift: [i32; 2],
    /// The cosine less one, and the sine, of that move's turn.
    pub twist: [i32; 2],
    /// The low bits of the tick that the move came just before.
    pub moved: u32,
    /// The most cells that any part of the body went in that move.
    pub reach: i32,
    pub flags: u32,
    spare: u32,
}

impl Placed {
    /// `before` is where it has moved from, just before `tick`.
    pub fn new(size: [u32; 2], pose: Pose, before: Option<Pose>, tick: u64, wader: bool) -> Self {
        let ([cos, sin], at) = (cos_sin(pose.turn).map(i64::from), pose.at.map(|along| along << 6));
        let [width, height] = size.map(i64::from);
        let sides = [[cos * width, -sin * height], [sin * width, cos * height]];
        let end = |pick: fn(i64, i64) -> i64| {
            [0, 1].map(|k| ((at[k] + pick(sides[k][0], 0) + pick(sides[k][1], 0)) >> 16) as i32)
        };
        let (low, high) = (end(i64::min), end(i64::max).map(|last| last + 1));
        let origin = [0, 1].map(|k| (low[k] + high[k]) >> 1);
        let [x, y] = [0, 1].map(|k| (i64::from(origin[k]) << 16) - at[k]);
        let [mid_x, mid_y] = [x + 32_768, y + 32_768];
        let still = Self {
            origin,
            back: [cos * mid_x + sin * mid_y, cos * mid_y - sin * mid_x].map(|v| (v >> 16) as i32),
            // A step short, so that a centre on a cell's edge is in the cell that shows it.
            ahead: [(cos - sin) / 2 - x, (sin + cos) / 2 - y].map(|v| v as i32 - 1),
            turn: [cos as i32, sin as i32],
            size: size.map(|side| side as i32),
            low,
            high,
            moved: tick as u32,
            flags: JUMPED | (WADER * u32::from(wader)),
            ..Self::default()
        };
        before.and_then(|before| still.coming_from(before, pose)).unwrap_or(still)
    }

    /// Adds the move from `before` to `pose`, or returns `None` if it is long enough to count as a jump.
    fn coming_from(self, before: Pose, pose: Pose) -> Option<Self> {
        let [cos, sin] = cos_sin(pose.turn.wrapping_sub(before.turn));
        let twist = [cos - 65_536, sin];
        let centre = self.origin.map(|along| i64::from(along * ONE + ONE / 2));
        let ([x, y], [a, b]) = ([0, 1].map(|k| centre[k] - before.at[k]), twist.map(i64::from));
        let turned = [a * x - b * y, b * x + a * y];
        let shift = [0, 1].map(|k| pose.at[k] - before.at[k] + turned[k] / 65_536);
        let shift = shift.map(|along| along.clamp(-1 << 20, 1 << 20) as i32);
        let moving = Self { shift, twist, flags: self.flags & !JUMPED, ..self };
        let ([left, top], [right, bottom]) = (self.low, self.high);
        let corners = [[left, top], [right, top], [left, bottom], [right, bottom]];
        let most = corners.into_iter().flat_map(|at| moving.travel(at)).map(i32::abs).max()?;
        (most <= TOP_SPEED).then_some(Self { reach: (most + ONE - 1) / ONE, ..moving })
    }

    #[inline(always)]
    pub fn is(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    /// Its box with a margin.
    pub fn bounds(&self, margin: i32) -> Rect {
        let [width, height] = [0, 1].map(|k| (self.high[k] - self.low[k] + 2 * margin) as u32);
        Rect::new(self.low[0] - margin, self.low[1] - margin, width, height)
    }

    /// The cells of the block row at (`x`, `y`) that are within `margin` of its box.
    #[inline(always)]
    pub fn near(&self, x: i32, y: i32, margin: i32) -> u32 {
        if y < self.low[1] - margin || y >= self.high[1] + margin {
            return 0;
        }
        bits_below(self.high[0] + margin - x) & !bits_below(self.low[0] - margin - x)
    }

    /// The body's cell that a cell near its box shows, which may lie outside the body.
    #[inline(always)]
    pub fn shown_at(&self, at: [i32; 2]) -> [i32; 2] {
        let ([x, y], [cos, sin]) = (self.arm(at), self.turn);
        [(self.back[0] + cos * x + sin * y) >> 16, (self.back[1] + cos * y - sin * x) >> 16]
    }

    #[inline(always)]
    pub fn holds(&self, [x, y]: [i32; 2]) -> bool {
        (x as u32) < self.size[0] as u32 && (y as u32) < self.size[1] as u32
    }

    /// Where the centre of one of its cells is, from the origin's corner.
    #[inline(always)]
    pub fn centre_of(&self, [x, y]: [i32; 2]) -> [i32; 2] {
        let [cos, sin] = self.turn;
        [self.ahead[0] + cos * x - sin * y, self.ahead[1] + sin * x + cos * y]
    }

    /// The world's cell in which that centre lies.
    #[inline(always)]
    pub fn place_of(&self, cell: [i32; 2]) -> [i32; 2] {
        let centre = self.centre_of(cell);
        [self.origin[0] + (centre[0] >> 16), self.origin[1] + (centre[1] >> 16)]
    }

    /// The one cell of the world that speaks for a cell of the body. Turned, some are shown twice and
    /// others not at all.
    pub fn home_of(&self, cell: [i32; 2]) -> Option<[i32; 2]> {
        let [x, y] = self.place_of(cell);
        let [across, down] = self.centre_of(cell).map(|along| (along >> 14 & 2) - 1);
        let nearest = [[x, y], [x + across, y], [x, y + down], [x + across, y + down]];
        nearest.into_iter().find(|&at| self.shown_at(at) == cell)
    }

    /// From the origin to a cell of the world.
    #[inline(always)]
    pub fn arm(&self, at: [i32; 2]) -> [i32; 2] {
        [at[0] - self.origin[0], at[1] - self.origin[1]]
    }

    #[inline(always)]
    fn travel(&self, at: [i32; 2]) -> [i32; 2] {
        let ([x, y], [a, b]) = (self.arm(at), self.twist);
        [self.shift[0] + scale_down(a * x - b * y, 6), self.shift[1] + scale_down(b * x + a * y, 6)]
    }

    /// Where its last move would have carried a cell, in steps of 1/[`ONE`].
    #[inline(always)]
    pub fn motion_at(&self, at: [i32; 2]) -> [i32; 2] {
        let [x, y] = self.travel(at);
        [capped(x), capped(y)]
    }

    /// Its velocity at a cell, in the tick with these low bits.
    #[inline(always)]
    pub fn velocity_at(&self, at: [i32; 2], tick: u32) -> [i32; 2] {
        if self.moved == tick { self.motion_at(at) } else { [0, 0] }
    }
}

/// Which body a cell of the world shows, and which of its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Owner(pub u32);

impl Owner {
    #[inline(always)]
    pub fn new(number: u32, [x, y]: [i32; 2]) -> Self {
        Self(number << 18 | (y as u32) << 9 | x as u32)
    }

    #[inline(always)]
    pub fn number(self) -> u32 {
        self.0 >> 18
    }

    #[inline(always)]
    pub fn cell(self) -> [i32; 2] {
        [self.0 & 511, self.0 >> 9 & 511].map(|along| along as i32)
    }
}

/// The sums in a load. Weights are in `Entry::density`'s units, and arms are from the body's origin.
#[derive(Clone, Copy)]
pub enum Sum {
    /// The weight that holds the body up, less what lies on it. `LiftMoment` is that times its arm.
    Lift,
    LiftMoment,
    /// The weight of the liquid against its sides, and against its tops and bottoms.
    WetSides,
    WetLevels,
    /// `WetLevels` times its arm. `WetInertia` is both wet weights times their arms squared.
    WetMoment,
    WetInertia,
    /// The weight of the liquid against the body's bottoms less that against its tops, which is the lift that one
    /// more row would give.
    Waterline,
    /// The weight of the liquid against its bottoms, times how many sixteenths of a row that rises between
    /// it and close banks for each row that it sinks.
    Squeeze,
    /// The grains that it stands on, their arms, and their arms squared.
    Bed,
    BedMoment,
    BedInertia,
    /// The grains against its left side, and from [`RIGHT_BANK`] up those against its right.
    Banks,
    /// The momentum that it was given since it was last weighed, with speeds in cells a tick; and
    /// its moment about the centre of the world's first cell.
    JoltX,
    JoltY,
    JoltSpin,
}

pub const SUMS: usize = Sum::JoltSpin as usize + 1;
pub const RIGHT_BANK: i32 = 1 << 20;

// Bits of the notice that a `BodyReport` gives for each body.
/// Something changed near the body in the last two ticks.
pub const DISTURBED: u32 = 1;
/// One of the body's cells has changed since the last report.
pub const DAMAGED: u32 = 2;

/// The cosine and the sine, in 65,536ths, of an angle in 65,536ths of a turn. It uses integers, since
/// floating-point results differ between platforms.
pub fn cos_sin(turn: u16) -> [i32; 2] {
    const QUARTER: i64 = 1 << 14;
    /// With 30 bits of fraction, as the series has.
    const HALF_PI: i64 = 1_686_629_713;
    let sine = |steps: i64| {
        let x = steps * HALF_PI / QUARTER;
        let series = (1..=6).rfold(1 << 30, |rest, n| {
            (1 << 30) - ((((x * x) >> 30) * rest) >> 30) / (2 * n * (2 * n + 1))
        });
        ((x * series + (1 << 43)) >> 44) as i32
    };
    let part = i64::from(turn) % QUARTER;
    let (cos, sin) = (sine(QUARTER - part), sine(part));
    [[cos, sin], [-sin, cos], [-cos, -sin], [sin, -cos]][usize::from(turn >> 14)]
}

#[cfg(test)]
#[test]
fn every_sine_is_within_a_step_of_the_true_one() {
    for turn in 0..=u16::MAX {
        let (sin, cos) = (f64::from(turn) / 65_536.0 * std::f64::consts::TAU).sin_cos();
        for (ours, exact) in cos_sin(turn).into_iter().zip([cos, sin]) {
            assert!((f64::from(ours) - exact * 65_536.0).abs() < 0.51, "{turn}");
        }
    }
}

/// The numbers that the shaders share with their twins.
pub fn wgsl_constants() -> String {
    [
        constants!("u": PAGE, WADER, JUMPED, NUMBER_MASK, MOVING, FIXING, SUMS, DISTURBED, DAMAGED),
        constants!("u": PAGES_ACROSS, TALLY_WORDS, TO_ATLAS, TO_TALLIES, ATLAS_CELLS),
        constants!("u": LIFT = Sum::Lift, LIFT_MOMENT = Sum::LiftMoment, WET_SIDES = Sum::WetSides),
        constants!("u": WET_LEVELS = Sum::WetLevels, WET_MOMENT = Sum::WetMoment),
        constants!("u": WET_INERTIA = Sum::WetInertia, WATERLINE = Sum::Waterline),
        constants!("u": SQUEEZE = Sum::Squeeze, BED = Sum::Bed, BED_MOMENT = Sum::BedMoment),
        constants!("u": BED_INERTIA = Sum::BedInertia, BANKS = Sum::Banks, JOLT_X = Sum::JoltX),
        constants!("i": BLAST_WEIGHT, RIDING_ROWS, LOADING_ROWS, RAFT, GAP, CLOSE_BANK, PACKED),
        constants!("i": ACROSS_A_BODY, RIGHT_BANK),
    ]
    .concat()
}
