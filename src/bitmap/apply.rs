//! Applies edits.

use super::Bitmap;
use super::planes::by_material;
use super::throw::Cause;
use crate::cell::Turnover;
use crate::edit::{Brush, Mode, Stroke};
use crate::layout::{CARRIES, TILE, ones};
use crate::rules::{STATIC, TRACKED, random};
use crate::{Amount, Cell, CellPos, Edit, Mass, MaterialId, Result};

impl Bitmap {
    /// Applies an edit, and returns how much of each material it removed, as a
    /// [`Removal`](crate::Removal) counts it.
    ///
    /// # Errors
    /// If it names an unregistered material or a body that is gone, or is past the
    /// [`limits`](crate::limits).
    pub fn apply(&mut self, edit: &Edit) -> Result<Vec<Amount>> {
        edit.check(&self.materials)?;
        edit.check_now(self.grid, &self.bodies.table)?;
        if let Some(new) = edit.new_materials() {
            self.change_materials(new)?;
        }
        Ok(self.apply_checked(edit).removed.amounts())
    }

    /// Of a change of materials it does only the waking.
    pub(crate) fn apply_checked(&mut self, edit: &Edit) -> Turnover {
        let mut turnover = Turnover::new(self.materials.count());
        self.planes.provide(edit.payload_words());
        if edit.new_materials().is_some() {
            self.stir_all();
        }
        if let Some(change) = edit.window_move() {
            self.move_window(change, false);
        }
        if let Some(edit) = edit.body_edit() {
            self.change_bodies(edit);
            return turnover;
        }
        let strokes =
            edit.strokes(&self.materials, self.grid, self.grid.bounds(), self.seed, self.tick);
        let struck: Vec<_> = strokes.iter().filter_map(|stroke| self.aim(stroke)).collect();
        if let Some(mode) = strokes.first().map(|one| one.brush.mode).filter(|&m| m != Mode::Force)
        {
            if mode.is_measured() {
                self.measure(&strokes, &mut turnover);
            } else {
                strokes.iter().for_each(|stroke| self.apply_stroke(stroke, &mut turnover));
            }
            self.apply_to_flyers(&strokes, &mut turnover);
        }
        if !struck.is_empty() {
            self.kick(&struck);
            self.launch(&struck, Cause::Edit, 0, &mut turnover.removed);
        }
        if self.bodies.table.span() != 0 {
            self.harvest(strokes.iter().map(|stroke| stroke.tile.into()));
        }
        turnover
    }

    pub(crate) fn stir_all(&self) {
        self.flags.stirred[0].set_rect(self.layout().bounds().in_units_of(TILE));
    }

    pub(crate) fn apply_stroke(&mut self, stroke: &Stroke, turnover: &mut Turnover) {
        let [x, top] = stroke.tile.map(|tile| (tile * TILE) as i32);
        let brush = &stroke.brush;
        if brush.mode == Mode::Wake {
            self.flags.stir(x, top);
            return;
        }
        for (y, mut cells) in (top..).zip(stroke.rows).filter(|&(_, cells)| cells != 0) {
            if brush.fill < random::CERTAIN {
                let drawn = ones(cells).filter(|&bit| brush.reaches(x + bit as i32, y));
                cells = drawn.fold(0, |cells, bit| cells | 1 << bit);
            }
            let carries = self.planes.plane(x, y, CARRIES);
            for (old, alike) in by_material(self.planes.ids(x, y), cells) {
                if !brush.replaces.contains(old) {
                    continue;
                }
                let new = self.painted(brush, old);
                if new.material != old {
                    turnover.removed.add(old, (alike & !carries).count_ones(), Mass::FULL);
                    for at in ones(alike & carries).map(|bit| CellPos::new(x + bit as i32, y)) {
                        turnover.removed.add(old, 1, self.planes.cell(at).mass);
                    }
                    turnover.written.add(new.material, alike.count_ones(), new.mass);
                    self.overwrite(x, y, alike, old, new);
                } else if brush.mode.sets_mass() && self.rules.entry(old.0.into()).is(TRACKED) {
                    for bit in ones(alike) {
                        let cell = self.planes.cell(CellPos::new(x + bit as i32, y));
                        if cell.mass != new.mass {
                            turnover.refill(old, cell.mass.0.into(), new.mass.0.into());
                            self.overwrite(x, y, 1 << bit, old, Cell { mass: new.mass, ..cell });
                        }
                    }
                }
                if new.material != MaterialId::AIR {
                    self.stain(stroke, x, y, alike);
                }
            }
        }
    }

    /// What a brush makes of a cell of `old`.
    fn painted(&self, brush: &Brush, old: MaterialId) -> Cell {
        let keeps = matches!(brush.mode, Mode::SetMass | Mode::Stain) && old != MaterialId::AIR;
        let fresh = Cell::fresh(if keeps { old } else { brush.material });
        match self.rules.entry(fresh.material.0.into()).is(TRACKED) {
            true => Cell { mass: brush.mass, ..fresh },
            false => fresh,
        }
    }

    /// Changes some `cells` of a tile's row, which all hold `old`, and sets the flags.
    pub(super) fn overwrite(&mut self, x: i32, y: i32, cells: u32, old: MaterialId, new: Cell) {
        self.planes.put(x, y, cells, new);
        if new.material != old {
            self.dye(x, y, cells, new.material);
        }
        self.flags.stir(x, y);
        self.flags.repaint(x, y, cells);
        if [old, new.material].iter().any(|id| self.rules.entry(id.0.into()).is(STATIC)) {
            self.flags.rebuild(x, y, cells);
        }
    }
}
