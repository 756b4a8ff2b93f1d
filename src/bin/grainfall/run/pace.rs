//! How many ticks to run between looks at the world: few enough that Ctrl-C is prompt, and enough
//! that waiting for the GPU costs little.

use super::Args;
use super::running::Running;
use grainfall::Snapshot;
use std::ops::Range;
use std::time::Duration;

/// A batch should take about this long.
const AIM: Duration = Duration::from_millis(200);

pub struct Pace {
    first: u64,
    total: u64,
    done: u64,
    /// How many ticks have lately fitted in [`AIM`].
    size: u64,
    /// Bounds the wait when an edit wakes the whole world in the middle of a batch.
    largest: u64,
    sleeping: bool,
    /// The ticks of the edits still to come, the earliest start last.
    edits: Vec<Range<u64>>,
    /// With `--until-settled`, the value of `done` at which to look next. It does not depend on
    /// timing, so a run stops at the same tick on any machine.
    check: Option<u64>,
}

impl Pace {
    pub fn new(start: &Snapshot, args: &Args) -> Self {
        let (first, grid) = (start.bitmap.tick(), start.bitmap.grid());
        let edits = start.edits.iter().map(|edit| edit.ticks.clone());
        let mut edits: Vec<_> = edits.filter(|ticks| !ticks.is_empty()).collect();
        edits.sort_by_key(|ticks| std::cmp::Reverse(ticks.start));
        let last_edit = edits.iter().map(|ticks| ticks.end).max().unwrap_or(0);
        let cells = u64::from(grid.width()) * u64::from(grid.height());
        Self {
            first,
            total: args.ticks,
            done: 0,
            size: 1,
            largest: ((1 << 27) / cells).clamp(32, 1024),
            sleeping: !args.no_sleep,
            edits,
            check: args.until_settled.then_some(last_edit.saturating_sub(first)),
        }
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    pub fn done(&self) -> u64 {
        self.done
    }

    pub fn is_over(&mut self, running: &Running) -> bool {
        if self.check == Some(self.done) {
            if running.is_settled() {
                return true;
            }
            self.check = Some(self.done + (self.done / 8).clamp(1, 64));
        }
        self.done == self.total
    }

    /// At least 1, unless the run is over.
    pub fn batch(&mut self, running: &Running) -> u64 {
        let now = self.first + self.done;
        while self.edits.pop_if(|ticks| ticks.end <= now).is_some() {}
        let to_next_edit =
            self.edits.last().map_or(u64::MAX, |next| next.start.saturating_sub(now));
        // A world at rest passes any number of ticks at no cost.
        let idle = self.sleeping && to_next_edit > 0 && running.is_at_rest();
        let size = if idle { to_next_edit } else { self.size };
        size.min(self.check.unwrap_or(u64::MAX).min(self.total) - self.done)
    }

    pub fn advance(&mut self, ticks: u64, took: Duration) {
        self.done += ticks;
        let fitting = ticks as f64 * AIM.div_duration_f64(took);
        self.size = (fitting as u64).clamp(1, self.largest.min(4 * self.size));
    }
}
