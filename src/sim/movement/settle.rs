//! Counts how long grains have lain still, and settles them.

use crate::EventKind;
use crate::engine::blocks::Band;
use crate::engine::cells::{busy_lanes, has};
use crate::layout::{TILE, TIMER, ones};
use crate::rules::word::Word;

pub fn settle<W: Word>(w: W, band: &mut Band, x: i32, top: i32) {
    w.vectorized(
        #[inline(always)]
        || {
            for y in top..(top + TILE as i32).min(band.index.layout.height as i32) {
                for (x, grains) in busy_lanes(band.rules.is.settles.of(&band.ids(w, x, y)), x) {
                    settle_row(band, x, y, grains);
                }
            }
        },
    )
}

#[inline(never)]
fn settle_row(band: &mut Band, x: i32, y: i32, grains: u32) {
    let mut cells = band.load(0, x, y);
    for bit in ones(grains) {
        let entry = band.rules.entry(cells.id(bit));
        let sidecar = band.sidecar_of(&cells, x, y, bit);
        let still = if has(cells.acted, bit) { 0 } else { TIMER.of(sidecar) + 1 };
        if still < entry.life {
            band.set_sidecar(&mut cells, x, y, bit, TIMER.with(sidecar, still));
        } else {
            band.note(EventKind::Settled, &cells, x, y, bit);
            band.transform(&mut cells, x, y, bit, entry.becomes);
        }
    }
    band.flags.stir(x, y);
    band.store(x, y, &cells);
}
