//! Throws the cells with inertia that unrest has reached, and those that are over a long drop.

use super::cells::{hanging, lively};
use super::constants::{TAKES_OFF, WET_FADE, side_toll};
use super::stencil::Stencil;
use super::throw::TileThrows;
use super::{FlightSolver, nodes};
use crate::base::fixed::ONE;
use crate::layout::{NODE, TILE, ones};
use crate::sim::paint::stroke::Throw;
use crate::storage::Storage;
use crate::storage::grain::{LEFT, RIGHT};

pub fn rouse(solver: &FlightSolver, storage: &Storage) -> Vec<TileThrows> {
    let tile = |(column, row): (u32, u32)| {
        let (x, mut struck) = ((column * TILE) as i32, None);
        for y in (row * TILE) as i32..((row + 1) * TILE).min(storage.layout().height) as i32 {
            let cells = lively(storage, x, y);
            if cells == 0 {
                continue;
            }
            let (near, over) = (cells & near_unrest(solver, x, y), hanging(storage, x, y, cells));
            let wet = solver.rooms.from(x, y).wet;
            for bit in ones(near | over) {
                let (wet, x) = (wet >> bit & 1 != 0, x + bit as i32);
                let stencil =
                    Stencil::new([x, y].map(|along| along * ONE + ONE / 2), &solver.rooms);
                let unrest =
                    stencil.unrest(&solver.nodes.levels[0], solver.nodes.pitch, side_toll(wet));
                let throw = if unrest >= TAKES_OFF {
                    // The unrest fades here, or cells that land and take off again could pass it round for ever.
                    Throw::new([0, 0], (unrest - WET_FADE) as u32)
                } else if over >> bit & 1 == 0 {
                    continue;
                } else {
                    // The cell starts as fast as it would have fallen in the grid, and moves onward if it came over
                    // a brink.
                    let heading = storage.planes.rows().grain(x, y).heading;
                    let onward = i32::from(heading == RIGHT) - i32::from(heading == LEFT);
                    Throw::new([onward * ONE / 2, ONE], 0)
                };
                TileThrows::add(&mut struck, x, y, throw);
            }
        }
        struck
    };
    let aloft = (0..)
        .zip(&solver.aloft)
        .flat_map(|(row, all)| all.iter().cloned().flatten().map(move |column| (column, row)));
    aloft.filter_map(tile).collect()
}

/// The cells of a block row that have enough unrest at one of the four nodes around them.
#[inline(always)]
fn near_unrest(solver: &FlightSolver, x: i32, y: i32) -> u32 {
    let (levels, pitch) = (&solver.nodes.levels[0], solver.nodes.pitch);
    let first = nodes::index(pitch, [x / NODE, (y + 2) / NODE]);
    let (upper, lower) = (&levels[first..][..10], &levels[first + pitch..][..10]);
    let shaken = (0..10).filter(|&i| upper[i].unrest().max(lower[i].unrest()) >= TAKES_OFF);
    // Each node reaches three cells to either side, and the first node is two cells before the row.
    (shaken.fold(0u64, |all, i| all | 127 << (NODE as usize * i)) >> 5) as u32
}
