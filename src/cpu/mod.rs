//! The CPU twin: the shaders' passes under the same names, with the same sleeping.
//!
//! Each pass is written once, against [`Word`]. With `u32` on one thread it is the plain twin; the
//! fast path runs the same lines on eight blocks at a time, and rows of blocks on several threads.

mod burn;
mod cells;
mod fall;
mod finish;
mod flow;
mod pools;
mod react;
mod relay;
mod slide;

use crate::Bitmap;
use crate::bitmap::BitGrid;
use crate::layout::{MARGIN, TILE, ones};
use crate::rules::{Pass, REPEAT_EVERY, Scope, Stages, Tick, Word};
use burn::Surroundings;
use cells::Band;
use fearless_simd::{Level, Simd, SimdFrom, u32x8};
use pools::Pools;
use relay::Calls;

/// With fewer awake tiles, waking other threads costs more than it saves.
#[cfg(feature = "threads")]
const TILES_WORTH_THREADS: u32 = 96;

/// What the CPU's ticks need beside the bitmap.
pub struct CpuEngine {
    /// The vector instructions to use, or none for the plain twin.
    level: Option<Level>,
    notes: Vec<u32>,
    calls: Calls,
    pools: Pools,
}

impl CpuEngine {
    pub fn new(bitmap: &Bitmap, plain: bool) -> Self {
        let notes = vec![0; bitmap.planes.lookouts.len()];
        let (calls, pools) = (Calls::default(), Pools::new(bitmap.layout()));
        Self { level: (!plain).then(Level::new), notes, calls, pools }
    }

    pub fn is_plain(&self) -> bool {
        self.level.is_none()
    }

    /// Calls `done` after each pass.
    pub fn tick(
        &mut self,
        bitmap: &mut Bitmap,
        stages: Stages,
        tick: Tick,
        mut done: impl FnMut(Pass),
    ) {
        let awake = mark(bitmap, tick);
        for (pass, phase) in stages.passes(bitmap.tick) {
            let tick = tick.for_pass(pass, phase);
            match pass {
                Pass::Mark => {}
                Pass::Relay => relay::relay(bitmap, std::mem::take(&mut self.calls)),
                _ if pass.scope() == Scope::AwakeTiles => {
                    self.run_blocks(bitmap, &awake, pass, tick)
                }
                _ => self.pools.run(bitmap, &awake, pass, tick),
            }
            done(pass);
        }
    }

    /// Runs a pass on the block of each awake tile.
    fn run_blocks(&mut self, bitmap: &mut Bitmap, awake: &BitGrid, pass: Pass, tick: Tick) {
        let Bitmap { planes, rules, flags, .. } = bitmap;
        let (index, calls) = (planes.index, &self.calls);
        // `ignite` reads beyond its own rows, and so gets every strip, but none to write.
        let (shared, owned): (&[u16], &mut [u16]) = match pass {
            Pass::Ignite => (&planes.strips, &mut []),
            _ => (&[], &mut planes.strips),
        };
        let world = Surroundings { index, strips: shared };

        let skipped = (MARGIN - tick.shift_y) as usize;
        let mut strips = bands_of(owned, index.strips_per_row(), skipped);
        let rest = bands_of(&mut planes.sidecars, index.layout.width as usize, skipped)
            .zip(bands_of(&mut planes.lookouts, index.pitch, skipped))
            .zip(bands_of(&mut self.notes, index.pitch, skipped));
        let mut bands = Vec::new();
        for (row, ((sidecars, lookouts), notes)) in (0..awake.down).zip(rest) {
            let strips = strips.next().unwrap_or_default();
            if awake.row(row).any(|word| word != 0) {
                let mut index = index;
                index.top = (row * TILE) as i32 - tick.shift_y as i32;
                bands.push((
                    row,
                    Band { index, strips, sidecars, lookouts, notes, rules, flags, calls, tick },
                ));
            }
        }

        let level = self.level;
        let run = |(row, mut band): (u32, Band)| match level.and_then(vectors) {
            Some(simd) => run_band(u32x8::simd_from(simd, 0), &mut band, world, awake, row, pass),
            None => run_band(0, &mut band, world, awake, row, pass),
        };
        #[cfg(feature = "threads")]
        if level.is_some() && awake.words().map(u32::count_ones).sum::<u32>() >= TILES_WORTH_THREADS
        {
            use rayon::prelude::*;
            return bands.into_par_iter().for_each(run);
        }
        bands.into_iter().for_each(run);
    }
}

/// The vector instructions that are worth a copy of every pass, if this CPU has them.
fn vectors(level: Level) -> Option<impl Simd> {
    cfg_select! {
        any(target_arch = "x86", target_arch = "x86_64") => level.as_avx2(),
        target_arch = "aarch64" => level.as_neon(),
        _ => Some(level).and(None::<fearless_simd::Fallback>),
    }
}

/// The tiles that this tick visits. The twin of `shaders/mark.wgsl`.
fn mark(bitmap: &mut Bitmap, tick: Tick) -> BitGrid {
    let awake = bitmap.flags.awake(tick.reach);
    if tick.sleepless != 0 {
        awake.set_rect(crate::Rect::new(0, 0, awake.across, awake.down));
    }
    bitmap.flags.age(tick.number % REPEAT_EVERY == REPEAT_EVERY - 1);
    awake
}

fn bands_of<T>(
    items: &mut [T],
    per_row: usize,
    skipped_rows: usize,
) -> std::slice::ChunksMut<'_, T> {
    items.get_mut(skipped_rows * per_row..).unwrap_or_default().chunks_mut(per_row * TILE as usize)
}

/// Spare lanes run sleeping tiles, which by definition changes nothing.
fn run_band<W: Word>(
    w: W,
    band: &mut Band,
    world: Surroundings,
    awake: &BitGrid,
    row: u32,
    pass: Pass,
) {
    let mut done = 0;
    for (first, word) in (0..).step_by(32).zip(awake.row(row)) {
        for tile in ones(word).map(|bit| first + bit) {
            if tile < done {
                continue;
            }
            done = tile + W::LANES as u32;
            let (x, top) = ((tile * TILE) as i32 - band.tick.shift_x as i32, band.index.top);
            match pass {
                Pass::React => react::react(w, band, x, top),
                Pass::Ignite => burn::ignite(w, band, world, x, top),
                Pass::Burn => burn::burn(w, band, x, top),
                Pass::Fall => fall::fall(w, band, x, top),
                Pass::Flow => flow::flow(w, band, x, top),
                _ => finish::finish(w, band, x, top),
            }
        }
    }
}
