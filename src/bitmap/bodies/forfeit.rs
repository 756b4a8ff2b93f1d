//! Counts as lost the cells of a body that is removed once it has left by an open edge.

use super::table::{Slot, Table};
use crate::edit::BodyEdit;
use crate::layout::Layout;
use crate::rules::bodies::WADER;
use crate::{Bitmap, Edges};

impl Slot {
    /// Whether it is so far beyond an `open` edge that no turn could bring a cell of it back.
    pub fn has_left(&self, open: Edges, layout: Layout) -> bool {
        let reach: u32 = self.size().iter().sum();
        let at = self.stored_pose().position().map(|along| along as i32 + reach as i32);
        let size = [layout.width, layout.height].map(|side| side + 2 * reach);
        !self.placed.is(WADER) && open.includes(Edges::passed(at, size))
    }
}

impl Table {
    /// The body that an edit loses, if any.
    pub fn lost_by(&self, edit: &BodyEdit, open: Edges, layout: Layout) -> Option<Slot> {
        let &BodyEdit::Remove(body) = edit else { return None };
        self.get(body).copied().filter(|slot| slot.has_left(open, layout))
    }
}

impl Bitmap {
    pub(super) fn forfeit(&self, edit: &BodyEdit) {
        if let Some(slot) = self.bodies.table.lost_by(edit, self.open_edges(), self.layout()) {
            let grains = self.bodies.cells[usize::from(slot.index)].grains();
            grains
                .filter(|grain| grain.id != 0)
                .for_each(|grain| self.flags.events.count_lost(grain));
        }
    }
}
