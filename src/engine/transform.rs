//! Changes a cell's material, by a reaction, fire, heat, decay or settling.

use super::blocks::Band;
use super::cells::Cells;
use crate::EventKind;
use crate::base::heat::Heat;
use crate::layout::payload::{COLOR, HEAT};
use crate::rules::outcomes::KEEPS_COLOR;
use crate::rules::{EXPLODES, STATIC};
use crate::storage::grain::IN_BODY;

impl Band<'_> {
    /// Counts a cell toward an event, before it changes.
    pub fn note(&self, kind: EventKind, cells: &Cells<u32>, x: i32, y: i32, bit: u32) {
        self.flags.events.note(kind, self.pick_up(cells, x, y, bit), x + bit as i32, y);
    }

    /// Lights a cell, which becomes `fire`. An explosive goes off at the end of the tick.
    pub fn light(&mut self, cells: &mut Cells<u32>, x: i32, y: i32, bit: u32, fire: u32) {
        if self.rules.entry(cells.id(bit)).is(EXPLODES) {
            let cell = [x as u32 + bit, y as u32];
            self.fuses.light(self.rules, self.params.key, cell, cells.id(bit), fire);
        }
        self.note(EventKind::Burnt, cells, x, y, bit);
        self.transform(cells, x, y, bit, fire);
    }

    /// Gives a cell that is not air another heat, and sets the flags.
    pub fn reheat(&mut self, x: i32, y: i32, heat: Heat) {
        if std::mem::replace(&mut self.payloads[HEAT][self.index.cell(x, y)], heat.0) != heat.0 {
            self.flags.repaint(x, y, 1);
            self.flags.stir(x, y);
        }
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
