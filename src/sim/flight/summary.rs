//! What the rest of a world reads and sets of its cells in flight, without knowing their records.

use super::constants::{SHOWN, SPENT};
use super::flyers::{Flight, Flyer};
use crate::base::error::check_range;
use crate::base::fixed::ONE;
use crate::base::limits::{MAX_FLYING, MAX_GRAVITY, MIN_GRAVITY};
use crate::layout::parts::{pack, unpack};
use crate::layout::payload::{HEAT, SIDECAR};
use crate::rules::{FLIES, STATIC};
use crate::storage::Storage;
use crate::storage::grain::{FLYING, Grain};
use crate::{Cell, FlyingCell, MaterialId, Result, Velocity};
use std::mem::offset_of;

impl Flight {
    pub fn set_gravity(&mut self, gravity: f32) -> Result<()> {
        check_range("gravity", gravity, MIN_GRAVITY..=MAX_GRAVITY)?;
        self.gravity = (gravity * ONE as f32).round() as i32;
        Ok(())
    }

    pub fn set_max_flying(&mut self, max_flying: u32) -> Result<()> {
        check_range("max_flying", max_flying, self.count() as u32..=MAX_FLYING)?;
        self.budget = max_flying;
        Ok(())
    }

    /// The gravity for cells in flight, in cells a tick².
    pub fn gravity_in_cells(&self) -> f32 {
        self.gravity as f32 / ONE as f32
    }

    /// Every cell in flight, in the order that they took off.
    pub fn cells<'a>(
        &self,
        storage: &'a Storage,
    ) -> impl ExactSizeIterator<Item = FlyingCell> + use<'a> {
        self.by_name().into_iter().map(|flyer| {
            let ([x, y], [across, down]) = (flyer.place(), flyer.velocity);
            let origin = storage.grid.origin();
            let cell = if flyer.is(SHOWN) {
                storage.cell((origin.x + x, origin.y + y))
            } else {
                flyer.cell()
            };
            FlyingCell {
                cell: Cell { flying: true, ..cell },
                position: [0, 1]
                    .map(|k| origin.to_point()[k] + f64::from(flyer.at[k]) / f64::from(ONE)),
                velocity: Velocity::new(across as f32 / ONE as f32, down as f32 / ONE as f32),
            }
        })
    }

    /// What each record holds, with its place. For a flyer that is shown, that is what it covers.
    pub fn held_cells(&self) -> impl Iterator<Item = ([i32; 2], Cell)> {
        self.iter().map(|flyer| (flyer.place(), flyer.cell()))
    }

    /// Marks the places of the flyers that are shown. Cells that were read from a file have no marks.
    pub fn mark_places(&self, storage: &mut Storage) {
        for [x, y] in self.iter().filter(|flyer| flyer.is(SHOWN)).map(Flyer::place) {
            let old = storage.planes.rows().grain(x, y);
            storage.planes.own_rows().put(x, y, old, Grain { heading: FLYING, ..old });
        }
    }

    /// Gives `feed` all of its state that can affect a later tick.
    pub fn hash(&self, mut feed: impl FnMut(&[u32])) {
        if self.count() > 0 {
            for flyer in self.by_name() {
                feed(&bytemuck::cast_slice(&[flyer])[..offset_of!(Flyer, id) / 4]);
                let bytes = [flyer.id, flyer.flags, flyer.unrest, flyer.waited];
                feed(&[flyer.payload[SIDECAR], u32::from_le_bytes(bytes)]);
                if flyer.payload[HEAT] != 0 {
                    feed(&[flyer.payload[HEAT]]);
                }
            }
            feed(&[self.next_name]);
        }
    }

    /// The same flyers under other materials, for a `storage` that has its cells.
    pub fn rematched(
        &self,
        storage: &mut Storage,
        rematch: impl Fn(Cell) -> Result<Cell>,
    ) -> Result<Self> {
        let mut new = Self { next_name: self.next_name, ..self.emptied() };
        for mut flyer in self.iter().copied() {
            flyer.hold_cell(rematch(flyer.cell())?);
            let [x, y] = flyer.place();
            let is = |id: u8, flags| storage.rules.entry(id.into()).is(flags);
            // What can no longer fly stays where it is, and what it covered looks for a place.
            if flyer.is(SHOWN)
                && (!is(storage.stored_material((x, y)).0, FLIES) || is(flyer.id, FLIES | STATIC))
            {
                flyer.flags = SPENT as u8;
            }
            if !flyer.is_gone() {
                new.add(flyer);
            }
        }
        new.mark_places(storage);
        Ok(new)
    }
}

impl Flyer {
    /// What the record holds.
    pub fn cell(&self) -> Cell {
        unpack(self.payload, Cell::fresh(MaterialId(self.id)))
    }

    pub fn hold_cell(&mut self, cell: Cell) {
        (self.id, self.payload) = (cell.material.0, pack(&cell));
    }
}
