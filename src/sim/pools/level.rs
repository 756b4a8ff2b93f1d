//! Moves the ends of each pool's columns toward its mean level.

use super::Pools;
use super::cells::replace;
use super::records::{GIVE, TAKE};
use super::tops::Top;
use crate::engine::params::Params;
use crate::layout::FULL;
use crate::rules::random::CERTAIN;
use crate::storage::Storage;
use crate::{Cell, CellPos, Mass};

/// Whether a liquid with this `pace` takes this round. Its rounds are evenly spaced, and the same for
/// all its pools, so that every column of one agrees.
fn levels_now(pace: u32, params: Params) -> bool {
    (params.number / 2).wrapping_mul(pace) % CERTAIN < pace
}

impl Pools {
    pub fn level(&mut self, storage: &mut Storage, params: Params) {
        for i in 0..self.tops.len() {
            let top = &self.tops[i];
            let record = &self.records[top.record];
            let Some(whole_side) = record.whole_side() else { continue };
            let shortfall = (record.total[whole_side] as u32).checked_sub(record.shared);
            let Some(shortfall) = shortfall.filter(|&short| short <= record.slack(whole_side))
            else {
                continue;
            };
            let amount = if top.side != whole_side {
                record.scaled(top, params, storage.grid().origin())
            } else if record.owner[whole_side] == top.owner_key() {
                top.bid - shortfall
            } else {
                top.bid
            };
            let pace = || storage.rules.entry(storage.planes.material(top.at).0.into()).pace;
            if amount != 0 && levels_now(pace(), params) {
                self.transfer(storage, *top, amount);
            }
        }
    }

    fn transfer(&mut self, storage: &mut Storage, top: Top, amount: u32) {
        let old = storage.planes.cell(top.at);
        let holding = |mass: u32| Cell { mass: Mass(mass as u16), ..old };
        let total = if top.side == TAKE { top.mass + amount } else { top.mass - amount };
        if top.side == GIVE || total <= FULL {
            return replace(
                storage,
                top.at,
                if total == 0 { Cell::default() } else { holding(total) },
            );
        }
        replace(storage, top.at, holding(FULL));
        let spilt = Cell { flow_source: None, ..holding(total - FULL) };
        if top.lidded {
            self.lifts.push((top.at, spilt));
        } else {
            replace(storage, CellPos::new(top.at.x, self.behind(top.at.y)), spilt);
        }
    }
}
