//! Moves each flyer that has lost its claim toward room: by a cell, which evens out a crowd, or if it is spent by
//! a walk through the grid.

use super::claims::is_open;
use super::constants::{LEFTWARD, SHOWN, SPENT, STRIDE, follows_walls};
use super::flyers::{Flight, Flyer, pick, sift};
use super::{FlightSolver, bands};
use crate::base::fixed::ONE;
use crate::engine::params::Params;
use crate::layout::Layout;
use crate::rules::{Rules, STATIC, random};
use crate::storage::Storage;
use crate::storage::single::ReadRows;

/// Only moves the flyers. The CPU makes the claims in `seat`, where one thread owns all the claims of a band.
pub fn wander(
    solver: &mut FlightSolver,
    flight: &mut Flight,
    storage: &mut Storage,
    params: Params,
) {
    let Storage { planes, rules, .. } = storage;
    let around = Around { rows: planes.rows(), layout: planes.index.layout, rules };
    let left = solver.threads.share(
        bands(flight, 0..),
        #[inline(always)]
        |(row, band, _)| {
            let waiting = pick(band, |flyer| !flyer.is(SHOWN) & !flyer.is_held());
            let key = params.key ^ random::WANDER ^ params.phase;
            sift(band, row, waiting, |flyer| around.wander(flyer, key))
        },
    );
    left.into_iter().flatten().for_each(|flyer| flight.add(flyer));
}

struct Around<'a> {
    rows: ReadRows<'a>,
    layout: Layout,
    rules: &'a Rules,
}

impl Around<'_> {
    #[inline(always)]
    fn inside(&self, [x, y]: [i32; 2]) -> bool {
        (x as u32) < self.layout.width && (y as u32) < self.layout.height
    }

    #[inline(always)]
    fn is_wall(&self, [x, y]: [i32; 2]) -> bool {
        !self.inside([x, y]) || self.rules.entry(self.rows.id(x, y)).is(STATIC)
    }

    /// Takes a step with one hand on the wall, which finds a narrow way out that a random walk misses.
    /// A spent flyer has no pressure, so that field holds its heading, in quarter turns from up.
    fn follow_wall(&self, flyer: &mut Flyer) {
        let way = |turns: i32| [[0, -1], [1, 0], [0, 1], [-1, 0]][turns as usize & 3];
        let ([x, y], hand) = (flyer.place(), if flyer.is(LEFTWARD) { 3 } else { 1 });
        let (ahead, side) = (way(flyer.pressure), way(flyer.pressure + hand));
        let corner = self.is_wall([x + side[0] - ahead[0], y + side[1] - ahead[1]])
            && !self.is_wall([x + side[0], y + side[1]]);
        let [across, down] = if corner { side } else { ahead };
        if self.is_wall([x + across, y + down]) {
            flyer.pressure = (flyer.pressure - hand) & 3;
        } else {
            flyer.pressure = (flyer.pressure + if corner { hand } else { 0 }) & 3;
            flyer.at = [flyer.at[0] + across * ONE, flyer.at[1] + down * ONE];
        }
    }

    fn wander(&self, flyer: &mut Flyer, key: u32) {
        let beside =
            |flyer: &Flyer, way: [i32; 2]| [0, 1].map(|axis| flyer.place()[axis] + way[axis]);
        let go = |flyer: &mut Flyer, way: [i32; 2]| {
            flyer.at = [0, 1].map(|axis| flyer.at[axis] + way[axis] * ONE);
        };
        let mut coins = random::hash(key, [flyer.name as i32, 0]);
        for _ in 0..STRIDE {
            let side = if coins & 1 == 0 { -1 } else { 1 };
            let ways = [[0, 1], [side, 0], [-side, 0], [0, -1]];
            // A step up would fluff the crowd up, and give it energy.
            let ways = &ways[..if flyer.is(SPENT) { 4 } else { 3 }];
            let open = |&&way: &&[i32; 2]| {
                let at = beside(flyer, way);
                // A cell that is shown in flight is sand or liquid, which is quicker to tell from its mark.
                self.inside(at)
                    && !self.rows.is_flying(at[0], at[1])
                    && is_open(self.rules, flyer, self.rows.id(at[0], at[1]))
            };
            if let Some(&way) = ways.iter().find(open) {
                return go(flyer, way);
            }
            if !flyer.is(SPENT) {
                return;
            }
            if follows_walls(flyer.waited.into()) {
                self.follow_wall(flyer);
                coins >>= 2;
                continue;
            }
            // Room is most often above. In case it is not, every fourth spell is spent going down.
            let vertical = if flyer.waited / 16 % 4 == 3 { [0, 1] } else { [0, -1] };
            let onward = [if flyer.is(LEFTWARD) { -1 } else { 1 }, 0];
            let way = if coins & 2 == 0 { vertical } else { onward };
            let [x, y] = beside(flyer, way);
            if !self.is_wall([x, y]) {
                go(flyer, way);
            } else if way == onward {
                flyer.set(LEFTWARD, !flyer.is(LEFTWARD));
            }
            coins >>= 2;
        }
    }
}
