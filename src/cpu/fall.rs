//! Vertical movement, in blocks of 32×32. The twin of `shaders/fall.wgsl`.
//!
//! A sweep meets a run of cells at its leading end, so the air passes through the whole run in one
//! tick. The two phases are 16 rows apart, so any run of up to 16 lies within one of their blocks.

use super::cells::{Band, Cells, Row, busy_lanes, row};
use crate::layout::{TILE, ones};
use crate::rules::{Traits, Word};

pub fn fall<W: Word>(w: W, band: &mut Band, x: i32, top: i32) {
    if sweep(w, band, x, top, false) && band.tick.rise != 0 {
        sweep(w, band, x, top, true);
    }
}

/// Moves what falls, from the bottom up, or what is `rising`, from the top down.
/// Returns whether the block holds anything that rises.
fn sweep<W: Word>(w: W, band: &mut Band, x: i32, top: i32, rising: bool) -> bool {
    w.vectorized(
        #[inline(always)]
        || {
            let (mut ahead_y, back) = if rising { (top, 1) } else { (top + TILE as i32 - 1, -1) };
            let Row { cells: mut ahead, is: mut ahead_is } = row(w, band, x, ahead_y);
            let mut ahead_changed = false;
            let mut risers = ahead_is.rises;
            for step in 1..TILE {
                let y = ahead_y + back;
                let Row { cells: mut here, is: mut here_is } = row(w, band, x, y);
                risers = risers | here_is.rises;

                let (upper, lower) =
                    if rising { (&ahead_is, &here_is) } else { (&here_is, &ahead_is) };
                let climbs = upper.air | upper.rises;
                let this_sweep = if rising { climbs } else { !climbs };
                // Anything but air moves once a tick.
                let free = (here_is.air | !here.acted) & (ahead_is.air | !ahead.acted);
                // Two materials trade places only once the sweep has seen that they are not a falling run.
                let certain = if step >= TILE / 2 { w.splat(u32::MAX) } else { ahead_is.air };
                let swap = band.rules.unstable(upper, lower) & this_sweep & free & certain;

                let changed = swap.any();
                if changed {
                    for (x, carried) in busy_lanes(swap & (here.carries | ahead.carries), x) {
                        for x in ones(carried).map(|bit| x + bit as i32) {
                            band.sidecars
                                .swap(band.index.sidecar(x, y), band.index.sidecar(x, ahead_y));
                        }
                    }
                    exchange(&mut here, &mut ahead, swap);
                    here_is = Traits::pick(swap, &ahead_is, &here_is);
                }
                if changed || ahead_changed {
                    band.store(x, ahead_y, &ahead);
                }
                (ahead, ahead_is, ahead_y, ahead_changed) = (here, here_is, y, changed);
            }
            if ahead_changed {
                band.store(x, ahead_y, &ahead);
            }
            risers.any()
        },
    )
}

#[inline(always)]
fn exchange<W: Word>(a: &mut Cells<W>, b: &mut Cells<W>, swap: W) {
    a.each_plane(
        b,
        #[inline(always)]
        |a, b| (*a, *b) = (swap.pick(*b, *a), swap.pick(*a, *b)),
    );
    a.acted = a.acted | swap;
    b.acted = b.acted | swap;
}
