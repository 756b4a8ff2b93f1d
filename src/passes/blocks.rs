//! Runs a tick's passes on the CPU, and gives each thread its share of the blocks.
//!
//! A pass over blocks is written once, against [`Word`]. With `u32` on one thread it is the plain twin;
//! the fast path runs the same lines on eight blocks at a time, and rows of blocks on several threads.

use super::flight::Air;
use super::flight::explode::Fuses;
use super::pass::Twin;
use super::pools::Pools;
use super::relay::Calls;
use super::{Buffer, Pass};
use crate::Bitmap;
use crate::bitmap::planes::Index;
use crate::bitmap::throw::Struck;
use crate::bitmap::{BitGrid, Flags};
use crate::layout::{Color, MARGIN, Sidecar, TILE, ones};
use crate::rules::{Needs, Params, Rules, Word};
use fearless_simd::{Level, SimdFrom, u32x8};

/// With fewer awake tiles, waking other threads costs more than it saves.
#[cfg(feature = "threads")]
const TILES_WORTH_THREADS: u32 = 96;

// The vector instructions that are worth a copy of every pass, and whether this CPU has them.
cfg_select! {
    any(target_arch = "x86", target_arch = "x86_64") => {
        pub type Simd = fearless_simd::x86::Avx2;
        pub const DETECT: fn(Level) -> Option<Simd> = Level::as_avx2;
    }
    target_arch = "aarch64" => {
        pub type Simd = fearless_simd::aarch64::Neon;
        pub const DETECT: fn(Level) -> Option<Simd> = Level::as_neon;
    }
    all(target_arch = "wasm32", target_feature = "simd128") => {
        pub type Simd = fearless_simd::wasm32::WasmSimd128;
        pub const DETECT: fn(Level) -> Option<Simd> = Level::as_wasm_simd128;
    }
    _ => {
        pub type Simd = fearless_simd::Fallback;
        pub const DETECT: fn(Level) -> Option<Simd> = |_| None;
    }
}

pub type Vector = u32x8<Simd>;

/// A pass on the block whose top left cell is given, and on as many to its right as `W` has lanes.
pub type OnBlock<W> = fn(W, &mut Band, i32, i32);

/// What the CPU's ticks need beside the bitmap.
pub struct Cpu {
    /// One thread, and one block at a time.
    plain: bool,
    pub(super) awake: BitGrid,
    handovers: Vec<u32>,
    pub(super) calls: Calls,
    pub(super) pools: Pools,
    pub(super) air: Air,
    pub(super) fuses: Fuses,
    /// What the last pass that throws cells has left for `launch`.
    pub(super) struck: Vec<Struck>,
}

/// The 32 rows under one row of a pass's blocks. No other thread has them.
pub struct Band<'a> {
    pub index: Index,
    /// Empty in a pass that only reads the strips.
    pub strips: &'a mut [u16],
    /// In such a pass, the whole world's.
    pub all_strips: &'a [u16],
    pub sidecars: &'a mut [Sidecar],
    /// Empty in a world without them.
    pub colors: &'a mut [Color],
    pub lookouts: &'a mut [u32],
    /// A word for each block row, which one pass hands over to the next.
    pub handovers: &'a mut [u32],
    pub rules: &'a Rules,
    pub flags: &'a Flags,
    pub calls: &'a Calls,
    pub fuses: &'a Fuses,
    pub params: Params,
}

impl Band<'_> {
    /// The word handed over for the block row at (`x`, `y`).
    #[inline(always)]
    pub fn handover(&mut self, x: i32, y: i32) -> &mut u32 {
        &mut self.handovers[self.handover_index(x, y)]
    }

    #[inline(always)]
    pub fn handover_index(&self, x: i32, y: i32) -> usize {
        (y - self.index.top) as usize * self.index.pitch
            + (x + TILE as i32) as usize / TILE as usize
    }
}

impl Cpu {
    pub fn new(bitmap: &Bitmap, plain: bool) -> Self {
        let (awake, handovers) = (BitGrid::new(0, 0), vec![0; bitmap.planes.lookouts.len()]);
        Self {
            plain,
            awake,
            handovers,
            calls: Calls::default(),
            pools: Pools::new(bitmap.layout()),
            air: Air::default(),
            fuses: Fuses::default(),
            struck: Vec::new(),
        }
    }

