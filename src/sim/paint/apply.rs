//! Applies a stroke to the grid.

use super::stroke::{Brush, Mode, Stroke};
use crate::base::cell::Turnover;
use crate::layout::{CARRIES, TILE, ones};
use crate::rules::{STATIC, TRACKED, random};
use crate::storage::Storage;
use crate::storage::planes::by_material;
use crate::{Cell, CellPos, Mass, MaterialId};

impl Storage {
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
                    self.temper(brush, x, y, alike, new.material);
                }
            }
        }
    }

    /// What a brush makes of a cell of `old`.
    fn painted(&self, brush: &Brush, old: MaterialId) -> Cell {
        let keeps = matches!(brush.mode, Mode::SetMass | Mode::Stain | Mode::Heat)
            && old != MaterialId::AIR;
        let fresh = Cell::fresh(if keeps { old } else { brush.material });
        match self.rules.entry(fresh.material.0.into()).is(TRACKED) {
            true => Cell { mass: brush.mass, ..fresh },
            false => fresh,
        }
    }

    /// Changes some `cells` of a tile's row, which all hold `old`, and sets the flags.
    pub(crate) fn overwrite(&mut self, x: i32, y: i32, cells: u32, old: MaterialId, new: Cell) {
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

    /// Gives a brush's temperature, if it has one, to some `cells` of a block row, which hold `material`.
    pub(crate) fn temper(
        &mut self,
        brush: &Brush,
        x: i32,
        y: i32,
        cells: u32,
        material: MaterialId,
    ) {
        let Some(temperature) = brush.temperature else { return };
        let thermal = *self.rules.thermal(material.0.into());
        for x in ones(cells).map(|bit| x + bit as i32) {
            let heat = match brush.mode {
                Mode::Heat => thermal.warmed(self.planes.heat(x, y), temperature),
                _ => thermal.heat_at(temperature),
            };
            self.reheat(x, y, heat);
        }
    }

    /// Gives a stroke's colours, where it has any, to some `cells` of a block row that are not air. It
    /// wakes nothing, so that a colour cannot even disturb a body.
    pub(crate) fn stain(&mut self, stroke: &Stroke, x: i32, y: i32, cells: u32) {
        for x in ones(if self.planes.is_colored() { cells } else { 0 }).map(|bit| x + bit as i32) {
            let color = stroke.color_at(x, y);
            if color != 0 && color != self.planes.color(x, y) {
                self.planes.set_color(x, y, color);
                self.flags.repaint(x, y, 1);
                self.flags.touch(x, y);
            }
        }
    }
}
