//! Changes a cell's material, by a reaction, fire, decay or settling.

use super::blocks::Band;
use super::cells::Cells;
use super::grain::Grain;
use crate::layout::{FULL, MASS};
use crate::rules::{STATIC, TRACKED, random};

impl Band<'_> {
    /// The new material keeps the mass if it is tracked. If not, a partly
    /// full cell makes a whole one that often, and otherwise air.
    pub fn transform(&mut self, cells: &mut Cells<u32>, x: i32, y: i32, bit: u32, id: u32) {
        let old = self.pick_up(cells, x, y, bit);
        if old.id == id {
            return;
        }
        let (new, mass) = (self.rules.entry(id), MASS.of(old.sidecar));
        let key = self.params.key ^ random::YIELD ^ id;
        let made = new.is(TRACKED) || random::roll_share(key, x + bit as i32, y, mass, FULL);
        if (made && new.is(STATIC)) || self.rules.entry(old.id).is(STATIC) {
            self.flags.rebuild(x, y, 1 << bit);
        }
        let sidecar = MASS.with(0, if new.is(TRACKED) { mass } else { FULL });
        self.put_down(
            cells,
            x,
            y,
            bit,
            Grain { id: if made { id } else { 0 }, heading: 0, sidecar },
        );
    }
}
