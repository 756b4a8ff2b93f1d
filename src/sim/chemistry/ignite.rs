//! Finds the cells that fire lights, and as what, and hands them over to `burn`. It also hands over the fire that
//! a slow fuel keeps alight. It changes no cell, so fire sees its neighbours as they were before the pass.

use crate::engine::blocks::Band;
use crate::engine::cells::{has, lane_x};
use crate::layout::payload::SIDECAR;
use crate::layout::{ACTED, PENDING, STRIP, TILE, ones};
use crate::rules::word::Word;
use crate::rules::{FLIES, FLUID, Rules, SAME_FIRE, SMOTHERED_HALVINGS, random};
use crate::storage::planes::Index;

/// Fire, quick fuel and slow fuel in a block row, and beside each of its cells.
#[derive(Clone, Copy)]
struct Tinder<W> {
    fire: W,
    fire_left: W,
    fire_right: W,
    fuel: W,
    fuel_left: W,
    fuel_two_left: W,
    fuel_right: W,
    slow: W,
    slow_beside: W,
}

/// The whole world's strips, for reading.
#[derive(Clone, Copy)]
struct Surroundings<'a> {
    index: Index,
    strips: &'a [u16],
}

impl Surroundings<'_> {
    #[inline(never)]
    fn tinder<W: Word>(self, w: W, rules: &Rules, x: i32, y: i32) -> Tinder<W> {
        w.vectorized(
            #[inline(always)]
            || {
                let [west_fire, west_fuel, west_slow] =
                    self.fire_and_fuel(w, rules, x - STRIP as i32, y);
                let [east_fire, east_fuel, east_slow] =
                    self.fire_and_fuel(w, rules, x + STRIP as i32, y);
                Tinder {
                    fire: west_fire >> 16 | east_fire << 16,
                    fire_left: west_fire >> 15 | east_fire << 17,
                    fire_right: west_fire >> 17 | east_fire << 15,
                    fuel: west_fuel >> 16 | east_fuel << 16,
                    fuel_left: west_fuel >> 15 | east_fuel << 17,
                    fuel_two_left: west_fuel >> 14 | east_fuel << 18,
                    fuel_right: west_fuel >> 17 | east_fuel << 15,
                    slow: west_slow >> 16 | east_slow << 16,
                    slow_beside: west_slow >> 15
                        | east_slow << 17
                        | west_slow >> 17
                        | east_slow << 15,
                }
            },
        )
    }

    /// Whether there is fire in some blocks, or within a strip or a row of them.
    #[inline(always)]
    fn has_fire<W: Word>(self, w: W, rules: &Rules, x: i32, top: i32) -> bool {
        let mut fire = w.none();
        for y in top - 1..=(top + TILE as i32).min(self.index.layout.height as i32) {
            for x in [x - STRIP as i32, x + STRIP as i32] {
                fire = fire
                    | rules.is.fire.of(&self.index.ids(w, self.strips, self.index.strip(x, y)));
            }
        }
        fire.any()
    }

    /// Fire that a reaction has just made acts from the next tick.
    #[inline(always)]
    fn fire_and_fuel<W: Word>(self, w: W, rules: &Rules, x: i32, y: i32) -> [W; 3] {
        let at = self.index.strip(x, y);
        let ids = self.index.ids(w, self.strips, at);
        let fire = rules.is.fire.of(&ids) & !self.index.read(w, self.strips, at, ACTED);
        [fire, rules.is.quick_fuel.of(&ids), rules.is.slow_fuel.of(&ids)]
    }

    /// Whether a cell of slow fuel that is beside fire catches in this tick.
    fn catches(self, band: &Band, x: i32, y: i32) -> bool {
        let (place, chance) =
            (band.origin.plus(x, y), band.rules.entry(self.id(x, y)).ignite_chance);
        let draw = random::hash(band.params.key ^ random::IGNITE, place) >> 8;
        // Knots of 4×2 cells resist by different amounts, which makes the burning face ragged.
        let knot = random::hash(random::IGNITE, [place[0] >> 2, place[1] >> 1]) & 3;
        let is_air = |[x, y]: [i32; 2]| {
            let (id, layout) = (self.id(x, y), self.index.layout);
            let is_gas = band.rules.entry(id).flags & (FLUID | FLIES) == FLUID;
            (id == 0 || is_gas) && (x as u32) < layout.width && (y as u32) < layout.height
        };
        draw < chance >> (SMOTHERED_HALVINGS + knot)
            || (draw < chance && (0..9).any(|i| is_air([x + i % 3 - 1, y + i / 3 - 1])))
    }

    fn id(self, x: i32, y: i32) -> u32 {
        self.index.id(self.strips, x, y)
    }
}

pub fn ignite<W: Word>(w: W, band: &mut Band, x: i32, top: i32) {
    w.vectorized(
        #[inline(always)]
        || {
            let rules = band.rules;
            let world =
                Surroundings { index: Index::new(band.index.layout), strips: band.all_strips };
            if !world.has_fire(w, rules, x, top) {
                for y in top..top + TILE as i32 {
                    let at = band.handover_index(x, y);
                    w.none().store(&mut band.handovers[at..][..W::LANES]);
                }
                return;
            }
            let mut two_up = world.tinder(w, rules, x, top - 2);
            let (mut up, mut here) =
                (world.tinder(w, rules, x, top - 1), world.tinder(w, rules, x, top));
            for y in top..(top + TILE as i32).min(band.index.layout.height as i32) {
                let down = world.tinder(w, rules, x, y + 1);
                // A fire lights the first quick fuel in the order top, left, right, bottom, and tries every slow one.
                let from_below = down.fire;
                let from_right = here.fire_right & (here.slow | !up.fuel_right);
                let from_left = here.fire_left & (here.slow | !(up.fuel_left | here.fuel_two_left));
                let from_above =
                    up.fire & (here.slow | !(two_up.fuel | up.fuel_left | up.fuel_right));
                let reached = from_below | from_right | from_left | from_above;
                let fed = here.fire & (up.slow | here.slow_beside | down.slow);
                let (quick, slow) = (here.fuel & reached, here.slow & reached);
                for lane in 0..W::LANES {
                    let caught = ones(slow.lane(lane))
                        .filter(|&bit| world.catches(band, lane_x(x, lane) + bit as i32, y));
                    let lit = caught.fold(quick.lane(lane), |lit, bit| lit | 1 << bit);
                    *band.handover(lane_x(x, lane), y) = lit | fed.lane(lane);
                    for bit in ones(lit) {
                        let x = lane_x(x, lane) + bit as i32;
                        let sources =
                            [(from_below, x, y + 1), (from_right, x + 1, y), (from_left, x - 1, y)];
                        let source =
                            sources.into_iter().find(|(from, ..)| has(from.lane(lane), bit));
                        let (fire_x, fire_y) = source.map_or((x, y - 1), |(_, x, y)| (x, y));
                        let becomes = match rules.entry(world.id(x, y)).burns_as {
                            SAME_FIRE => world.id(fire_x, fire_y),
                            named => named,
                        };
                        let sidecar = &mut band.payloads[SIDECAR][band.index.cell(x, y)];
                        *sidecar = PENDING.with(*sidecar, becomes);
                    }
                }
                (two_up, up, here) = (up, here, down);
            }
        },
    )
}
