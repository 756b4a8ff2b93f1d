//! Summaries of a whole bitmap: its hash, and how much it holds of each material.

use super::Bitmap;
use super::flyers::Flyer;
use super::planes::by_material;
use crate::cell::Tally;
use crate::layout::{CARRIES, ones};
use crate::parts::{Place, SIDECARS};
use crate::payload::SIDECAR;
use crate::rules::bodies::WADER;
use crate::{Amount, CellPos, Mass, MaterialId};
use std::mem::offset_of;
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
        feed(&[self.grid.width(), self.grid.height()]);
        if self.grid.is_window() {
            feed(&[self.grid.origin().x as u32, self.grid.origin().y as u32]);
        }
        for (x, y) in self.planes.block_rows() {
            feed(&self.planes.ids(x, y));
            self.planes.marks(x, y).for_each(|plane| feed(&[plane]));
            for bit in ones(self.planes.plane(x, y, CARRIES)) {
                let payload =
                    self.planes.payloads.get(self.planes.index.cell(x + bit as i32, y), true);
                for part in SIDECARS {
                    if let Place::Payload(field) = part.place {
                        feed(&[field.read(payload)]);
                    }
                }
            }
        }
        for lag in self.lagging_lookouts() {
            feed(&[lag.x, lag.y, lag.bits]);
        }
        if self.flight.count() > 0 {
            for flyer in self.flight.by_name() {
                feed(&bytemuck::cast_slice(&[flyer])[..offset_of!(Flyer, id) / 4]);
                let bytes = [flyer.id, flyer.flags, flyer.unrest, flyer.waited];
                feed(&[flyer.payload[SIDECAR], u32::from_le_bytes(bytes)]);
            }
            feed(&[self.flight.next_name]);
        }
        for (slot, cells) in self.bodies.iter() {
            feed(&[slot.index.into(), slot.placed.flags & WADER, slot.size()[0], slot.size()[1]]);
            for pose in [slot.pose, slot.moving_from(self.tick).unwrap_or(slot.pose)] {
                feed(&[pose.at[0] as u32, pose.at[1] as u32, pose.turn.into()]);
            }
            feed(cells.words());
        }
        self.bodies.owners.iter().for_each(|(_, owner)| feed(&[owner.0]));
        StateHash(hasher.digest())
    }

    /// How much there is of each material that is present, at rest or in flight, in order of id, air
    /// left out. A body counts by its own cells, and not by those that it shows.
    pub fn totals(&self) -> Vec<Amount> {
        let mut tally = Tally::new(self.materials.count());
        for (x, y) in self.planes.block_rows() {
            let carries = self.planes.plane(x, y, CARRIES);
            let others = !self.bodies.owners.stamped(x, y);
            for (material, cells) in by_material(self.planes.ids(x, y), others & !carries) {
                tally.add(material, cells.count_ones(), Mass::FULL);
            }
            for bit in ones(others & carries) {
                let cell = self.planes.cell(CellPos::new(x + bit as i32, y));
                tally.add(cell.material, 1, cell.mass);
            }
        }
        for cell in self.flight.iter().map(|flyer| flyer.cell()) {
            tally.add(cell.material, 1, cell.mass);
        }
        for (_, cells) in self.bodies.iter().filter(|(slot, _)| !slot.placed.is(WADER)) {
            cells.words().iter().for_each(|&word| tally.add(MaterialId(word as u8), 1, Mass::FULL));
        }
        tally.amounts()
    }

    /// How much of each material has ever left by an [open edge](Self::with_open_edges), in order of id.
    pub fn lost(&self) -> Vec<Amount> {
        self.flags.events.lost().amounts()
    }
}
