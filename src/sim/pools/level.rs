//! Moves the ends of each pool's columns toward its mean level.

use super::Pools;
use super::cells::replace;
use super::records::{GIVE, Record, TAKE};
use super::tops::Top;
use crate::base::heat::Heat;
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
            let amount = self.records[top.record].moved(top, params, storage.grid().origin());
            let pace = || storage.rules.entry(storage.planes.material(top.at).0.into()).pace;
            if amount != 0 && levels_now(pace(), params) {
                self.transfer(storage, *top, amount);
            }
        }
    }

    fn transfer(&mut self, storage: &mut Storage, top: Top, amount: u32) {
        let old = storage.planes.cell(top.at);
        let total = if top.side == TAKE { top.mass + amount } else { top.mass - amount };
        let mut heat = old.heat;
        if storage.planes.has_heat() && total != 0 {
            let Record { carried, shared, .. } = &self.records[top.record];
            let gain = match top.side {
                TAKE => carried.taken(*shared, &top, amount),
                _ => -heat.portion(top.mass, amount),
            };
            heat = Heat::of_content(heat.content(top.mass).wrapping_add(gain), total);
        }
        let holding = |mass: u32| Cell { mass: Mass(mass as u16), heat, ..old };
        if top.side == GIVE || total <= FULL {
            return replace(
                storage,
                top.at,
                if total == 0 { Cell::default() } else { holding(total) },
            );
        }
        replace(storage, top.at, holding(FULL));
        // The remainder stays with the full cell.
        let spilt =
            Cell { flow_source: None, heat: Heat::of_rise(heat.rise()), ..holding(total - FULL) };
        if top.lidded {
            self.lifts.push((top.at, spilt));
        } else {
            replace(storage, CellPos::new(top.at.x, self.behind(top.at.y)), spilt);
        }
    }
}
