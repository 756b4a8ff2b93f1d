//! What a world tells its game, beside the mirror.

use crate::Amount;
use std::time::Duration;

/// Names an edit given to [`World::edit`](crate::World::edit). Later edits have greater ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EditId(pub(super) u64);

/// What a [reported](crate::Edit::reported) edit removed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Removal {
    /// The edit.
    pub edit: EditId,
    /// The tick that it came just before.
    pub tick: u64,
    /// What it overwrote with another material, in order of id, air left out.
    pub amounts: Vec<Amount>,
}

/// What a world costs on the GPU. All zero on the CPU backend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The size of its buffers, staging aside.
    pub gpu_bytes: u64,
    /// The bytes of every readback recorded so far.
    pub readback_bytes: u64,
    /// The compute dispatches recorded so far.
    pub dispatches: u64,
}

/// The time spent in one pass over some ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassTime {
    /// The pass's name. The passes may change between releases.
    pub name: &'static str,
    /// The time, summed.
    pub time: Duration,
}
