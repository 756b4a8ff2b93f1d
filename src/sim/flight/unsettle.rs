//! Starts unrest where a body of cells with inertia lacks support: under a wide overhang, and in a face
//! that bears a load.

use super::cells::{air, hanging, lively, narrow};
use super::constants::{
    CLIFF_UNREST, DRY_CLIFF_UNREST, FACE_UNREST, OVERHANG_UNREST, is_resting_tick,
};
use super::{FlightSolver, nodes};
use crate::engine::params::Params;
use crate::layout::{NODE, STRIP, TILE, ones};
use crate::storage::Storage;
use crate::storage::bits::BitGrid;

pub fn unsettle(solver: &mut FlightSolver, awake: &BitGrid, storage: &Storage, params: Params) {
    for (column, row) in awake.iter() {
        let x = (column * TILE) as i32;
        for y in (row * TILE) as i32..((row + 1) * TILE).min(storage.layout().height) as i32 {
            let cells = lively(storage, x, y);
            if cells == 0 {
                continue;
            }
            let over = hanging(storage, x, y, cells);
            let body = narrow(over, 1..=2, |above| lively(storage, x, y - above));
            let overhang = narrow(body, 0..1, |_| {
                let below = wide_air(storage, x, y + 1);
                (13..=16).fold(0, |any, first| any | four_of(below, first))
            });
            let [left, right] = [12, 17].map(|first| {
                narrow(cells, 0..3, |up| four_of(wide_air(storage, x, y - up), first))
            });
            let mut face = narrow(left | right, 1..=8, |above| lively(storage, x, y - above));
            if face != 0 {
                // It could take off by chance, so it must not sleep.
                storage.flags.stir(x, y);
                face &= u32::from(!is_resting_tick(params)).wrapping_neg();
            }
            if over | face == 0 {
                continue;
            }
            let cliff = narrow(face, (12..=28).step_by(4), |above| lively(storage, x, y - above));
            let wet = storage.rules.is.fluid.of(&storage.planes.ids(x, y));
            solver.busy.set(column, row);
            // The nearest node may be behind a thin wall. So a face takes the next one toward its air,
            // and an overhang only those in its own columns.
            let sources = [(overhang & 0x4444_4444, 2), (face & left, 2), (face & right, 5)];
            for (source, (cells, ahead)) in sources.into_iter().enumerate() {
                for bit in ones(cells) {
                    let unrest = match (source, cliff >> bit & 1) {
                        (0, _) => OVERHANG_UNREST,
                        (_, 0) => FACE_UNREST,
                        _ if wet >> bit & 1 != 0 => CLIFF_UNREST,
                        _ => DRY_CLIFF_UNREST,
                    };
                    let row = if source == 0 { y + NODE } else { y + 2 };
                    let node = [x + bit as i32 + ahead, row].map(|along| along / NODE);
                    solver.nodes.levels[0][nodes::index(solver.nodes.pitch, node)].raise(unrest);
                }
            }
        }
    }
}

/// The air in a block row, and in the 16 cells to either side of it.
#[inline(always)]
fn wide_air(storage: &Storage, x: i32, y: i32) -> [u32; 2] {
    [x - STRIP as i32, x + STRIP as i32].map(|x| air(storage, x, y))
}

/// The cells of the block row that have four of air in a row, from `first` − 16 cells to their right.
#[inline(always)]
fn four_of([west, east]: [u32; 2], first: u32) -> u32 {
    (first..first + 4).fold(u32::MAX, |all, shift| all & (west >> shift | east << (32 - shift)))
}
