//! Throws the cells with inertia that unrest has reached, and those that are over a long drop.

use super::cells::hanging;
use super::constants::{TAKES_OFF, WET_FADE, side_toll};
use super::room::Room;
use super::stencil::{BATCH, Stencil, reach};
use super::throw::TileThrows;
use super::{FlightSolver, nodes};
use crate::base::fixed::ONE;
use crate::layout::{NODE, TILE, ones};
use crate::sim::paint::stroke::Throw;
use crate::storage::Storage;
use crate::storage::grain::{LEFT, RIGHT};

pub fn rouse(solver: &FlightSolver, storage: &Storage) -> Vec<TileThrows> {
    let bands = solver.threads.share(
        (0..).step_by(TILE as usize).zip(&solver.aloft).filter(|(_, runs)| !runs.is_empty()),
        #[inline(always)]
        |(top, runs)| {
            let mut tiles = Vec::new();
            for column in runs.iter().cloned().flatten() {
                let mut struck = None;
                for y in top..top + TILE as i32 {
                    rouse_row(solver, storage, (column * TILE) as i32, y, &mut struck);
                }
                tiles.extend(struck);
            }
            tiles
        },
    );
    bands.into_iter().flatten().collect()
}

#[inline(always)]
fn rouse_row(
    solver: &FlightSolver,
    storage: &Storage,
    x: i32,
    y: i32,
    struck: &mut Option<TileThrows>,
) {
    let (rooms, nodes) = (&solver.rooms, &solver.nodes);
    let cells = rooms.word(Room::Lively, x, y);
    if cells == 0 {
        return;
    }
    // The tile below may not be aloft, and then has no rooms.
    let below = if (y as u32 + 1).is_multiple_of(TILE) {
        u32::MAX
    } else {
        rooms.word(Room::Free, x, y + 1)
    };
    let over = hanging(storage, x, y, cells & below);
    let mut bits = ones(over | cells & near_unrest(solver, x, y)).peekable();
    while bits.peek().is_some() {
        let (mut at, mut count) = ([[0; BATCH], [y * ONE + ONE / 2; BATCH]], 0);
        for bit in bits.by_ref().take(BATCH) {
            (at[0][count], count) = ((x + bit as i32) * ONE + ONE / 2, count + 1);
        }
        for (across, corners) in at[0].into_iter().zip(reach(&at, count, rooms)).take(count) {
            let x = across / ONE;
            let toll = side_toll(rooms.is(Room::Wet, [x, y]));
            let unrest = Stencil::new([across, at[1][0]], corners).unrest(
                &nodes.unrest[0],
                nodes.pitch,
                toll,
            );
            let throw = if unrest >= TAKES_OFF && corners != 0 {
                // The unrest fades here, or cells that land and take off again could pass it round for ever.
                Throw::new([0, 0], (unrest - WET_FADE) as u32)
            } else if over >> (x & 31) & 1 == 0 {
                continue;
            } else {
                // The cell starts as fast as it would have fallen in the grid, and moves onward if it came over
                // a brink.
                let heading = storage.planes.rows().grain(x, y).heading;
                let onward = i32::from(heading == RIGHT) - i32::from(heading == LEFT);
                Throw::new([onward * ONE / 2, ONE], 0)
            };
            TileThrows::add(struck, x, y, throw);
        }
    }
}

/// The cells of a block row that have enough unrest at one of the four nodes around them.
#[inline(always)]
fn near_unrest(solver: &FlightSolver, x: i32, y: i32) -> u32 {
    let (unrest, pitch) = (&solver.nodes.unrest[0], solver.nodes.pitch);
    let first = nodes::index(pitch, [x / NODE, (y + 2) / NODE]);
    let (upper, lower, mut cells) = (&unrest[first..][..10], &unrest[first + pitch..][..10], 0);
    for i in 0..10 {
        // Each node reaches three cells to either side, and the first node is two cells before the row.
        cells |= (127 * u64::from(i32::from(upper[i].max(lower[i])) >= TAKES_OFF))
            << (NODE as usize * i);
    }
    (cells >> 5) as u32
}
