//! Takes the flyers out of the grid, with whatever reactions and fire have made of them, and leaves a
//! plug where they covered air. It also ages what the records held, and applies gravity.

use super::constants::{SHOWN, SPENT};
use super::flyers::{Flight, Flyer, sift};
use super::{FlightSolver, bands};
use crate::base::fixed::capped;
use crate::engine::params::Params;
use crate::layout::{NODE, TILE, TIMER};
use crate::rules::{AGES, FLIES, Rules, STATIC, random};
use crate::storage::Storage;
use crate::storage::grain::Grain;

const TICKS_BETWEEN_SORTS: u32 = 8;

pub fn recall(
    solver: &mut FlightSolver,
    flight: &mut Flight,
    storage: &mut Storage,
    params: Params,
) {
    let Storage { planes, rules, flags, .. } = storage;
    solver.threads.share(
        bands(flight, planes.bands()),
        #[inline(always)]
        |(row, band, mut rows)| {
            // No result depends on the order, but neighbours share cache lines and take the same branches.
            if (row as u32).wrapping_add(params.serial).is_multiple_of(TICKS_BETWEEN_SORTS) {
                sort(band);
            }
            let mut busy = u32::MAX;
            sift(
                band,
                row,
                0..band.len() as u32,
                #[inline(always)]
                |flyer| {
                    if flyer.is_held() {
                        return;
                    }
                    let [x, y] = flyer.place();
                    if flyer.id != 0 {
                        age(flyer, rules, params.key);
                    }
                    let was_shown = flyer.is(SHOWN);
                    if was_shown {
                        let shown = rows.grain(x, y);
                        let entry = rules.entry(shown.id);
                        // A shown cell that has changed material loses its mark, and flies on only if the new
                        // material can.
                        if entry.is(FLIES) {
                            let covered =
                                if flyer.id == 0 { Grain::plug(rules) } else { flyer.load() };
                            if covered.heading != 0 {
                                // `unplug` sets the flags for a plug, with the rest of its row.
                                rows.put(x, y, shown, covered);
                            } else {
                                rows.replace(flags, x, y, shown, covered);
                                // The covered cell may have turned static while it was out of the grid.
                                flags.rebuild(x, y, rules.entry(covered.id).is(STATIC).into());
                            }
                            // Flight counts as a move, so it resets the timer of a grain that settles.
                            let timer = if entry.is(AGES) { TIMER.read(shown.payload) } else { 0 };
                            flyer.hold(Grain {
                                payload: TIMER.write(shown.payload, timer),
                                ..shown
                            });
                        }
                        flyer.set(SHOWN, false);
                    }
                    if !rules.entry(flyer.id.into()).is(FLIES) {
                        flyer.set(SPENT, true);
                    }
                    if !flyer.is(SPENT) {
                        flyer.velocity[1] = capped(flyer.velocity[1] + params.gravity);
                    }
                    // A flyer that only seeks a place needs no pressure, and has left no plug.
                    let aloft = was_shown || !flyer.is(SPENT);
                    if aloft && std::mem::replace(&mut busy, x as u32 / TILE) != busy {
                        solver.busy.set(busy, row as u32);
                    }
                },
            )
        },
    );
}

/// Orders a band's flyers by their row of nodes, and within each by their column.
#[inline(never)]
fn sort(band: &mut [Flyer]) {
    let key = |flyer: &Flyer| {
        let [x, y] = flyer.place().map(|along| (along / NODE) as u64);
        (y & 7) << 16 | x
    };
    let mut order = Vec::from_iter((0..).zip(&*band).map(|(slot, one)| key(one) << 32 | slot));
    order.sort_unstable();
    let sorted = Vec::from_iter(order.into_iter().map(|entry| band[entry as u32 as usize]));
    band.copy_from_slice(&sorted);
}

/// Ages the cell that a record holds, as `burn` does for a cell in the grid.
#[inline(always)]
fn age(flyer: &mut Flyer, rules: &Rules, key: u32) {
    let (entry, timer) = (rules.entry(flyer.id.into()), TIMER.read(flyer.payload));
    let name = flyer.name as i32;
    if !entry.is(AGES) {
    } else if timer + 1 < entry.life {
        flyer.payload = TIMER.write(flyer.payload, timer + 1);
    } else if random::roll(key ^ random::DECAY, [name, -1], entry.decay_chance) {
        flyer.hold(flyer.load().changed(rules, entry.becomes, key, [name, -1]));
    }
}
