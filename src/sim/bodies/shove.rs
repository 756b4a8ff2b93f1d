//! Carries off the flyers that bodies have run into, and brings out those that are inside one. Held
//! ones look for room again, since a body may have left some.

use super::Surroundings;
use super::constants::ACROSS_A_BODY;
use crate::base::fixed::ONE;
use crate::engine::thread_pool::ThreadPool;
use crate::rules::{STATIC, random};
use crate::sim::flight::constants::{LEFTWARD, SHOVED, SHOWN, SPENT};
use crate::sim::flight::flyers::{Flight, Flyer, pick, sift};

impl Surroundings<'_> {
    pub(super) fn shove(&self, flight: &mut Flight, threads: ThreadPool) {
        let left = threads.share(
            flight.bands.iter_mut().enumerate().filter(|(_, band)| !band.is_empty()),
            #[inline(always)]
            |(row, band)| {
                let slots =
                    pick(band, |flyer| !flyer.is(SHOWN) | flyer.is(SHOVED) | flyer.is_held());
                sift(band, row, slots, |flyer| self.shove_one(flyer))
            },
        );
        left.into_iter().flatten().for_each(|flyer| flight.add(flyer));
    }

    #[inline(always)]
    fn shove_one(&self, flyer: &mut Flyer) {
        let start = flyer.place();
        let mut way = flyer.velocity;
        if flyer.is_held() {
            (flyer.waited, way) = (0, [0, 0]);
        } else if !flyer.is(SHOVED) {
            match self.bodies.owners.at(start) {
                Some(owner) if !flyer.is(SHOWN) => {
                    way = self
                        .bodies
                        .placed(owner.number())
                        .velocity_at(start, self.storage.tick as u32);
                }
                _ => return,
            }
        }
        let coin = random::mix(flyer.name) & 1 != 0;
        let end = self.way_out(self.carried(start, way), way, coin);
        flyer.at = [0, 1].map(|axis| flyer.at[axis] + (end[axis] - start[axis]) * ONE);
        flyer.set(SHOVED, false);
        if flyer.is(SPENT) {
            flyer.set(LEFTWARD, coin);
            (flyer.velocity, flyer.pressure, flyer.unrest) = Default::default();
        }
        self.storage.flags.stir(end[0], end[1]);
    }

    /// Whether a cell is terrain or lies outside the world, so that nothing can be shoved through it.
    fn is_barred(&self, at: [i32; 2]) -> bool {
        !self.storage.layout().bounds().contains((at[0], at[1]))
            || (self.storage.rules.entry(self.storage.planes.rows().id(at[0], at[1])).is(STATIC)
                && self.bodies.owners.at(at).is_none())
    }

    /// Goes the whole cells of `way`, along one axis at a time so that it cannot slip through a wall.
    fn carried(&self, mut at: [i32; 2], way: [i32; 2]) -> [i32; 2] {
        let mut to_go = way.map(|along| along.abs() / ONE);
        while to_go != [0, 0] {
            let (axis, mut next) = (usize::from(to_go[1] >= to_go[0]), at);
            next[axis] += way[axis].signum();
            (at, to_go[axis]) =
                if self.is_barred(next) { (at, 0) } else { (next, to_go[axis] - 1) };
        }
        at
    }

    /// The nearest place outside all bodies in a straight line, or else `at`. It looks first the way
    /// that it is pushed, or up. It goes back by at most a cell, since that is through what pushed it.
    fn way_out(&self, at: [i32; 2], way: [i32; 2], coin: bool) -> [i32; 2] {
        if self.bodies.owners.at(at).is_none() {
            return at;
        }
        let across = way[0].abs() > way[1].abs();
        let [most, least] = if across { way } else { [way[1], way[0]] };
        let onward = if most > 0 { 1 } else { -1 };
        let aside = if least > 0 || (least == 0 && coin) { 1 } else { -1 };
        let ways = [[onward, 0], [0, aside], [0, -aside], [-onward, 0]];
        let mut open = [true; 4];
        for away in 1..=ACROSS_A_BODY {
            for ([a, b], open) in ways.into_iter().zip(&mut open).filter(|(_, open)| **open) {
                let [x, y] = if across { [a, b] } else { [b, a] };
                let place = [at[0] + x * away, at[1] + y * away];
                *open = !self.is_barred(place);
                if *open && self.bodies.owners.at(place).is_none() {
                    return place;
                }
            }
            open[3] &= way == [0, 0];
            if open == [false; 4] {
                break;
            }
        }
        at
    }
}
