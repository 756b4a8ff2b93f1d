//! Rigid bodies among the cells: their state, the twins of their shaders, their share of the GPU and of a save.
//!
//! A body's own cells are the truth. They are *stamped* into the grid as static cells with the heading
//! [`IN_BODY`], where every rule meets them, and what the rules do to them there is *harvested* back.

pub mod atlas;
pub mod constants;
pub mod currents;
pub mod edit;
pub mod evict;
pub mod forfeit;
pub mod gpu;
pub mod gpu_atlas;
pub mod gpu_edits;
pub mod gpu_readback;
pub mod harvest;
pub mod motion;
pub mod notice;
pub mod owners;
pub mod passes;
pub mod pose;
#[cfg(feature = "save")]
pub mod save;
pub mod shove;
pub mod split;
pub mod stamp;
pub mod sweep;
pub mod table;
pub mod tallies;
pub mod walls;
pub mod weigh;

use super::flight::Flight;
use super::flight::throw::Cause;
use crate::base::cell::Tally;
use crate::base::ids::BodyId;
use crate::engine::thread_pool::ThreadPool;
use crate::layout::payload::HEAT;
use crate::rules::STATIC;
use crate::storage::Storage;
use crate::storage::grain::{Grain, IN_BODY};
use crate::{CellPos, Rect};
use atlas::Cells;
use constants::{Owner, Placed, WADER};
use edit::BodyEdit;
use owners::Owners;
use table::{Slot, Table};
use tallies::Tallies;

/// A world's bodies. A GPU world's mirror has no owners, and has each body's cells as they were when it was made.
#[derive(Clone, Default)]
pub struct Bodies {
    pub table: Table,
    /// Each body's cells, by its index in the table.
    pub cells: Vec<Cells>,
    pub tallies: Vec<Tallies>,
    pub owners: Owners,
}

/// The grid and the bodies in it, for the twins that read both.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub storage: &'a Storage,
    pub bodies: &'a Bodies,
}

impl Bodies {
    /// Makes the bodies of a mirror, which have no owners or tallies. `cells` are by index.
    pub fn known(table: Table, cells: Vec<Cells>) -> Self {
        Self { table, cells, ..Self::default() }
    }

    /// Makes an empty set of bodies, for a world whose top left cell is `origin`.
    pub fn new(origin: CellPos) -> Self {
        Self { table: Table::new(origin), ..Self::default() }
    }

    /// The placement of the body with this index, or zeros if there is none.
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

    /// Gives `feed` all of their state that can affect a later tick.
    pub fn hash(&self, tick: u64, mut feed: impl FnMut(&[u32])) {
        for (slot, cells) in self.iter() {
            feed(&[slot.index.into(), slot.placed.flags & WADER, slot.size()[0], slot.size()[1]]);
            for pose in [slot.pose, slot.moving_from(tick).unwrap_or(slot.pose)] {
                feed(&[pose.at[0] as u32, pose.at[1] as u32, pose.turn.into()]);
            }
            feed(cells.words());
            if cells.0[HEAT].iter().any(|&heat| heat != 0) {
                feed(&cells.0[HEAT]);
            }
        }
        self.owners.iter().for_each(|(_, owner)| feed(&[owner.0]));
    }

    /// Applies an edit of bodies, which must pass `Table::check`. New cells take any `temperature`, in steps.
    pub fn apply(
        &mut self,
        storage: &mut Storage,
        flight: &mut Flight,
        edit: &BodyEdit,
        temperature: Option<i32>,
    ) {
        debug_assert_eq!(self.table.check(edit), Ok(()));
        if let Some(steps) = edit.steps() {
            return steps.iter().for_each(|step| self.apply(storage, flight, step, temperature));
        }
        let (layout, ended) = (storage.layout(), self.table.ended_by(edit));
        self.owners.provide(layout);
        self.forfeit(storage, edit);
        let plan = self.table.plan(edit, storage.tick, layout);
        let made = self.table.made_by(edit);
        if let Some((slot, cells)) = made.zip(Cells::added_by(edit, temperature, &storage.rules)) {
            self.fill(slot.index, cells);
        }
        self.split(edit);
        let threads = ThreadPool::for_tiles(plan.jobs.len());
        if plan.sweeps {
            let struck = Surroundings { storage, bodies: self }.sweep(threads, &plan);
            flight.evict(&struck);
            let unreported = &mut Tally::new(storage.materials.count());
            flight.launch(storage, &struck, Cause::Body, 0, unreported);
        }
        self.stamp(storage, threads, &plan);
        Surroundings { storage, bodies: self }.shove(flight, threads);
        self.table.finish(edit);
        if let Some(index) = ended {
            self.fill(index, Cells::default());
        }
    }

    /// Has a cell of the grid show a body, as a save says that it does. Returns false if it cannot.
    pub(crate) fn own(&mut self, storage: &mut Storage, index: u16, [x, y]: [i32; 2]) -> bool {
        let (layout, placed) = (storage.layout(), *self.placed(index.into()));
        if !storage.layout().bounds().intersection(placed.bounds(0)).contains((x, y))
            || placed.is(WADER)
        {
            return false;
        }
        let (cell, old) = (placed.shown_at([x, y]), storage.planes.rows().grain(x, y));
        if !placed.holds(cell) || !storage.rules.entry(old.id).is(STATIC) || old.heading != 0 {
            return false;
        }
        self.owners.provide(layout);
        self.owners.add(x, y, Owner::new(index.into(), cell));
        storage.planes.own_rows().put(x, y, old, Grain { heading: IN_BODY, ..old });
        true
    }

    /// Forgets the momentum and the damage that no one has asked about, as an upload to the GPU does.
    pub(crate) fn clear_tallies(&mut self) {
        self.tallies.fill_with(Tallies::default);
    }
}
