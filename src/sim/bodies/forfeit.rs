//! Counts as lost the cells of a body that is removed once it has left by an open edge.

use super::Bodies;
use super::constants::WADER;
use super::edit::BodyEdit;
use super::table::{Slot, Table};
use crate::Edges;
use crate::layout::Layout;
use crate::storage::Storage;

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

impl Bodies {
    pub(super) fn forfeit(&self, storage: &Storage, edit: &BodyEdit) {
        if let Some(slot) = self.table.lost_by(edit, storage.open_edges(), storage.layout()) {
            let grains = self.cells[usize::from(slot.index)].grains();
            grains
                .filter(|grain| grain.id != 0)
                .for_each(|grain| storage.flags.events.count_lost(grain));
        }
    }
}
