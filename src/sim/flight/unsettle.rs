//! Starts unrest where a body of cells with inertia lacks support: under a wide overhang, and in a face
//! that bears a load.

use super::cells::{air, hanging, lively, narrow};
use super::constants::{
    CLIFF_UNREST, DRY_CLIFF_UNREST, FACE_UNREST, OVERHANG_UNREST, is_resting_tick,
};
use super::{FlightSolver, nodes};
use crate::engine::cells::busy_lanes;
use crate::engine::params::Params;
use crate::engine::thread_pool::with_word;
use crate::layout::{NODE, STRIP, TILE, ones};
use crate::rules::traits::empty;
use crate::rules::word::Word;
use crate::storage::Storage;
use crate::storage::bits::BitGrid;

/// A node, and the unrest that starts there.
type Source = ([i32; 2], u8);

pub fn unsettle(solver: &mut FlightSolver, awake: &BitGrid, storage: &Storage, params: Params) {
    let (threads, busy) = (solver.threads, &solver.busy);
    let sources = threads.share(
        (0..awake.down).filter(|&row| awake.row(row).any(|word| word != 0)),
        #[inline(always)]
        |row| with_word!(threads, unsettle_band(storage, awake, busy, row, params)),
    );
    for (node, unrest) in sources.into_iter().flatten() {
        let most = &mut solver.nodes.unrest[0][nodes::index(solver.nodes.pitch, node)];
        *most = unrest.max(*most);
    }
}

/// Rules out most block rows by the vector, and looks closely at the rest.
#[inline(always)]
fn unsettle_band<W: Word>(
    w: W,
    storage: &Storage,
    awake: &BitGrid,
    busy: &BitGrid,
    row: u32,
    params: Params,
) -> Vec<Source> {
    let (index, strips, top) = (storage.planes.index, &*storage.planes.strips, (row * TILE) as i32);
    let (mut sources, mut column) = (Vec::new(), 0);
    while column < awake.across {
        let listed = awake.window(column, row);
        if listed & 1 == 0 {
            column += listed.trailing_zeros();
            continue;
        }
        let x = (column * TILE) as i32;
        // Here the cells outside the world count as air, which only lets more rows through.
        macro_rules! air {
            ($x:expr, $y:expr) => {
                empty(&index.ids(w, strips, index.strip($x, $y)))
            };
        }
        let [mut above, mut here] = [air!(x, top - 1), air!(x, top)];
        for y in top..(top + TILE as i32).min(index.layout.height as i32) {
            let below = air!(x, y + 1);
            if (!here).any() {
                let (west, east) = (air!(x - STRIP as i32, y), air!(x + STRIP as i32, y));
                let open = (west >> 15 | east << 17) & (west >> 14 | east << 18)
                    | (west >> 17 | east << 15) & (west >> 18 | east << 14);
                let loose = !here & (below | open & !above);
                let loose =
                    loose & storage.rules.is.inertia.of(&index.ids(w, strips, index.strip(x, y)));
                for (x, _) in busy_lanes(loose, x).filter(|&(x, _)| awake.get(x as u32 / TILE, row))
                {
                    unsettle_row(storage, busy, x, y, params, &mut sources);
                }
            }
            [above, here] = [here, below];
        }
        column += W::LANES as u32;
    }
    sources
}

#[inline(never)]
fn unsettle_row(
    storage: &Storage,
    busy: &BitGrid,
    x: i32,
    y: i32,
    params: Params,
    sources: &mut Vec<Source>,
) {
    let cells = lively(storage, x, y);
    let over = hanging(storage, x, y, cells);
    let body = narrow(over, 1..=2, |above| lively(storage, x, y - above));
    let overhang = narrow(body, 0..1, |_| {
        let below = wide_air(storage, x, y + 1);
        (13..=16).fold(0, |any, first| any | four_of(below, first))
    });
    let [left, right] = [12, 17]
        .map(|first| narrow(cells, 0..3, |up| four_of(wide_air(storage, x, y - up), first)));
    let mut face = narrow(left | right, 1..=8, |above| lively(storage, x, y - above));
    if face != 0 {
        // It could take off by chance, so it must not sleep.
        storage.flags.stir(x, y);
        face &= u32::from(!is_resting_tick(params)).wrapping_neg();
    }
    if over | face == 0 {
        return;
    }
    let cliff = narrow(face, (12..=28).step_by(4), |above| lively(storage, x, y - above));
    let wet = storage.rules.is.fluid.of(&storage.planes.ids(x, y));
    busy.set(x as u32 / TILE, y as u32 / TILE);
    // The nearest node may be behind a thin wall. So a face takes the next one toward its air,
    // and an overhang only those in its own columns.
    let kinds = [(overhang & 0x4444_4444, 2), (face & left, 2), (face & right, 5)];
    for (source, (cells, ahead)) in kinds.into_iter().enumerate() {
        for bit in ones(cells) {
            let unrest = match (source, cliff >> bit & 1) {
                (0, _) => OVERHANG_UNREST,
                (_, 0) => FACE_UNREST,
                _ if wet >> bit & 1 != 0 => CLIFF_UNREST,
                _ => DRY_CLIFF_UNREST,
            };
            let row = if source == 0 { y + NODE } else { y + 2 };
            let node = [x + bit as i32 + ahead, row].map(|along| along / NODE);
            sources.push((node, unrest as u8));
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
