//! Gives bodies the momentum of the flyers that are about to hit them, and some of that of the flyers
//! that run along them. Liquid that a body runs into gives none, since its drag covers that.

use super::{Bodies, Surroundings};
use crate::Rect;
use crate::base::fixed::{ONE, TOP_SPEED};
use crate::engine::params::Params;
use crate::layout::TILE;
use crate::sim::flight::FlightSolver;
use crate::sim::flight::constants::SPENT;
use crate::sim::flight::flyers::{Flight, Flyer, pick};
use crate::sim::flight::room::{Room, Rooms};

/// The side of the squares for which the distance to the nearest body is worked out.
const SQUARE: u32 = 4;
/// The most cells that a flyer looks ahead.
const SIGHT: i32 = TOP_SPEED / ONE + 1;

pub fn currents(solver: &FlightSolver, flight: &Flight, around: Surroundings, params: Params) {
    let (width, rows) = (around.storage.layout().width, TILE / SQUARE);
    solver.threads.share(
        (0..).step_by(TILE as usize).zip(&flight.bands).filter(|(_, band)| !band.is_empty()),
        #[inline(always)]
        |(top, band)| {
            let Some(gaps) = gaps(around.bodies, Rect::new(0, top, width, TILE)) else { return };
            let near = pick(band, |flyer| {
                let ([x, y], [across, down]) = (flyer.place(), flyer.velocity);
                let gap = gaps[(x as u32 / SQUARE * rows + y as u32 / SQUARE % rows) as usize];
                !flyer.is(SPENT) & (across.abs().max(down.abs()) / ONE + 1 >= i32::from(gap))
            });
            for flyer in near.into_iter().map(|slot| &band[slot as usize]) {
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

/// For each square of a band, column by column, the fewest steps from it to a body's box. `None` if no body is in sight.
fn gaps(bodies: &Bodies, band: Rect) -> Option<Vec<u8>> {
    let (mut gaps, rows) = (None, TILE / SQUARE);
    for body in bodies.table.iter().map(|slot| &slot.placed) {
        for square in body.bounds(SIGHT).intersection(band).in_units_of(SQUARE).cells() {
            let gap = |axis: usize, along: i32| {
                let first = along * SQUARE as i32;
                (body.low[axis] - (first + SQUARE as i32 - 1)).max(first - (body.high[axis] - 1))
            };
            let gaps = gaps.get_or_insert_with(|| {
                vec![u8::MAX; (band.width.div_ceil(SQUARE) * rows) as usize]
            });
            let least = &mut gaps[(square.x as u32 * rows + square.y as u32 % rows) as usize];
            *least = (gap(0, square.x).max(gap(1, square.y)).max(0) as u8).min(*least);
        }
    }
    gaps
}

#[inline(always)]
fn strike(around: Surroundings, rooms: &Rooms, flyer: &Flyer, axis: usize, way: i32, tick: u32) {
    let (bodies, mut at) = (around.bodies, flyer.place());
    for away in 0..=(flyer.velocity[axis] * way).max(0) / ONE {
        at[axis] += way;
        if rooms.is(Room::Free, at) {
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
