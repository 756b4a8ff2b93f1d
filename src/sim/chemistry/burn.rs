//! Changes the cells that `ignite` found to be lit, and ages fire and whatever has a lifetime.

use crate::engine::blocks::Band;
use crate::engine::cells::{busy_lanes, has};
use crate::layout::payload::SIDECAR;
use crate::layout::{ACTED, PENDING, TILE, TIMER, ones};
use crate::rules::random;
use crate::rules::word::Word;

pub fn burn<W: Word>(w: W, band: &mut Band, x: i32, top: i32) {
    w.vectorized(
        #[inline(always)]
        || {
            for y in top..(top + TILE as i32).min(band.index.layout.height as i32) {
                let ids = band.ids(w, x, y);
                let acted = band.index.read(w, band.strips, band.index.strip(x, y), ACTED);
                let ageing = band.rules.is.ages.of(&ids) & !acted;
                let at = band.handover_index(x, y);
                let handed = w.load(&band.handovers[at..][..W::LANES])
                    & w.splat(band.params.ignite.wrapping_neg());
                // Fire that a slow fuel feeds does not age, and may light that fuel in any tick.
                let fed = if handed.any() { handed & band.rules.is.fire.of(&ids) } else { handed };
                busy_lanes(fed, x).for_each(|(x, _)| band.flags.stir(x, y));
                let lit = handed & !fed;
                for (block_x, cells) in busy_lanes(lit | ageing & !fed, x) {
                    burn_row(
                        band,
                        block_x,
                        y,
                        lit.lane((block_x - x) as usize / TILE as usize),
                        cells,
                    );
                }
            }
        },
    )
}

#[inline(never)]
fn burn_row(band: &mut Band, x: i32, y: i32, lit: u32, lit_or_ageing: u32) {
    let (mut cells, mut stirs) = (band.load(0, x, y), false);
    for bit in ones(lit_or_ageing) {
        let (entry, at) = (band.rules.entry(cells.id(bit)), band.index.cell(x + bit as i32, y));
        let old = band.payloads[SIDECAR][at];
        if has(lit, bit) {
            band.payloads[SIDECAR][at] = PENDING.with(old, 0);
            band.light(&mut cells, x, y, bit, PENDING.of(old));
        } else if TIMER.of(old) + 1 < entry.life {
            band.set_sidecar(&mut cells, x, y, bit, TIMER.with(old, TIMER.of(old) + 1));
        } else if entry.decay_chance == 0 {
            continue;
        } else if random::roll(
            band.params.key ^ random::DECAY,
            band.origin.plus(x + bit as i32, y),
            entry.decay_chance,
        ) {
            band.transform(&mut cells, x, y, bit, entry.becomes);
        }
        stirs = true;
    }
    if stirs {
        band.flags.stir(x, y);
    }
    band.store(x, y, &cells);
}
