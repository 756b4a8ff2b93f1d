//! What a row of the table of passes holds.

use super::blocks::{Cpu, OnBlock};
use super::vectors::{Vector, WideVector};
use crate::Bitmap;
use crate::bitmap::throw::Cause;
use crate::layout::Layout;
use crate::rules::{Needs, Params};
use std::ops::Range;

/// One of a GPU world's buffers. `src/gpu/sizes.rs` says what each holds. In a shader it has the same
/// name, in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Buffer {
    Params,
    Sizes,
    Entries,
    Outcomes,
    Strips,
    Payloads,
    Lookouts,
    Handover,
    Flags,
    Awake,
    Hot,
    Shelves,
    Lakes,
    Surfaces,
    Parents,
    PoolRows,
    PoolRecords,
    Edits,
    Removed,
    Request,
    Packet,
    Flyers,
    Ledger,
    Marks,
    Rooms,
    Sums,
    Nodes,
    Airborne,
    Aloft,
    Struck,
    Bodies,
    Atlas,
    Owners,
    Tallies,
    Loads,
    Heard,
}

/// Threads for each word of a grid of tiles, in the passes that make a list of one.
pub const THREADS_PER_WORD: u32 = 8;
/// The scope of those passes.
pub const TILE_WORDS: Scope = Scope::Threads(|layout| THREADS_PER_WORD * layout.tile_words());

/// What a shader runs over.
#[derive(Clone, Copy)]
pub enum Scope {
    /// The items of a list that an earlier pass filled. The shader knows it as `list`.
    List(Buffer),
    /// This many threads.
    Threads(fn(Layout) -> u32),
    /// As many workgroups as its step asks for.
    Step,
}

/// A compute shader, and the buffers that it binds beside `params`, `sizes` and `entries`.
#[derive(Clone, Copy)]
pub struct Kernel {
    /// Its entry point.
    pub name: &'static str,
    pub wgsl: &'static str,
    /// What a graphics card runs instead, to the same effect.
    pub on_hardware: Option<&'static str>,
    pub scope: Scope,
    pub reads: &'static [Buffer],
    pub writes: &'static [Buffer],
    /// A list that it adds to, and knows as `filled`.
    pub fills: Option<Buffer>,
}

/// The [`Kernel`] with this entry point, in this file under `shaders`.
macro_rules! kernel {
    ($name:literal in $path:literal, $scope:expr) => {
        $crate::passes::Kernel {
            name: $name,
            wgsl: $crate::shader::wgsl!($path),
            on_hardware: None,
            scope: $scope,
            reads: &[],
            writes: &[],
            fills: None,
        }
    };
}

pub(crate) use kernel;

impl Kernel {
    pub const fn on_hardware(self, wgsl: &'static str) -> Self {
        Self { on_hardware: Some(wgsl), ..self }
    }

    pub const fn reads(self, reads: &'static [Buffer]) -> Self {
        Self { reads, ..self }
    }

    pub const fn writes(self, writes: &'static [Buffer]) -> Self {
        Self { writes, ..self }
    }

    pub const fn fills(self, list: Buffer) -> Self {
        Self { fills: Some(list), ..self }
    }

    /// The only way to make a pass: it runs once in every tick, on unshifted blocks.
    pub(super) const fn twin(self, twin: Twin) -> Pass {
        Pass {
            kernel: self,
            twin,
            phases: [0, 1],
            shift: |_| [0, 0],
            reach: 1,
            cause: Cause::Edit,
            needed: |_, _| true,
        }
    }
}

/// What the CPU does for a pass.
#[derive(Clone, Copy)]
pub enum Twin {
    /// One generic function, for the block of each listed tile: one at a time, and vectors of them.
    Blocks(OnBlock<u32>, OnBlock<Vector>, OnBlock<WideVector>),
    Whole(fn(&mut Cpu, &mut Bitmap, Params)),
}

/// The [`Twin`] that runs a generic function on blocks.
macro_rules! on_blocks {
    ($twin:path) => {
        $crate::passes::pass::Twin::Blocks($twin, $twin, $twin)
    };
}

pub(super) use on_blocks;

/// A part of a tick, on both backends.
#[derive(Clone, Copy)]
pub struct Pass {
    pub kernel: Kernel,
    pub(super) twin: Twin,
    /// The first, and the one after the last.
    phases: [u32; 2],
    cause: Cause,
    shift: fn(&Params) -> [u32; 2],
    pub(super) reach: u32,
    pub(super) needed: fn(&Needs, u32) -> bool,
}

impl Pass {
    /// Runs it twice in a row. `shift` gives each phase's [`Params::shift_x`] and `shift_y`.
    pub(super) const fn twice(self, shift: fn(&Params) -> [u32; 2]) -> Self {
        Self { phases: [0, 2], shift, ..self }
    }

    /// Runs it once for each of these values of [`Params::phase`].
    pub(super) const fn in_phases(self, phases: Range<u32>) -> Self {
        Self { phases: [phases.start, phases.end], ..self }
    }

    /// Sets its [`Params::cause`].
    pub(super) const fn caused_by(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    /// In a world that needs it, a change can cause another this many tiles away within one tick.
    pub(super) const fn reach(self, reach: u32) -> Self {
        Self { reach, ..self }
    }

    /// Runs it only in some worlds, or in some ticks.
    pub(super) const fn when(self, needed: fn(&Needs, u32) -> bool) -> Self {
        Self { needed, ..self }
    }

    /// The numbers for each of its runs in a tick.
    pub(super) fn phases(&self, tick: Params) -> impl Iterator<Item = Params> {
        (self.phases[0]..self.phases[1]).map(move |phase| {
            let [shift_x, shift_y] = (self.shift)(&Params { phase, ..tick });
            Params { phase, shift_x, shift_y, cause: self.cause as u32, ..tick }
        })
    }
}
