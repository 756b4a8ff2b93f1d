//! Runs a tick's passes on the CPU, and gives each thread its share of the blocks.
//!
//! A pass over blocks is written once, against [`Word`]. With `u32` on one thread it is the plain twin;
//! the fast path runs the same lines on 8 or 16 blocks at a time, and rows of blocks on several threads.

use super::handoff::{Calls, Fuses};
use super::params::Params;
use super::pass::{Buffer, GridTwin, Kernel, Pass, Scope};
use super::thread_pool::ThreadPool;
use super::vectors::{vector, wide_vector};
use crate::CellPos;
use crate::layout::payload::Arrays;
use crate::layout::{MARGIN, STRIP, TILE, bits_below};
use crate::rules::Rules;
use crate::rules::word::{NARROW_LANES, Word};
use crate::storage::Storage;
use crate::storage::bits::BitGrid;
use crate::storage::flags::Flags;
use crate::storage::planes::Index;

/// A pass on the block whose top left cell is given, and on as many to its right as `W` has lanes.
pub type OnBlock<W> = fn(W, &mut Band, i32, i32);

/// A pass on the block at `x` and on some to its right, given how many in a row it would take to reach the
/// last of the next 16 that is wanted. Returns how many it took.
type OnBlocks<'a> = dyn Fn(&mut Band, i32, u32) -> u32 + Sync + 'a;

/// Runs passes over blocks on the CPU, and keeps what they hand to each other.
pub struct BlockRunner {
    /// Whether to run as the plain twin: on one thread, and one block at a time.
    plain: bool,
    /// The threads of this tick.
    pub threads: ThreadPool,
    pub(crate) awake: BitGrid,
    pub(crate) hot: BitGrid,
    handovers: Vec<u32>,
    insides: Vec<u32>,
    pub(crate) calls: Calls,
    pub fuses: Fuses,
}

/// The 32 rows under one row of a pass's blocks. No other thread has them.
pub struct Band<'a> {
    pub index: Index,
    /// The band's own strips. This is empty in a pass that only reads the strips.
    pub strips: &'a mut [u16],
    /// The whole world's strips, in a pass that only reads them.
    pub all_strips: &'a [u16],
    pub payloads: Arrays<&'a mut [u32]>,
    pub lookouts: &'a mut [u32],
    /// A word for each block row, which one pass hands over to the next.
    pub handovers: &'a mut [u32],
    /// Which cells of each block row are between the side walls, laid out like a row of lookouts.
    pub insides: &'a [u32],
    pub rules: &'a Rules,
    pub flags: &'a Flags,
    pub hot: &'a BitGrid,
    pub calls: &'a Calls,
    pub fuses: &'a Fuses,
    pub params: Params,
    /// The world's top left cell, in the plane.
    pub origin: CellPos,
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

impl BlockRunner {
    pub fn new(storage: &Storage, plain: bool) -> Self {
        let (awake, handovers) = (BitGrid::new(0, 0), vec![0; storage.planes.lookouts.len()]);
        let index = storage.planes.index;
        let mut insides = vec![0; index.pitch];
        for x in (-(MARGIN as i32)..index.layout.width as i32).step_by(STRIP as usize) {
            insides[index.lookout(x, index.top)] = index.layout.inside(x, 0);
        }
        Self {
            plain,
            threads: ThreadPool::default(),
            insides,
            awake,
            hot: BitGrid::new(storage.layout().tiles_across, storage.layout().tiles_down),
            handovers,
            calls: Calls::default(),
            fuses: Fuses::default(),
        }
    }

    pub fn is_plain(&self) -> bool {
        self.plain
    }

    /// Hands a word for each row of a tile over to the next pass over unshifted blocks.
    pub fn hand_over(
        &mut self,
        index: Index,
        [column, row]: [u32; 2],
        words: &[u32; TILE as usize],
    ) {
        let first = (MARGIN + row * TILE) as usize * index.pitch + column as usize + 1;
        self.handovers[first..]
            .iter_mut()
            .step_by(index.pitch)
            .zip(words)
            .for_each(|(to, from)| *to = *from);
    }

