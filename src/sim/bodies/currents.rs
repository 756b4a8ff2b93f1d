//! Gives bodies the momentum of the flyers that are about to hit them, and some of that of the flyers
//! that run along them. Liquid that a body runs into gives none, since its drag covers that.

use super::Surroundings;
use crate::base::fixed::ONE;
use crate::engine::params::Params;
use crate::sim::flight::FlightSolver;
use crate::sim::flight::constants::SPENT;
use crate::sim::flight::flyers::{Flight, Flyer};
use crate::sim::flight::room::Rooms;

pub fn currents(solver: &FlightSolver, flight: &Flight, around: Surroundings, params: Params) {
    solver.threads.share(
        flight.bands.iter().filter(|band| !band.is_empty()),
        #[inline(always)]
        |band| {
            for flyer in band.iter().filter(|flyer| !flyer.is(SPENT)) {
                for face in 0..4 {
                    strike(
                        around,
                        &solver.rooms,
                        flyer,
                        face / 2,
                        face as i32 % 2 * 2 - 1,
                        params.number,
                    );
                }
            }
        },
    );
}

#[inline(always)]
fn strike(around: Surroundings, rooms: &Rooms, flyer: &Flyer, axis: usize, way: i32, tick: u32) {
    let (bodies, mut at) = (around.bodies, flyer.place());
    for away in 0..=(flyer.velocity[axis] * way).max(0) / ONE {
        at[axis] += way;
        if rooms.is_free(at[0], at[1]) {
            continue;
        }
        let Some(owner) = bodies.owners.at(at) else { return };
        let wall = bodies.placed(owner.number()).velocity_at(at, tick);
        let mut given = [0, 1].map(|k| {
            let own = flyer.velocity[k];
            (own - wall[k]).clamp(own.min(0), own.max(0))
        });
        // A slow flyer is beside the body for many ticks before it hits, so it gives less in each.
        given[axis] = given[axis] * (given[axis] * way).clamp(0, ONE) / ONE;
        given[1 - axis] = if away == 0 { given[1 - axis] / 8 } else { 0 };
        return bodies.jolt(owner, at, flyer.load().weight(&around.storage.rules), given);
    }
}
