//! Vertical movement, in blocks of 32×32.
//!
//! A sweep meets a run of cells at its leading end, so the air passes through the whole run in one
//! tick. The two phases are 16 rows apart, so any run of up to 16 lies within one of their blocks.

use super::blocks::Band;
use super::cells::decode;
use crate::layout::TILE;
use crate::rules::{Traits, Word, alike, empty};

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
                let free = !empty(&here.ids) & !here.acted & (empty(&ahead.ids) | !ahead.acted);
                // Two materials trade places only once the sweep has seen that they are not a falling run.
                let certain = if step >= TILE as i32 / 2 { !w.none() } else { empty(&ahead.ids) };
                let mut swap = free & certain & !alike(&here.ids, &ahead.ids);
                let decoded = swap.any();
                if decoded {
                    if !ahead_decoded {
                        decode(band, &ahead, x, ahead_y, ahead_is);
                    }
                    decode(band, &here, x, y, here_is);
                    let (upper, lower) =
                        if rising { (&*ahead_is, &*here_is) } else { (&*here_is, &*ahead_is) };
                    let climbs = upper.air | upper.rises;
                    swap = swap
                        & band.rules.unstable(upper, lower)
                        & if rising { climbs } else { !climbs };
                }

                let changed = swap.any();
                if changed {
                    band.exchange([&mut here, &mut ahead], x, [y, ahead_y], swap);
                    let against = if rising { ahead_is.rises } else { !ahead_is.rises };
                    here.mark_displaced(swap & ahead_is.mobile & against);
                    here_is.take(swap, ahead_is, band.rules.rank_bits.len());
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
