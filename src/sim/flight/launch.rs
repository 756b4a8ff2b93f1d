//! Shatters the cells that were struck, and sends off as many as the budget allows, in the order of
//! tiles and then of cells. The rest stay in the grid.

use super::constants::{BLASTED, NAME_MASK, SHOVED, SHOWN, SPENT, THROWN_UNREST};
use super::flyers::{Flight, Flyer};
use super::throw::{Cause, TileThrows, can_leave, shattered};
use crate::base::cell::Tally;
use crate::base::fixed::ONE;
use crate::rules::{EXPLODES, STATIC};
use crate::storage::Storage;
use crate::storage::grain::{FLYING, Grain};
use crate::{EventKind, Mass, MaterialId};

impl Flight {
    /// `struck` is in row-major order.
    pub(crate) fn launch(
        &mut self,
        storage: &mut Storage,
        struck: &[TileThrows],
        cause: Cause,
        key: u32,
        removed: &mut Tally,
    ) {
        let (origin, Storage { planes, rules, flags, .. }) = (storage.grid.origin(), storage);
        let (count, mut rows) = (self.count() as u32, planes.own_rows());
        if count == 0 {
            self.next_name = 0;
        }
        let mut room = self.budget - count;
        for (x, y, throw) in struck.iter().flat_map(TileThrows::cells) {
            let old = rows.grain(x, y);
            let mut new = shattered(rules, cause, old, throw, key, origin.plus(x, y));
            if new.id != old.id {
                removed.add(MaterialId(old.id as u8), 1, Mass::FULL);
                if cause == Cause::Explosion && rules.entry(old.id).is(EXPLODES) {
                    flags.events.note(EventKind::Burnt, old, x, y);
                }
                if [old.id, new.id].iter().any(|&id| rules.entry(id).is(STATIC)) {
                    flags.rebuild(x, y, 1);
                }
            }
            if cause == Cause::Body && new.heading == FLYING {
                // The flyer that was shown here no longer owns the cell, so its mark goes.
                new.heading = 0;
            }
            if room > 0 && (cause == Cause::Body || can_leave(rules, new)) {
                let mut flyer = Flyer {
                    at: [x, y].map(|along| along * ONE + ONE / 2),
                    velocity: throw.velocity(),
                    name: self.next_name,
                    flags: SHOWN as u8,
                    unrest: THROWN_UNREST as u8,
                    ..Flyer::default()
                };
                if cause == Cause::Inertia {
                    (flyer.flags, flyer.unrest) = (0, throw.note() as u8);
                    flyer.hold(new);
                    new = Grain::plug(rules);
                } else if cause == Cause::Body {
                    (flyer.flags, flyer.unrest) = (SHOVED as u8, throw.note() as u8);
                    flyer.set(SPENT, throw.note() == 0);
                    flyer.hold(std::mem::take(&mut new));
                } else {
                    flyer.set(BLASTED, cause == Cause::Explosion || throw.note() != 0);
                    new = Grain { heading: FLYING, ..new };
                }
                self.add(flyer);
                (room, self.next_name) = (room - 1, (self.next_name + 1) & NAME_MASK);
            }
            // What the budget left behind may leave in a later tick, so it must not sleep.
            flags.stir(x, y);
            if (new.id, new.heading) != (old.id, old.heading) {
                rows.replace(flags, x, y, old, new);
            }
        }
    }
}
