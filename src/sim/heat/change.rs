//! Lights the cells that are hot enough, and changes the phase of those that have passed their latent heat.

use crate::EventKind;
use crate::base::heat::Heat;
use crate::engine::blocks::Band;
use crate::engine::cells::busy_lanes;
use crate::layout::{TILE, ones};
use crate::rules::thermal::{LIT_AS, STARTS_FRESH, Thermal};
use crate::rules::word::Word;

/// What is to happen to a cell.
pub struct Change {
    kind: EventKind,
    product: u32,
    /// The steps of temperature that it gains.
    latent: i32,
}

/// A quick test that every cell passes that is due to change.
#[inline(always)]
pub fn may_be_due(thermal: &Thermal, heat: Heat) -> bool {
    let held = thermal.own + heat.rise();
    (held > thermal.high) | (held < thermal.low) | (held >= thermal.ignites_at)
}

/// The change that a cell of the material `id` is due for, if any.
#[inline(always)]
pub fn due(id: u32, thermal: &Thermal, heat: Heat) -> Option<Change> {
    let held = thermal.own + heat.rise();
    let (kind, product, latent) = if thermal.temperature(heat) >= thermal.ignites_at {
        (EventKind::Burnt, thermal.flags >> LIT_AS, 0)
    } else if held - thermal.high >= thermal.latent_above.max(1) {
        (EventKind::Heated, thermal.above, -thermal.latent_above)
    } else if thermal.low - held >= thermal.latent_below.max(1) {
        (EventKind::Cooled, thermal.below, thermal.latent_below)
    } else {
        return None;
    };
    (product & 0xff != id).then_some(Change { kind, product, latent })
}

pub fn change<W: Word>(w: W, band: &mut Band, x: i32, top: i32) {
    w.vectorized(
        #[inline(always)]
        || {
            for y in top..(top + TILE as i32).min(band.index.layout.height as i32) {
                let at = band.handover_index(x, y);
                let handed = w.load(&band.handovers[at..][..W::LANES]) & band.inside(w, x, y);
                busy_lanes(handed, x).for_each(|(x, cells)| change_row(band, x, y, cells));
            }
        },
    )
}

#[inline(never)]
fn change_row(band: &mut Band, x: i32, y: i32, handed: u32) {
    let mut cells = band.load(0, x, y);
    for bit in ones(handed) {
        let old = band.pick_up(&cells, x, y, bit);
        let thermal = band.rules.thermal(old.id);
        // A spare lane has words from another pass, but none of its cells is due.
        let Some(Change { kind, product, latent }) = due(old.id, thermal, old.heat()) else {
            continue;
        };
        if kind == EventKind::Burnt {
            band.light(&mut cells, x, y, bit, product);
            continue;
        }
        band.note(kind, &cells, x, y, bit);
        band.transform(&mut cells, x, y, bit, product);
        let new = band.rules.thermal(cells.id(bit));
        if cells.id(bit) != 0 && !new.is(STARTS_FRESH) {
            band.reheat(x + bit as i32, y, new.heat_at(thermal.own + old.heat().rise() + latent));
        }
    }
    band.store(x, y, &cells);
}
