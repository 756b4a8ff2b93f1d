//! Works out which loose cells some moving bodies carry or run into, and throws each by as far as the
//! body takes it. A throw's note is the cell's unrest, and with none it is to land at once.

use super::Surroundings;
use super::constants::{JUMPED, MOVING, NUMBER_MASK, Placed, RIDING_ROWS, WADER};
use super::table::Plan;
use crate::base::fixed::{ONE, extent};
use crate::engine::thread_pool::ThreadPool;
use crate::layout::{FROM_LEFT, FROM_RIGHT, TILE, ones};
use crate::rules::traits::empty;
use crate::rules::{FLIES, INERTIA};
use crate::sim::flight::constants::{CALM, THROWN_UNREST};
use crate::sim::flight::throw::TileThrows;
use crate::sim::paint::stroke::Throw;
use crate::storage::grain::FLYING;

impl Surroundings<'_> {
    pub(super) fn sweep(&self, threads: ThreadPool, plan: &Plan) -> Vec<TileThrows> {
        let jobs = plan.jobs.iter().map(|(tile, members)| (tile, &plan.members[members.clone()]));
        let struck = threads.share(
            jobs.filter(|(_, members)| members.iter().any(|member| member & MOVING != 0)),
            #[inline(always)]
            |(tile, members)| {
                let ([x, top], mut struck) = (tile.map(|along| (along * TILE) as i32), None);
                for y in top..top + TILE as i32 {
                    self.sweep_row(members, x, y, |x, throw| {
                        TileThrows::add(&mut struck, x, y, throw)
                    });
                }
                struck
            },
        );
        struck.into_iter().flatten().collect()
    }

    #[inline(always)]
    fn sweep_row(&self, members: &[u32], x: i32, y: i32, mut throw: impl FnMut(i32, Throw)) {
        let moving =
            || members.iter().filter(|&member| member & MOVING != 0).map(|m| m & NUMBER_MASK);
        // Only sand over a body's box, as it was before the move, can be riding on it.
        let over = |body: &Placed| {
            body.near(x, (y + RIDING_ROWS).min(body.high[1].max(y)), body.reach + 1)
        };
        let (mut above, mut beside) = (0, 0);
        for body in moving().map(|number| self.bodies.placed(number)) {
            (above, beside) = (above | over(body), beside | body.near(x, y, body.reach));
        }
        if above | beside == 0 {
            return;
        }
        let ids = self.storage.planes.ids(x, y);
        if (above | beside) & !empty(&ids) == 0 {
            return;
        }
        let mut left = self.storage.rules.is.loose.of(&ids) & !empty(&ids);
        let mut column = above & self.lying_sand(x, y);
        for floor in y + 1..=y + RIDING_ROWS {
            if column == 0 {
                break;
            }
            for bit in ones(column & self.bodies.owners.stamped(x, floor)) {
                if let Some(step) = self.step_of(members, [x + bit as i32, floor]) {
                    throw(x + bit as i32, Throw::new(step.map(|cells| cells * ONE), 0));
                    left &= !(1 << bit);
                }
            }
            column &= self.lying_sand(x, floor);
        }
        for number in moving() {
            let body = self.bodies.placed(number);
            for bit in ones(left & body.near(x, y, body.reach)) {
                if let Some(struck) = self.struck_by(number, [x + bit as i32, y]) {
                    throw(x + bit as i32, struck);
                    left &= !(1 << bit);
                }
            }
        }
    }

    /// The grains of a block row that are not in flight.
    #[inline(always)]
    pub(super) fn lying_sand(&self, x: i32, y: i32) -> u32 {
        if y as u32 >= self.storage.layout().height {
            return 0;
        }
        let flying = self.storage.planes.plane(x, y, FROM_LEFT)
            & self.storage.planes.plane(x, y, FROM_RIGHT);
        self.storage.rules.is.grains.of(&self.storage.planes.ids(x, y)) & !flying
    }

    /// The whole cells by which a body's cell is about to move, unless it stays or only sinks.
    fn step_of(&self, members: &[u32], at: [i32; 2]) -> Option<[i32; 2]> {
        let owner = self.bodies.owners.at(at)?;
        let body = self.bodies.placed(owner.number());
        let (centre, motion) = (body.centre_of(owner.cell()), body.motion_at(at));
        let step = [0, 1].map(|k| (centre[k] >> 16) - ((centre[k] - motion[k] * 64) >> 16));
        let moving = members.contains(&(owner.number() | MOVING)) && !body.is(JUMPED);
        (moving && (step[0] != 0 || step[1] < 0)).then_some(step)
    }

    #[inline(always)]
    fn struck_by(&self, number: u32, at: [i32; 2]) -> Option<Throw> {
        let (body, cells) = (self.bodies.placed(number), &self.bodies.cells[number as usize]);
        let motion = body.motion_at(at);
        let steps = ((motion[0].abs().max(motion[1].abs()) + ONE - 1) / ONE).max(1);
        // Where the cell is after some steps of being carried.
        let covered = |step: i32, unit: i32| {
            cells.covers(body, [at[0] + motion[0] * step / unit, at[1] + motion[1] * step / unit])
        };
        let speed = extent(motion);
        let hit = match body.is(WADER) {
            true => speed >= CALM / 2 && covered(0, 1) && !covered(2, speed),
            false => cells.covers(body, at) || (1..steps).any(|step| covered(step, steps * ONE)),
        };
        if !hit {
            return None;
        }
        let grain = self.storage.planes.rows().grain(at[0], at[1]);
        let entry = self.storage.rules.entry(grain.id);
        let splashes = body.is(WADER) || (entry.is(INERTIA) && speed >= CALM / 2);
        let flies = entry.is(FLIES) && (splashes || grain.heading == FLYING);
        // It goes by the energy, so a body that only bobs lifts nothing but what it touches.
        let unrest = (THROWN_UNREST + ((speed * speed) >> 17) as u32).min(255);
        Some(Throw::new(motion, if flies { unrest } else { 0 }))
    }
}
