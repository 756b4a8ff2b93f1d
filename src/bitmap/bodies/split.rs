//! Takes a part out of a body, as it is now and not as the game last saw it.

use super::{Bodies, Cells};
use crate::edit::BodyEdit;
use crate::{MaterialId, Rect};

impl Bodies {
    pub(super) fn split(&mut self, edit: &BodyEdit) {
        let BodyEdit::Split { body, corner, mask, into } = edit else { return };
        let whole = *self.placed(body.index().into());
        let cells = &mut self.cells[usize::from(body.index())];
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
        if let Some(into) = into {
            self.fill(*into, Cells::new(words, &colors));
        }
    }
}
