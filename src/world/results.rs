//! What a world tells its game, beside the mirror.

use crate::base::cell::Turnover;
use crate::{Amount, EditId};
use std::time::Duration;

/// What a [reported](crate::Edit::reported) edit removed, and what it wrote.
///
/// A scheduled edit has one for each of its ticks. While 65,536 reports wait to be taken, it adds to
/// its last one instead.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Removal {
    /// The edit.
    pub edit: EditId,
    /// The tick that it came just before.
    pub tick: u64,
    /// In order of id, air left out. `cells` counts those that it overwrote with another material.
    /// `mass` is theirs, and what it took from cells that kept their material.
    pub amounts: Vec<Amount>,
    /// Likewise the cells that it made, with their mass and what it added to others. A blast's debris is
    /// not among them.
    pub written: Vec<Amount>,
}

impl Removal {
    pub(super) fn new(edit: EditId, tick: u64, Turnover { removed, written }: &Turnover) -> Self {
        Self { edit, tick, amounts: removed.amounts(), written: written.amounts() }
    }

    /// Adds the amounts of another report to this one's.
    pub(super) fn absorb(&mut self, other: Self) {
        for (sum, more) in [(&mut self.amounts, other.amounts), (&mut self.written, other.written)]
        {
            for amount in more {
                match sum.binary_search_by_key(&amount.material, |known| known.material) {
                    Ok(at) => {
                        sum[at].cells += amount.cells;
                        sum[at].mass += amount.mass;
                    }
                    Err(at) => sum.insert(at, amount),
                }
            }
        }
    }
}

/// What a world costs on the GPU. On the CPU backend only `shown_bytes` is counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The size of its buffers, staging aside. It grows when the world first needs
    /// sidecars, colours, pools, flight or bodies.
    pub gpu_bytes: u64,
    /// The bytes of every readback recorded so far.
    pub readback_bytes: u64,
    /// The compute dispatches recorded so far.
    pub dispatches: u64,
    /// The bytes that a CPU world has sent so far to be [drawn](crate::World::show_on).
    pub shown_bytes: u64,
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
