//! Ends a tick: settles still grains, and turns what acted into flags.

use crate::EventKind;
use crate::engine::blocks::Band;
use crate::engine::cells::{busy_lanes, has};
use crate::layout::{ACTED, FROM_LEFT, FROM_RIGHT, TILE, TIMER, ones};
use crate::rules::word::Word;

pub fn finish<W: Word>(w: W, band: &mut Band, x: i32, top: i32) {
    w.vectorized(
        #[inline(always)]
        || {
            let mut changed = w.none();
            let bottom = (top + TILE as i32).min(band.index.layout.height as i32);
            for y in top..bottom {
                let at = band.index.strip(x, y);
                for (x, grains) in
                    busy_lanes(band.rules.is.settles.of(&band.index.ids(w, band.strips, at)), x)
                {
                    settle(band, x, y, grains);
                }
                let acted: W = band.index.read(w, band.strips, at, ACTED);
                if acted.any() {
                    band.index.write(band.strips, at, ACTED, w.none());
                    let left: W = band.index.read(w, band.strips, at, FROM_LEFT);
                    let right: W = band.index.read(w, band.strips, at, FROM_RIGHT);
                    if (left & right).any() {
                        band.index.write(band.strips, at, FROM_LEFT, left & !right);
                        band.index.write(band.strips, at, FROM_RIGHT, right & !left);
                    }
                }
                changed = changed | acted;
                if y + 1 == bottom || band.flags.starts_chunk(y + 1) {
                    for (x, cells) in busy_lanes(changed, x) {
                        band.flags.repaint(x, y, cells);
                        band.flags.stir(x, y);
                    }
                    changed = w.none();
                }
            }
        },
    )
}

#[inline(never)]
fn settle(band: &mut Band, x: i32, y: i32, grains: u32) {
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
