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
use crate::bodies::{Body, BodyId};
use crate::cell::Tally;
use crate::edit::BodyEdit;
use crate::layout::{FROM_LEFT, FROM_RIGHT};
use crate::passes::Crew;
use crate::rules::STATIC;
use crate::rules::bodies::{Owner, Placed, WADER};
use crate::{CellPos, Rect};
use table::{Slot, Table};
use tallies::Tallies;

/// A GPU world's mirror has no owners, and has each body's cells as they were when it was made.
#[derive(Clone, Default)]
pub struct Bodies {
    pub table: Table,
    /// By index, for at least those in the table.
    cells: Vec<Cells>,
    tallies: Vec<Tallies>,
    pub owners: Owners,
}

impl Bodies {
    /// For a mirror. `cells` are by index.
    pub fn known(table: Table, cells: Vec<Cells>) -> Self {
        Self { table, cells, ..Self::default() }
    }

    /// None, in a world whose top left cell is `origin`.
    pub fn new(origin: CellPos) -> Self {
        Self { table: Table::new(origin), ..Self::default() }
    }

    /// One that is there, by its number.
    #[inline(always)]
    pub fn placed(&self, number: u32) -> &Placed {
        const NONE: &Placed = &bytemuck::zeroed();
        self.table.at(number as u16).map_or(NONE, |slot| &slot.placed)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Slot, &Cells)> {
        self.table.iter().map(|slot| (slot, &self.cells[usize::from(slot.index)]))
    }

    /// The body that a cell of the plane belongs to, given that it is marked as a body's.
    pub fn owner_of(&self, at: CellPos) -> Option<BodyId> {
        let stored = |origin| at.counted_from(origin).plus(0, 0);
        if let Some(owner) = self.owners.at(stored(self.table.origin)) {
            return Some(self.table.at(owner.number() as u16)?.id);
        }
        // A mirror goes by the poses. A tile can be older than those, so the nearest body will do.
        let distance = |(slot, cells): &(&Slot, &Cells)| {
            let Rect { x, y, width, height } = slot.bounds();
            let covers =
                slot.bounds().contains(at) && cells.covers(&slot.placed, stored(slot.origin));
            let gap = |along: i32, low: i32, side: u32| {
                along.abs_diff(along.clamp(low, low.saturating_add_unsigned(side)))
            };
            (!covers, gap(at.x, x, width).max(gap(at.y, y, height)))
        };
        let solid = self.iter().filter(|(slot, _)| !slot.placed.is(WADER));
        solid.min_by_key(distance).map(|(slot, _)| slot.id)
    }

    /// Gives a new body its cells.
    pub fn fill(&mut self, index: u16, cells: Cells) {
        let at = usize::from(index);
        self.cells.resize_with(self.cells.len().max(at + 1), Cells::default);
        self.tallies.resize_with(self.cells.len(), Tallies::default);
        (self.cells[at], self.tallies[at]) = (cells, Tallies::default());
    }
}

impl Bitmap {
    /// Its bodies.
    pub fn bodies(&self) -> impl Iterator<Item = Body> + '_ {
        self.bodies.iter().map(|(slot, cells)| cells.to_body(slot))
    }

    /// The edit must suit the bodies that there are.
    pub(super) fn change_bodies(&mut self, edit: &BodyEdit) {
        debug_assert_eq!(self.bodies.table.check(edit), Ok(()));
        if let Some(steps) = edit.steps() {
            return steps.iter().for_each(|step| self.change_bodies(step));
        }
        let (layout, ended) = (self.layout(), self.bodies.table.ended_by(edit));
        self.bodies.owners.provide(layout);
        self.forfeit(edit);
        let plan = self.bodies.table.plan(edit, self.tick, layout);
        let made = self.bodies.table.made_by(edit);
        if let Some((slot, cells)) = made.zip(Cells::added_by(edit, &self.rules)) {
            self.bodies.fill(slot.index, cells);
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
        self.bodies.table.finish(edit);
        if let Some(index) = ended {
            self.bodies.fill(index, Cells::default());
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
    pub(crate) fn own(&mut self, index: u16, [x, y]: [i32; 2]) -> bool {
        let (layout, placed) = (self.layout(), *self.bodies.placed(index.into()));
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
        self.bodies.owners.add(x, y, Owner::new(index.into(), cell));
        self.planes.own_rows().put(x, y, old, Grain { heading: IN_BODY, ..old });
        true
    }

    /// Forgets the momentum and the damage that no one has asked about, as an upload to the GPU does.
    pub(crate) fn start_bodies(&mut self) {
        self.bodies.tallies.fill_with(Tallies::default);
    }
}
