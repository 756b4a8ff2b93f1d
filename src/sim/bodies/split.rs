//! Takes a part out of a body, as it is now and not as the game last saw it.

use super::Bodies;
use super::atlas::Cells;
use super::edit::BodyEdit;
use crate::layout::payload::Payload;
use crate::storage::grain::Grain;
use crate::{MaterialId, Rect};

impl Bodies {
    pub(super) fn split(&mut self, edit: &BodyEdit) {
        let BodyEdit::Split { body, corner, mask, .. } = edit else { return };
        let Some(slot) = self.table.get(*body) else { return };
        let (whole, cells) = (slot.placed, &mut self.cells[usize::from(slot.index)]);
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
        if let Some(into) = self.table.made_by(edit) {
            self.fill(into.index, part);
        }
    }
}
