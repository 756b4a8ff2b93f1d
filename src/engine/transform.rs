//! Changes a cell's material, by a reaction, fire, decay or settling.

use super::blocks::Band;
use super::cells::Cells;
use crate::EventKind;
use crate::layout::payload::COLOR;
use crate::rules::STATIC;
use crate::rules::outcomes::KEEPS_COLOR;
use crate::storage::grain::IN_BODY;

impl Band<'_> {
    /// Counts a cell toward an event, before it changes.
    pub fn note(&self, kind: EventKind, cells: &Cells<u32>, x: i32, y: i32, bit: u32) {
        self.flags.events.note(kind, self.pick_up(cells, x, y, bit), x + bit as i32, y);
    }

    /// The `product` is an id, with [`KEEPS_COLOR`] or without.
    pub fn transform(&mut self, cells: &mut Cells<u32>, x: i32, y: i32, bit: u32, product: u32) {
        let (old, id) = (self.pick_up(cells, x, y, bit), product & 0xff);
        if old.id == id {
            return;
        }
        let mut new =
            old.changed(self.rules, id, self.params.key, self.origin.plus(x + bit as i32, y));
        if product & KEEPS_COLOR != 0 && old.id != 0 && new.id != 0 && old.payload[COLOR] != 0 {
            new.payload[COLOR] = old.payload[COLOR];
        }
        let [was, stays] = [old.id, new.id].map(|id| self.rules.entry(id).is(STATIC));
        if was && old.heading == IN_BODY {
            new.heading = if stays { IN_BODY } else { 0 };
        } else if was || stays {
            self.flags.rebuild(x, y, 1 << bit);
        }
        self.put_down(cells, x, y, bit, new);
    }
}
