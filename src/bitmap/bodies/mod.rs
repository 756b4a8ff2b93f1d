//! Bodies on the CPU, and the twins of the shaders that act on them.
//!
//! A body's own cells are the truth. They are *stamped* into the grid as static cells with the heading
//! [`IN_BODY`], where every rule meets them, and what the rules do to them there is *harvested* back.

mod atlas;
pub mod cross;
mod evict;
mod forfeit;
pub mod harvest;
mod notice;
mod owners;
mod shove;
mod split;
mod stamp;
mod sweep;
pub mod table;
mod tallies;
mod weigh;

pub use atlas::Cells;
pub use notice::{Answer, Load, Question};
pub use owners::Owners;

use super::Bitmap;
use super::grain::{Grain, IN_BODY};
use super::throw::Cause;
use crate::CellPos;
use crate::bodies::{Body, BodyId};
use crate::cell::Tally;
use crate::edit::BodyEdit;
use crate::layout::{FROM_LEFT, FROM_RIGHT, ones};
use crate::passes::Crew;
use crate::rules::STATIC;
use crate::rules::bodies::{Owner, Placed, WADER};
use table::{Slot, Table};
use tallies::Tallies;

/// A GPU world's mirror has none, though its watched regions show their cells.
#[derive(Clone, Default)]
pub struct Bodies {
    pub table: Table,
    /// By id, for at least those in the table.
    cells: Vec<Cells>,
    tallies: Vec<Tallies>,
    pub owners: Owners,
}

impl Bodies {
    /// None, in a world whose top left cell is `origin`.
    pub fn new(origin: CellPos) -> Self {
        Self { table: Table::new(origin), ..Self::default() }
    }

    /// One that is there, by its number.
    #[inline(always)]
    pub fn placed(&self, number: u32) -> &Placed {
        const NONE: &Placed = &bytemuck::zeroed();
        self.table.get(BodyId::new(number as u16)).map_or(NONE, |slot| &slot.placed)
    }

    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &Slot, &Cells)> {
        self.table.iter().map(|(body, slot)| (body, slot, &self.cells[usize::from(body.index())]))
    }

    /// Gives a new body its cells.
    pub fn fill(&mut self, body: BodyId, cells: Cells) {
        let at = usize::from(body.index());
        self.cells.resize_with(self.cells.len().max(at + 1), Cells::default);
        self.tallies.resize_with(self.cells.len(), Tallies::default);
        (self.cells[at], self.tallies[at]) = (cells, Tallies::default());
    }
}

impl Bitmap {
    /// Its bodies, in order of id. A GPU world's mirror has none, so ask a snapshot.
    pub fn bodies(&self) -> impl Iterator<Item = Body> + '_ {
        self.bodies.iter().map(|(id, slot, cells)| Body {
            id,
            pose: slot.pose,
            cells: cells.to_stamp(slot.size()),
            wader: slot.placed.is(WADER),
        })
    }

    /// The edit must suit the bodies that there are.
    pub(super) fn change_bodies(&mut self, edit: &BodyEdit) {
        debug_assert_eq!(self.bodies.table.check(edit), Ok(()));
        let layout = self.layout();
        self.bodies.owners.provide(layout);
        self.forfeit(edit);
        let plan = self.bodies.table.plan(edit, self.tick, layout);
        if let Some(((body, _), cells)) = edit.makes().zip(Cells::added_by(edit, &self.rules)) {
            self.bodies.fill(body, cells);
        }
        self.bodies.split(edit);
        let crew = Crew::for_tiles(plan.jobs.len());
        if plan.sweeps {
            let struck = self.sweep(crew, &plan);
            self.evict(&struck);
            self.launch(&struck, Cause::Body, 0, &mut Tally::new(self.materials.count()));
        }
        self.stamp(crew, &plan);
        self.shove(crew);
        if let Some(gone) = self.bodies.table.finish(edit) {
            self.bodies.fill(gone, Cells::default());
        }
    }

    /// The cells of a block row that bear a body's mark.
    #[inline(always)]
    pub(crate) fn in_bodies(&self, x: i32, y: i32) -> u32 {
        match self.planes.plane(x, y, FROM_LEFT) & !self.planes.plane(x, y, FROM_RIGHT) {
            0 => 0,
            marked => marked & !self.rules.is.loose.of(&self.planes.ids(x, y)),
        }
    }

    /// Has a cell of the grid show a body, as a save says that it does. Returns false if it cannot.
    pub(crate) fn own(&mut self, body: BodyId, [x, y]: [i32; 2]) -> bool {
        let (layout, placed) = (self.layout(), *self.bodies.placed(body.index().into()));
        if !self.layout().bounds().intersection(placed.bounds(0)).contains((x, y))
            || placed.is(WADER)
        {
            return false;
        }
        let (cell, old) = (placed.shown_at([x, y]), self.planes.rows().grain(x, y));
        if !placed.holds(cell) || !self.rules.entry(old.id).is(STATIC) || old.heading != 0 {
            return false;
        }
        self.bodies.owners.provide(layout);
        self.bodies.owners.add(x, y, Owner::new(body.index().into(), cell));
        self.planes.own_rows().put(x, y, old, Grain { heading: IN_BODY, ..old });
        true
    }

    /// Readies it to run. That clears the cells that bear the mark of no body, as those in a copy of
    /// a mirror do.
    pub(crate) fn start_bodies(&mut self) {
        self.bodies.tallies.fill_with(Tallies::default);
        for (x, y) in self.planes.block_rows() {
            let strays = self.in_bodies(x, y) & !self.bodies.owners.stamped(x, y);
            for x in ones(strays).map(|bit| x + bit as i32) {
                let old = self.planes.rows().grain(x, y);
                self.planes.own_rows().put(x, y, old, Grain::default());
            }
        }
    }
}
