//! Ends a tick: turns what acted into flags.

use crate::engine::blocks::Band;
use crate::engine::cells::busy_lanes;
use crate::layout::{ACTED, FROM_LEFT, FROM_RIGHT, TILE};
use crate::rules::word::Word;

pub fn finish<W: Word>(w: W, band: &mut Band, x: i32, top: i32) {
    w.vectorized(
        #[inline(always)]
        || {
            let mut changed = w.none();
            let bottom = (top + TILE as i32).min(band.index.layout.height as i32);
            for y in top..bottom {
                let at = band.index.strip(x, y);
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