    /// Runs one phase of a pass.
    pub fn run(&mut self, storage: &mut Storage, pass: &Pass<GridTwin>, params: Params) {
        let (on_one, on_vector, on_wide) = match pass.twin {
            GridTwin::Whole(twin) => return twin(self, storage, params),
            GridTwin::Blocks(on_one, on_vector, on_wide) => (on_one, on_vector, on_wide),
        };
        let (vector, wide) = if self.plain { (None, None) } else { (vector(), wide_vector()) };
        self.each_band(storage, &pass.plan.kernel, params, &|band, x, wanted| {
            let top = band.index.top;
            match (vector, wide.filter(|_| wanted > NARROW_LANES as u32)) {
                (None, _) => run(0, on_one, band, x, top),
                (Some(w), None) => run(w, on_vector, band, x, top),
                (_, Some(w)) => run(w, on_wide, band, x, top),
            }
        });
    }

    /// Runs a pass on the block of each listed tile.
    fn each_band(
        &mut self,
        storage: &mut Storage,
        kernel: &Kernel,
        params: Params,
        twin: &OnBlocks,
    ) {
        let (origin, Storage { planes, rules, flags, .. }) = (storage.grid().origin(), storage);
        let is_hot = matches!(kernel.scope, Scope::List(Buffer::Hot));
        let (index, calls, listed) =
            (planes.index, &self.calls, if is_hot { &self.hot } else { &self.awake });
        let (all_strips, owned): (&[u16], &mut [u16]) = match kernel.reads.contains(&Buffer::Strips)
        {
            true => (&planes.strips, &mut []),
            false => (&[], &mut planes.strips),
        };

        let skipped = (MARGIN - params.shift_y) as usize;
        let mut strips = bands_of(owned, index.strips_per_row(), skipped);
        let width = index.layout.width as usize;
        let rest = (planes.payloads.chunks(skipped * width, TILE as usize * width))
            .zip(bands_of(&mut planes.lookouts, index.pitch, skipped))
            .zip(bands_of(&mut self.handovers, index.pitch, skipped));
        let mut bands = Vec::new();
        for (row, ((payloads, lookouts), handovers)) in (0..listed.down).zip(rest) {
            let strips = strips.next().unwrap_or_default();
            let top = (row * TILE) as i32 - params.shift_y as i32;
            if top < index.layout.height as i32 && listed.row(row).any(|word| word != 0) {
                let index = Index { top, ..index };
                let band = Band {
                    index,
                    strips,
                    all_strips,
                    payloads,
                    lookouts,
                    handovers,
                    insides: &self.insides,
                    rules,
                    flags,
                    hot: &self.hot,
                    calls,
                    fuses: &self.fuses,
                    params,
                    origin,
                };
                bands.push((row, band));
            }
        }

        self.threads
            .share(bands.into_iter(), |(row, mut band)| run_band(twin, &mut band, listed, row));
    }
}

fn bands_of<T>(
    items: &mut [T],
    per_row: usize,
    skipped_rows: usize,
) -> std::slice::ChunksMut<'_, T> {
    items.get_mut(skipped_rows * per_row..).unwrap_or_default().chunks_mut(per_row * TILE as usize)
}

fn run<W: Word>(w: W, twin: OnBlock<W>, band: &mut Band, x: i32, top: i32) -> u32 {
    twin(w, band, x, top);
    W::LANES as u32
}

/// Reads a band's strips in order. Passes go down them by columns, which the processor's prefetcher cannot follow.
fn prefetch(band: &Band) {
    const STRIPS_PER_CACHE_LINE: usize = 32;
    let row = band.index.strips_per_row();
    let first = (band.index.top + MARGIN as i32) as usize * row;
    let strips = if band.strips.is_empty() {
        &band.all_strips[first..][..TILE as usize * row]
    } else {
        &*band.strips
    };
    let lines = strips.iter().step_by(STRIPS_PER_CACHE_LINE);
    std::hint::black_box(lines.fold(0, |all, strip| all ^ strip));
}

/// Spare lanes run tiles that are not listed, which by definition changes nothing.
fn run_band(twin: &OnBlocks, band: &mut Band, listed: &BitGrid, row: u32) {
    if 2 * listed.row(row).map(u32::count_ones).sum::<u32>() > listed.across {
        prefetch(band);
    }
    let shift = band.params.shift_x;
    // The last tile's block may lie wholly outside the world.
    let (mut tile, end) = (0, (band.index.layout.width + shift).div_ceil(TILE));
    while tile < end {
        let next = listed.window(tile, row) & bits_below((end - tile) as i32);
        tile += match next.trailing_zeros() {
            0 => twin(band, (tile * TILE) as i32 - shift as i32, (next & 0xffff).ilog2() + 1),
            unlisted => unlisted,
        };
    }
}
