//! What a game asks about its bodies at the end of a step, and is told.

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
    /// The asker's own, which comes back with the answer.
    pub number: u64,
    /// It is answered by the first step that ends after this tick.
    pub tick: u64,
    pub weigh: BTreeSet<BodyId>,
    pub fetch: BTreeSet<BodyId>,
}

impl BodyRequest {
    /// Whether it is only about which bodies are disturbed or damaged, as none is in a world at rest.
    pub fn is_idle(&self) -> bool {
        self.weigh.is_empty() && self.fetch.is_empty()
    }

    /// Adds another that has not been answered.
    pub fn absorb(&mut self, mut earlier: Self) {
        self.number = self.number.max(earlier.number);
        self.weigh.append(&mut earlier.weigh);
        self.fetch.append(&mut earlier.fetch);
    }
}

#[derive(Clone, Debug)]
pub struct Load {
    pub body: BodyId,
    /// As it was weighed.
    pub slot: Slot,
    pub sums: [i64; SUMS],
}

/// Bodies that are gone are left out.
#[derive(Clone, Debug, Default)]
pub struct BodyReport {
    pub number: u64,
    /// The ticks that had run.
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
