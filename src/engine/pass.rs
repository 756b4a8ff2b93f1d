//! What a row of the table of passes holds.

use super::blocks::{BlockRunner, OnBlock};
use super::needs::Needs;
use super::params::Params;
use super::vectors::{Vector, WideVector};
use crate::layout::Layout;
use crate::storage::Storage;
use std::ops::Range;

/// One of a GPU world's buffers. `src/engine/gpu/sizes.rs` says what each holds. In a shader it has the same
/// name, in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Buffer {
    Params,
    Sizes,
    Entries,
    Thermals,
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
    PoolHeat,
    HeatRows,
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
/// The scope of the passes that turn a grid of tiles into a list.
pub const TILE_WORDS: Scope = Scope::Threads(|layout| THREADS_PER_WORD * layout.tile_words());

/// What a shader runs over.
#[derive(Clone, Copy)]
pub enum Scope {
    /// The items of a list that an earlier pass filled. The shader knows it as `list`.
    List(Buffer),
    /// A number of threads that follows from the world's layout.
    Threads(fn(Layout) -> u32),
    /// As many workgroups as its step asks for.
    Step,
}

/// A compute shader, and the buffers that it binds beside `params`, `sizes`, `entries` and `thermals`.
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
        $crate::engine::pass::Kernel {
            name: $name,
            wgsl: $crate::engine::shader::wgsl!($path),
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
    pub const fn twin<T>(self, twin: T) -> Pass<T> {
        let plan = PassPlan {
            kernel: self,
            phases: [0, 1],
            shift: |_| [0, 0],
            reach: 1,
            cause: 0,
            batched: false,
            needed: |_, _| true,
        };
        Pass { plan, twin }
    }
}

/// What the CPU does for a pass that needs only the grid.
#[derive(Clone, Copy)]
pub enum GridTwin {
    /// One generic function, for the block of each listed tile: one at a time, and vectors of them.
    Blocks(OnBlock<u32>, OnBlock<Vector>, OnBlock<WideVector>),
    Whole(fn(&mut BlockRunner, &mut Storage, Params)),
}

/// The [`GridTwin`] that runs a generic function on blocks.
macro_rules! on_blocks {
    ($twin:path) => {
        $crate::engine::pass::GridTwin::Blocks($twin, $twin, $twin)
    };
}

pub(crate) use on_blocks;

/// A part of a tick, on both backends. Each feature has its own type `T` for the CPU's twins, which names
/// the state that they need.
#[derive(Clone, Copy)]
pub struct Pass<T> {
    pub plan: PassPlan,
    pub twin: T,
}

/// A pass's shader, and when it runs.
#[derive(Clone, Copy)]
pub struct PassPlan {
    pub kernel: Kernel,
    /// The range of phases that run: the first, and the one after the last.
    phases: [u32; 2],
    cause: u32,
    shift: fn(&Params) -> [u32; 2],
    pub reach: u32,
    /// Whether its shader runs `PHASES_AT_ONCE` phases, from the one that it is given.
    pub batched: bool,
    /// Whether the pass runs, given the world's needs and the low bits of the tick.
    pub needed: fn(&Needs, u32) -> bool,
}

impl<T: Copy> Pass<T> {
    /// Runs it twice in a row. `shift` gives each phase's [`Params::shift_x`] and `shift_y`.
    pub const fn twice(mut self, shift: fn(&Params) -> [u32; 2]) -> Self {
        (self.plan.phases, self.plan.shift) = ([0, 2], shift);
        self
    }

    /// Runs it once for each of these values of [`Params::phase`].
    pub const fn in_phases(mut self, phases: Range<u32>) -> Self {
        self.plan.phases = [phases.start, phases.end];
        self
    }

    pub const fn batched(mut self) -> Self {
        self.plan.batched = true;
        self
    }

    /// Sets its [`Params::cause`].
    pub const fn caused_by(mut self, cause: u32) -> Self {
        self.plan.cause = cause;
        self
    }

    /// In a world that needs it, a change can cause another this many tiles away within one tick.
    pub const fn reach(mut self, reach: u32) -> Self {
        self.plan.reach = reach;
        self
    }

    /// Runs it only in some worlds, or in some ticks.
    pub const fn when(mut self, needed: fn(&Needs, u32) -> bool) -> Self {
        self.plan.needed = needed;
        self
    }
}

impl PassPlan {
    /// The numbers for each of its runs in a tick. There are none if the world does not need it then.
    pub fn runs(&self, needs: Needs, tick: Params) -> impl Iterator<Item = Params> {
        let [first, end] = if (self.needed)(&needs, tick.number) { self.phases } else { [0, 0] };
        (first..end).map(move |phase| {
            let [shift_x, shift_y] = (self.shift)(&Params { phase, ..tick });
            Params { phase, shift_x, shift_y, cause: self.cause, ..tick }
        })
    }
}
