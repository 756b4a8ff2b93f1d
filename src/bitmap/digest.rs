//! Summaries of a whole bitmap: its hash, and how much it holds of each material.

use crate::base::cell::Tally;
use crate::layout::parts::{Place, SIDECARS};
use crate::layout::{CARRIES, ones};
use crate::sim::bodies::constants::WADER;
use crate::storage::heat::nonzero;
use crate::storage::planes::by_material;
use crate::{Amount, Bitmap, CellPos, Mass, MaterialId};
use xxhash_rust::xxh3::Xxh3;

/// A hash of the cells' state. It prints as 16 hex digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateHash(pub u64);

impl std::fmt::Display for StateHash {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Bitmap {
    /// A hash of all cell state that can affect a later tick. The tick, the chunk size, the flags,
    /// colours, bodies' ids and what is awake are no part of it.
    pub fn hash(&self) -> StateHash {
        let mut hasher = Xxh3::new();
        let mut feed = |words: &[u32]| hasher.update(bytemuck::cast_slice(words));
        feed(&[self.storage.grid.width(), self.storage.grid.height()]);
        if self.storage.grid.is_window() {
            feed(&[self.storage.grid.origin().x as u32, self.storage.grid.origin().y as u32]);
        }
        for (x, y) in self.storage.planes.block_rows() {
            feed(&self.storage.planes.ids(x, y));
            self.storage.planes.marks(x, y).for_each(|plane| feed(&[plane]));
            for bit in ones(self.storage.planes.plane(x, y, CARRIES)) {
                let payload = self
                    .storage
                    .planes
                    .payloads
                    .get(self.storage.planes.index.cell(x + bit as i32, y), true);
                for part in SIDECARS {
                    if let Place::Payload(field) = part.place {
                        feed(&[field.read(payload)]);
                    }
                }
            }
        }
        let planes = &self.storage.planes;
        for (x, y) in planes.block_rows().take_while(|_| planes.has_heat()) {
            let heat = planes.heat_row(x, y);
            if nonzero(&heat) != 0 {
                feed(&[x as u32, y as u32]);
                feed(&heat);
            }
        }
        for lag in self.storage.lagging_lookouts() {
            feed(&[lag.x, lag.y, lag.bits]);
        }
        self.flight.hash(&mut feed);
        self.bodies.hash(self.tick(), &mut feed);
        StateHash(hasher.digest())
    }

    /// How much there is of each material that is present, at rest or in flight, in order of id, air
    /// left out. A body counts by its own cells, and not by those that it shows.
    pub fn totals(&self) -> Vec<Amount> {
        let mut tally = Tally::new(self.storage.materials.count());
        for (x, y) in self.storage.planes.block_rows() {
            let carries = self.storage.planes.plane(x, y, CARRIES);
            let others = !self.bodies.owners.stamped(x, y);
            for (material, cells) in by_material(self.storage.planes.ids(x, y), others & !carries) {
                tally.add(material, cells.count_ones(), Mass::FULL);
            }
            for bit in ones(others & carries) {
                let cell = self.storage.planes.cell(CellPos::new(x + bit as i32, y));
                tally.add(cell.material, 1, cell.mass);
            }
        }
        for cell in self.flight.held_cells().map(|(_, cell)| cell) {
            tally.add(cell.material, 1, cell.mass);
        }
        for (_, cells) in self.bodies.iter().filter(|(slot, _)| !slot.placed.is(WADER)) {
            cells.words().iter().for_each(|&word| tally.add(MaterialId(word as u8), 1, Mass::FULL));
        }
        tally.amounts()
    }

    /// How much of each material has ever left by an [open edge](Self::with_open_edges), in order of id.
    pub fn lost(&self) -> Vec<Amount> {
        self.storage.flags.events.lost().amounts()
    }
}
