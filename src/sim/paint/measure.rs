//! Applies an edit that takes or gives at most some mass.
//!
//! The cells have their turns in a fixed order, and each gets what the limit leaves after all that the
//! earlier ones wanted. The GPU finds that from a sum for each row.

use super::stroke::{Mode, Stroke};
use crate::base::cell::Turnover;
use crate::layout::{FULL, TILE, ones};
use crate::rules::TRACKED;
use crate::storage::Storage;
use crate::{Cell, CellPos, Mass, MaterialId};

impl Storage {
    /// `strokes` are those of one edit.
    pub(crate) fn measure(&mut self, strokes: &[Stroke], turnover: &mut Turnover) {
        let stroke = &strokes[0];
        let (brush, takes) = (&stroke.brush, stroke.brush.mode == Mode::Take);
        let mut cells = Vec::new();
        for Stroke { tile, rows, .. } in strokes {
            let [left, top] = tile.map(|along| (along * TILE) as i32);
            for (y, &row) in (top..).zip(rows) {
                cells.extend(ones(row).map(|bit| CellPos::new(left + bit as i32, y)));
            }
        }
        // Neither side always goes first.
        let across = if brush.key & 1 == 0 { 1 } else { -1 };
        cells.sort_unstable_by_key(|at| (if takes { at.y } else { -at.y }, across * at.x));

        let mut left = brush.limit;
        for at in cells {
            let old = self.planes.cell(at);
            let (material, held) =
                (if takes { old.material } else { brush.material }, old.mass.0.into());
            let wanted = match old.material {
                _ if takes => held,
                _ if material == MaterialId::AIR => 0,
                other if other == MaterialId::AIR || other == material => FULL.saturating_sub(held),
                _ => 0,
            };
            if !brush.replaces.contains(old.material) || !brush.reaches(at.x, at.y) {
                continue;
            }
            let moved = wanted.min(left);
            left -= moved;
            if moved == 0 || (moved < wanted && !self.rules.entry(material.0.into()).is(TRACKED)) {
                continue;
            }
            let mass = Mass(if takes { held - moved } else { held + moved } as u16);
            let (x, bit) = (at.x & !31, 1 << (at.x & 31));
            if mass == Mass::ZERO {
                turnover.removed.add(material, 1, old.mass);
                self.overwrite(x, at.y, bit, material, Cell::default());
            } else if old.material == material {
                turnover.refill(material, held, mass.0.into());
                self.overwrite(x, at.y, bit, material, Cell { mass, ..old });
            } else {
                turnover.written.add(material, 1, mass);
                self.overwrite(x, at.y, bit, old.material, Cell { mass, ..Cell::fresh(material) });
            }
            self.stain(stroke, x, at.y, bit);
            self.temper(brush, x, at.y, bit, material);
        }
    }
}
