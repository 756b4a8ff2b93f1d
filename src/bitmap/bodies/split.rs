//! Takes a part out of a body, as it is now and not as the game last saw it.

use super::{Bodies, Cells};
use crate::bitmap::grain::Grain;
use crate::edit::BodyEdit;
use crate::payload::Payload;
use crate::{MaterialId, Rect};

impl Bodies {
    pub(super) fn split(&mut self, edit: &BodyEdit) {
        let BodyEdit::Split { body, corner, mask, into } = edit else { return };
        let whole = *self.placed(body.index().into());
        let cells = &mut self.cells[usize::from(body.index())];
        let take = |at: crate::CellPos| {
            if mask.material(at) == MaterialId::AIR {
                return Grain::default();
            }
            let cell = [corner.x + at.x, corner.y + at.y];
            let taken = cells.entry(&whole, cell);
            cells.set(&whole, cell, Payload::default());
            Cells::grain_of(taken)
        };
        let part = Rect::new(0, 0, mask.width(), mask.height()).cells().map(take).collect();
        if let Some(into) = into {
            self.fill(*into, part);
        }
    }
}
