//! Takes a part out of a body, as it is now and not as the game last saw it.

use super::{Bodies, Cells};
use crate::edit::BodyEdit;
use crate::{MaterialId, Rect};

impl Bodies {
    pub(super) fn split(&mut self, edit: &BodyEdit) {
        let BodyEdit::Split { body, corner, mask, .. } = edit else { return };
        let Some(slot) = self.table.get(*body) else { return };
        let (whole, cells) = (slot.placed, &mut self.cells[usize::from(slot.index)]);
        let take = |at: crate::CellPos| {
            if mask.material(at) == MaterialId::AIR {
                return (0, 0);
            }
            let cell = [corner.x + at.x, corner.y + at.y];
            let taken = (cells.get(&whole, cell), cells.color(&whole, cell));
            cells.set(&whole, cell, 0);
            cells.set_color(&whole, cell, 0);
            taken
        };
        let (words, colors): (Vec<_>, Vec<_>) =
            Rect::new(0, 0, mask.width(), mask.height()).cells().map(take).unzip();
        if let Some(part) = self.table.made_by(edit) {
            self.fill(part.index, Cells::new(words, &colors));
        }
    }
}
