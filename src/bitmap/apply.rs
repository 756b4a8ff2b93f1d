//! Applies edits.

use crate::base::cell::Turnover;
use crate::sim::flight::throw::Cause;
use crate::sim::paint::stroke::Mode;
use crate::sim::window::cpu::move_window;
use crate::sim::window::{Departure, Move};
use crate::{Amount, Bitmap, Edit, Result};

impl Bitmap {
    /// Applies an edit, and returns how much of each material it removed, as a
    /// [`Removal`](crate::Removal) counts it.
    ///
    /// # Errors
    /// If it names an unregistered material or a body that is gone, or is past the
    /// [`limits`](crate::limits).
    pub fn apply(&mut self, edit: &Edit) -> Result<Vec<Amount>> {
        edit.check(&self.storage.materials)?;
        edit.check_now(self.storage.grid, &self.bodies.table)?;
        if let Some(new) = edit.new_materials() {
            self.change_materials(new)?;
        }
        Ok(self.apply_checked(edit).removed.amounts())
    }

    /// Applies an edit that has been checked. For a change of materials, this only wakes the world.
    pub(crate) fn apply_checked(&mut self, edit: &Edit) -> Turnover {
        let mut turnover = Turnover::new(self.storage.materials.count());
        self.storage.planes.provide(edit.payload_words());
        if edit.new_materials().is_some() {
            self.storage.stir_all();
        }
        if let Some(change) = edit.window_move() {
            self.move_window(change, false);
        }
        if let Some(change) = edit.body_edit() {
            self.bodies.apply(
                &mut self.storage,
                &mut self.flight,
                change,
                edit.temperature_steps(),
            );
            return turnover;
        }
        let strokes = edit.strokes(
            &self.storage.materials,
            self.storage.grid,
            self.storage.grid.bounds(),
            self.storage.seed,
            self.storage.tick,
        );
        let overwrites = strokes.iter().any(|stroke| stroke.brush.overwrites());
        let struck: Vec<_> =
            strokes.iter().filter_map(|stroke| self.surroundings().aim(stroke)).collect();
        if let Some(mode) = strokes.first().map(|one| one.brush.mode).filter(|&m| m != Mode::Force)
        {
            if mode.is_measured() {
                self.storage.measure(&strokes, &mut turnover);
            } else {
                strokes.iter().for_each(|stroke| self.storage.apply_stroke(stroke, &mut turnover));
            }
            if overwrites {
                self.flight.apply_strokes(&self.storage, &strokes, &mut turnover);
            }
        }
        if !struck.is_empty() {
            self.flight.kick(&self.storage, &struck);
            self.flight.launch(&mut self.storage, &struck, Cause::Edit, 0, &mut turnover.removed);
        }
        if overwrites && self.bodies.table.span() != 0 {
            self.bodies.harvest(&self.storage, strokes.iter().map(|stroke| stroke.tile.into()));
        }
        turnover
    }

    /// Makes a move, which must start where the window is. What leaves is copied only if it is to be `kept`.
    pub(crate) fn move_window(&mut self, change: &Move, kept: bool) -> Departure {
        move_window(&mut self.storage, &mut self.flight, &mut self.bodies, change, kept)
    }
}
