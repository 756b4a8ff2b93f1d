//! The numbers that vary from one pass, or one tick, to the next.

use super::needs::Needs;
use crate::rules::random;
use bytemuck::{Pod, Zeroable};

/// The flow pass's two partitions take turns, but one goes twice in a row once in this many ticks.
/// Otherwise whatever happens every other tick, as pools do, would always meet the same block edges.
pub const REPEAT_EVERY: u32 = 32;

/// Where [`Params::serial`] wraps: a multiple of both numbers of buffers that take turns.
const SERIALS: u32 = 6 << 28;

/// What one pass of one tick needs to know. The GPU reads it as a uniform.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Params {
    /// The tick's low bits, which choose the partitions.
    pub number: u32,
    /// 1 in the second run of a pass that runs twice.
    pub phase: u32,
    /// How far left of its tile, and how far above it, a block starts.
    pub shift_x: u32,
    pub shift_y: u32,
    /// The key for random chances, made from the seed and the tick.
    pub key: u32,
    /// The key for ties and dithering in movement. It is made from the tick alone, so the seed does not affect it.
    pub shuffle: u32,
    /// Counts the ticks that were run rather than slept through.
    pub serial: u32,
    /// How many tiles around a stirred one are awake.
    pub reach: u32,
    /// 1 to run every tile.
    pub sleepless: u32,
    /// 1 if anything can rise.
    pub rise: u32,
    /// 1 if `ignite` runs.
    pub ignite: u32,
    /// 1 if the pool passes run.
    pub pools: u32,
    /// Where an edit pass's jobs start, and how many there are.
    pub first_job: u32,
    pub jobs: u32,
    /// The world's gravity, and its limit on cells in flight, for the passes of flight.
    pub gravity: i32,
    pub budget: u32,
    /// What a launch is for: a `Cause`.
    pub cause: u32,
    /// The bits of the world's open `Edges`.
    pub open: u32,
    /// 1 if what the GPU remembers of pools is from before the window moved.
    pub relabel: u32,
}

impl Params {
    /// The parameters of a tick. Those for the pass, the serial and sleeping are left at zero for the caller.
    pub fn new(needs: &Needs, seed: u64, tick: u64) -> Self {
        Self {
            number: tick as u32,
            key: random::key(seed, tick),
            shuffle: random::key(u64::MAX, tick),
            rise: needs.rise.into(),
            ignite: needs.ignite.into(),
            pools: needs.pools_in(tick as u32).into(),
            budget: needs.budget,
            open: needs.open.0.into(),
            ..Self::default()
        }
    }

    pub fn next_serial(serial: u32) -> u32 {
        (serial + 1) % SERIALS
    }

    pub fn last_serial(serial: u32) -> u32 {
        (serial + SERIALS - 1) % SERIALS
    }

    /// Which of its two partitions the flow pass uses in this tick.
    pub fn partition(&self) -> u32 {
        (self.number ^ (self.number.wrapping_add(1) / REPEAT_EVERY)) & 1
    }

    /// Whether the flow pass uses the same partition in this tick as in the last.
    pub fn repeats_partition(&self) -> bool {
        self.number % REPEAT_EVERY == REPEAT_EVERY - 1
    }
}
