//! The moves that only a mass-tracked fluid has.

use super::{Turn, choose, path, sides, toward};
use crate::base::heat::Heat;
use crate::engine::blocks::Band;
use crate::engine::cells::{Cells, has};
use crate::layout::payload::HEAT;
use crate::layout::{FULL, MASS};
use crate::rules::FILM;
use crate::rules::traits::empty;
use crate::storage::grain::Grain;

impl Turn<'_, '_> {
    /// Tops up a partial cell of the same material ahead.
    pub(super) fn pour(&mut self, grain: Grain) -> bool {
        let (x, bit) = (self.x, self.bit);
        let other = self.band.pick_up(self.ahead, x, self.ahead_y, bit);
        let (mass, other_mass) = (MASS.read(grain.payload), MASS.read(other.payload));
        if other.id != grain.id || other_mass >= FULL {
            return false;
        }
        let amount = mass.min(FULL - other_mass);
        let given = grain.heat().portion(mass, amount);
        let topped = filled(other, other_mass + amount, other.heat().content(other_mass) + given);
        set_mass(self.band, self.ahead, x, self.ahead_y, bit, topped);
        let left = filled(grain, mass - amount, grain.heat().content(mass) - given);
        set_mass(self.band, self.here, x, self.y, bit, left);
        true
    }

    /// Whether a tracked cell touches more of its kind, and can spread over a drop.
    pub(super) fn clings(&self, grain: Grain, drops: u32) -> bool {
        !self.is_lone(grain)
            && sides(drops & empty(&self.here.ids), self.bit) != 0
            && MASS.read(grain.payload) >= 2 * FILM
    }

    /// Runs a tracked cell's mass along the `dry` cells on one side, and down one step, leaving a
    /// film behind.
    pub(super) fn spread(&mut self, grain: Grain, dry: u32, drops: u32, coin: u32) -> bool {
        let (x, y, bit, mass) = (self.x, self.y, self.bit, MASS.read(grain.payload));
        if sides(dry, bit) == 0 || mass < 2 * FILM || self.holds_back(grain) {
            return false;
        }
        let side = choose(sides(dry, bit), 0, coin);
        let count = path(dry, drops, bit, side).min(self.entry.stride).min(mass / FILM - 1);
        let down = drops & empty(&self.ahead.ids);
        let film = grain.heat().portion(mass, FILM);
        let rest = (mass - count * FILM, grain.heat().content(mass) - count as i32 * film);
        for step in 0..=count {
            let to = toward(bit, side, step);
            let (row, y) =
                if has(down, to) { (&mut *self.ahead, self.ahead_y) } else { (&mut *self.here, y) };
            let part = Grain { heading: if step == 0 { grain.heading } else { side }, ..grain };
            let (mass, content) = if step == count { rest } else { (FILM, film) };
            set_mass(self.band, row, x, y, to, filled(part, mass, content));
        }
        true
    }
}

/// `grain` with another mass, and this content of heat. With no mass it is air.
#[inline(always)]
fn filled(grain: Grain, mass: u32, content: i32) -> Grain {
    if mass == 0 {
        return Grain::default();
    }
    let mut payload = MASS.write(grain.payload, mass);
    payload[HEAT] = if content == 0 { 0 } else { Heat::of_content(content, mass).0 };
    Grain { payload, ..grain }
}

/// Puts down a cell whose mass has changed. That is no move, so it can be part of a pool in this tick.
fn set_mass(band: &mut Band, cells: &mut Cells<u32>, x: i32, y: i32, bit: u32, grain: Grain) {
    if grain.id == 0 {
        return band.put_down(cells, x, y, bit, grain);
    }
    let acted = cells.acted & !(empty(&cells.ids) & 1 << bit);
    band.put_down(cells, x, y, bit, grain);
    cells.acted = acted;
    band.flags.repaint(x, y, 1 << bit);
    band.flags.stir(x + bit as i32, y);
}
