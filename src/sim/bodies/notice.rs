//! The request that a game makes about its bodies, and the report that it gets at the end of a step.

use super::constants::{DAMAGED, DISTURBED, GAP, SUMS, Sum};
use super::table::Slot;
use super::{Bodies, Surroundings};
use crate::Stamp;
use crate::base::ids::BodyId;
use crate::engine::thread_pool::ThreadPool;
use crate::layout::TILE;
use crate::storage::Storage;
use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Clone, Debug, Default)]
pub struct BodyRequest {
    /// A number of the caller's choice, which comes back in the report.
    pub number: u64,
    /// The first step that ends after this tick makes the report.
    pub tick: u64,
    pub weigh: BTreeSet<BodyId>,
    pub fetch: BTreeSet<BodyId>,
}

impl BodyRequest {
    /// Whether the request asks only which bodies are disturbed or damaged. In a world at rest none is.
    pub fn is_idle(&self) -> bool {
        self.weigh.is_empty() && self.fetch.is_empty()
    }

    /// Merges in an earlier request that has had no report yet.
    pub fn absorb(&mut self, mut earlier: Self) {
        self.number = self.number.max(earlier.number);
        self.weigh.append(&mut earlier.weigh);
        self.fetch.append(&mut earlier.fetch);
    }
}

#[derive(Clone, Debug)]
pub struct Load {
    pub body: BodyId,
    /// The body's slot at the time that it was weighed.
    pub slot: Slot,
    pub sums: [i64; SUMS],
}

/// The reply to a `BodyRequest`. Bodies that are gone are left out.
#[derive(Clone, Debug, Default)]
pub struct BodyReport {
    pub number: u64,
    /// The number of ticks that had run when the report was made.
    pub tick: u64,
    /// The bodies that are [`DISTURBED`] or [`DAMAGED`], with those bits.
    pub notices: Vec<(BodyId, u32)>,
    pub loads: Vec<Load>,
    pub cells: Vec<(BodyId, Stamp)>,
}

impl Bodies {
    pub(crate) fn answer(&mut self, storage: &Storage, request: &BodyRequest) -> BodyReport {
        let mut notices = Vec::new();
        let at_rest = storage.is_at_rest();
        for slot in self.table.iter() {
            let tiles =
                slot.placed.bounds(GAP).intersection(storage.layout().bounds()).in_units_of(TILE);
            let stirred = |at: crate::CellPos| {
                storage.flags.stirred.iter().any(|grid| grid.get(at.x as u32, at.y as u32))
            };
            let disturbed = !at_rest && tiles.cells().any(stirred);
            let damaged = std::mem::take(&mut self.tallies[usize::from(slot.index)].damaged);
            let bits = (DISTURBED * u32::from(disturbed)) | (DAMAGED * u32::from(damaged));
            notices.extend((bits != 0).then_some((slot.id, bits)));
        }
        let bodies = &*self;
        let find = |&body: &BodyId| Some((body, *bodies.table.get(body)?));
        let loads = ThreadPool::for_tiles(request.weigh.len()).share(
            request.weigh.iter().filter_map(find),
            #[inline(always)]
            |(body, slot)| {
                let mut sums = Surroundings { storage, bodies }.weigh(slot.index.into());
                let jolt = &bodies.tallies[usize::from(slot.index)].jolt;
                for (sum, tally) in sums[Sum::JoltX as usize..].iter_mut().zip(jolt) {
                    *sum = tally.swap(0, Relaxed);
                }
                Load { body, slot, sums }
            },
        );
        let cells = (request.fetch.iter().filter_map(find)).map(|(body, slot)| {
            (body, bodies.cells[usize::from(slot.index)].to_stamp(slot.size()))
        });
        BodyReport {
            number: request.number,
            tick: storage.tick,
            notices,
            loads,
            cells: cells.collect(),
        }
    }
}