    pub fn is_plain(&self) -> bool {
        self.plain
    }

    /// Calls `done` with the name of each pass, after it.
    pub fn tick(
        &mut self,
        bitmap: &mut Bitmap,
        needs: Needs,
        tick: Params,
        mut done: impl FnMut(&'static str),
    ) {
        bitmap.flags.events.tick = tick.number;
        let simd = if self.plain { None } else { DETECT(Level::new()) };
        for (pass, params) in super::of_tick(needs, tick) {
            match (pass.twin, simd) {
                (Twin::Whole(twin), _) => twin(self, bitmap, params),
                (Twin::Blocks(twin, _), None) => self.each_block(0, twin, bitmap, pass, params),
                (Twin::Blocks(_, twin), Some(simd)) => {
                    self.each_block(Vector::simd_from(simd, 0), twin, bitmap, pass, params);
                }
            }
            done(pass.kernel.name);
        }
    }

    /// Runs a pass on the block of each awake tile.
    fn each_block<W: Word + Sync>(
        &mut self,
        w: W,
        twin: OnBlock<W>,
        bitmap: &mut Bitmap,
        pass: &Pass,
        params: Params,
    ) {
        let Bitmap { planes, rules, flags, .. } = bitmap;
        let (index, calls, awake) = (planes.index, &self.calls, &self.awake);
        let (all_strips, owned): (&[u16], &mut [u16]) =
            match pass.kernel.reads.contains(&Buffer::Strips) {
                true => (&planes.strips, &mut []),
                false => (&[], &mut planes.strips),
            };

        let skipped = (MARGIN - params.shift_y) as usize;
        let mut strips = bands_of(owned, index.strips_per_row(), skipped);
        let mut colors = bands_of(&mut planes.colors, index.layout.width as usize, skipped);
        let rest = bands_of(&mut planes.sidecars, index.layout.width as usize, skipped)
            .zip(bands_of(&mut planes.lookouts, index.pitch, skipped))
            .zip(bands_of(&mut self.handovers, index.pitch, skipped));
        let mut bands = Vec::new();
        for (row, ((sidecars, lookouts), handovers)) in (0..awake.down).zip(rest) {
            let strips = strips.next().unwrap_or_default();
            let colors = colors.next().unwrap_or_default();
            if awake.row(row).any(|word| word != 0) {
                let index = Index { top: (row * TILE) as i32 - params.shift_y as i32, ..index };
                let band = Band {
                    index,
                    strips,
                    all_strips,
                    sidecars,
                    colors,
                    lookouts,
                    handovers,
                    rules,
                    flags,
                    calls,
                    fuses: &self.fuses,
                    params,
                };
                bands.push((row, band));
            }
        }

        let run = |(row, mut band): (u32, Band)| run_band(w, twin, &mut band, awake.row(row));
        #[cfg(feature = "threads")]
        if !self.plain && awake.words().map(u32::count_ones).sum::<u32>() >= TILES_WORTH_THREADS {
            use rayon::prelude::*;
            return bands.into_par_iter().for_each(run);
        }
        bands.into_iter().for_each(run);
    }
}

fn bands_of<T>(
    items: &mut [T],
    per_row: usize,
    skipped_rows: usize,
) -> std::slice::ChunksMut<'_, T> {
    items.get_mut(skipped_rows * per_row..).unwrap_or_default().chunks_mut(per_row * TILE as usize)
}

/// Spare lanes run sleeping tiles, which by definition changes nothing.
fn run_band<W: Word>(w: W, twin: OnBlock<W>, band: &mut Band, awake: impl Iterator<Item = u32>) {
    let mut done = 0;
    for (first, word) in (0..).step_by(32).zip(awake) {
        for tile in ones(word).map(|bit| first + bit) {
            if tile >= done {
                done = tile + W::LANES as u32;
                twin(w, band, (tile * TILE) as i32 - band.params.shift_x as i32, band.index.top);
            }
        }
    }
}
