//! Vertical movement, in blocks of 32×32.
//!
//! A sweep meets a run of cells at its leading end, so the air passes through the whole run in one
//! tick. The two phases are 16 rows apart, so any run of up to 16 lies within one of their blocks.

use crate::engine::blocks::Band;
use crate::engine::cells::decode;
use crate::layout::TILE;
use crate::rules::traits::{Traits, alike, empty};
use crate::rules::word::Word;

pub fn fall<W: Word>(w: W, band: &mut Band, x: i32, top: i32) {
    if sweep(w, band, x, top, false) {
        sweep(w, band, x, top, true);
    }
}

/// Moves what falls, from the bottom up, or what is `rising`, from the top down.
/// Returns whether the block holds anything that rises.
fn sweep<W: Word>(w: W, band: &mut Band, x: i32, top: i32, rising: bool) -> bool {
    w.vectorized(
        #[inline(always)]
        || {
            let (first, back) = if rising { (top, 1) } else { (top + TILE as i32 - 1, -1) };
            let movers = if rising { &band.rules.is.climbs } else { &band.rules.is.falls };
            let mut ahead = band.load(w, x, first);
            let [mut ahead_is, mut here_is] = [&mut Traits::none(w), &mut Traits::none(w)];
            let (mut ahead_decoded, mut ahead_changed) = (false, false);
            let mut risers = band.params.rise != 0 && band.rules.is.rises.of(&ahead.ids).any();
            for step in 1..TILE as i32 {
                let (y, ahead_y) = (first + step * back, first + (step - 1) * back);
                let mut here = band.load(w, x, y);
                risers =
                    risers || (band.params.rise != 0 && band.rules.is.rises.of(&here.ids).any());

                // Anything but air moves once a tick.
                let (idle, air) = (!empty(&here.ids) & !here.acted, empty(&ahead.ids));
                let mut swap = idle & air;
                if swap.any() {
                    swap = swap & movers.of(&here.ids) & band.inside(w, x, ahead_y);
                }
                // Two materials trade places only once the sweep has seen that they are not a falling run.
                let mut contested = w.none();
                if step >= TILE as i32 / 2 {
                    contested = idle & !air & !ahead.acted & !alike(&here.ids, &ahead.ids);
                    // Most such pairs have a static cell, and this is far quicker than decoding them.
                    for ids in [&here.ids, &ahead.ids] {
                        if contested.any() {
                            contested = contested & band.rules.is.loose.of(ids);
                        }
                    }
                }
                let (decoded, mut against) = (contested.any(), w.none());
                if decoded {
                    // What the last step has changed since it was decoded has acted, or is air.
                    if !ahead_decoded {
                        decode(band, &ahead, x, ahead_y, ahead_is);
                    }
                    decode(band, &here, x, y, here_is);
                    let (upper, lower) =
                        if rising { (&*ahead_is, &*here_is) } else { (&*here_is, &*ahead_is) };
                    let this_way = if rising { upper.rises } else { !upper.rises };
                    let trades = contested & band.rules.unstable(upper, lower) & this_way;
                    against = trades
                        & ahead_is.mobile
                        & if rising { ahead_is.rises } else { !ahead_is.rises };
                    swap = swap | trades;
                }

                let changed = swap.any();
                if changed {
                    band.exchange([&mut here, &mut ahead], x, [y, ahead_y], swap);
                    here.mark_displaced(against);
                }
                if changed || ahead_changed {
                    band.store(x, ahead_y, &ahead);
                }
                (ahead, ahead_decoded, ahead_changed) = (here, decoded, changed);
                std::mem::swap(&mut ahead_is, &mut here_is);
            }
            if ahead_changed {
                band.store(x, first + (TILE as i32 - 1) * back, &ahead);
            }
            risers
        },
    )
}
