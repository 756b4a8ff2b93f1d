//! Sideways movement, in blocks of 32×4.
//!
//! The cells of a block's two middle rows move; its outer rows are what they lie on and slide into.
//! This file finds the cells that may move, 32 at a time, and `slide` moves each.

use super::blocks::Band;
use super::cells::{Cells, busy_lanes, decode, lane_x};
use super::slide::slide_row;
use crate::bitmap::lookouts::{LEFT_BITS, View};
use crate::layout::{ACTED, FROM_LEFT, FROM_RIGHT, STRIP, TILE};
use crate::rules::{Rules, Traits, Word, alike, empty};

/// A block row, and what its cells are.
#[derive(Clone, Copy)]
struct Row<W> {
    cells: Cells<W>,
    is: Traits<W>,
}

pub fn flow<W: Word>(w: W, band: &mut Band, x: i32, tile_top: i32) {
    w.vectorized(
        #[inline(always)]
        || {
            let mut rows = [Row { cells: band.load(w, x, tile_top), is: Traits::none(w) }; 4];
            for top in (tile_top..tile_top + TILE as i32).step_by(4) {
                // How many of the rows are loaded and up to date.
                let mut known = 0;
                for middle in [1, 2] {
                    let y = top + middle as i32;
                    if y as u32 >= band.index.layout.height {
                        continue;
                    }
                    if is_calm(w, band, x, y) {
                        for (y, row) in (y - 1..).zip(&mut rows[middle - 1..=middle + 1]) {
                            let ids = band.index.ids(w, band.strips, band.index.strip(x, y));
                            row.is.air = empty(&ids) & band.inside(w, x, y);
                        }
                        keep_lookout(
                            band,
                            x,
                            y,
                            &rows[middle - 1].is,
                            &rows[middle].is,
                            &rows[middle + 1].is,
                        );
                        continue;
                    }
                    for (i, row) in
                        rows.iter_mut().enumerate().take(middle + 2).skip(known.max(middle - 1))
                    {
                        row.cells = band.load(w, x, top + i as i32);
                        decode(band, &row.cells, x, top + i as i32, &mut row.is);
                    }
                    let changed =
                        flow_row(band, x, y, &rows[middle - 1], &rows[middle], &rows[middle + 1]);
                    known = if changed { 0 } else { middle + 2 };
                }
            }
        },
    );
}

/// Whether nothing in a row has yet to move, and its lookouts depend only on where the air is.
#[inline(always)]
fn is_calm<W: Word>(w: W, band: &Band, x: i32, y: i32) -> bool {
    let at = band.index.strip(x, y);
    let ids = band.index.ids(w, band.strips, at);
    let displaced = band.index.read(w, band.strips, at, FROM_LEFT)
        & band.index.read(w, band.strips, at, FROM_RIGHT);
    let idle = (!empty(&ids) & !band.index.read(w, band.strips, at, ACTED)) | displaced;
    band.rules.channels.len() == 2 && !(idle.any() && (idle & band.rules.is.mobile.of(&ids)).any())
}

/// Returns whether any cell changed.
#[inline(always)]
fn flow_row<W: Word>(
    band: &mut Band,
    x: i32,
    y: i32,
    up: &Row<W>,
    here: &Row<W>,
    down: &Row<W>,
) -> bool {
    keep_lookout(band, x, y, &up.is, &here.is, &down.is);
    let (resting, restless) = survey(band.rules, up, here, down);
    let mut changed = false;
    for (block_x, restless) in busy_lanes(restless, x) {
        let resting = resting.lane((block_x - x) as usize / TILE as usize);
        changed |= slide_row(band, block_x, y, resting, restless);
    }
    changed
}

/// The cells that lie on something, and those of them that may have somewhere to go.
#[inline(always)]
fn survey<W: Word>(rules: &Rules, up: &Row<W>, here: &Row<W>, down: &Row<W>) -> (W, W) {
    let (cells, is) = (&here.cells, &here.is);
    let idle = is.mobile & !cells.acted;
    if !(idle | cells.displaced()).any() {
        return (idle, idle);
    }
    let gives_way = is
        .rises
        .pick(up.is.air | rules.unstable(&up.is, is), down.is.air | rules.unstable(is, &down.is));
    let resting = idle & !gives_way;

    let displaces = rules.is.displaces.of(&cells.ids);
    let (mut restless, mut escapes) = (idle.none(), idle.none());
    for left in [true, false] {
        let mut open = beside(is.air, left);
        if displaces.any() {
            let mut rank = is.rank;
            rank.iter_mut().for_each(|plane| *plane = beside(*plane, left));
            let yields =
                is.rises.pick(rules.heavier(&rank, &is.rank), rules.heavier(&is.rank, &rank));
            open = open | (displaces & beside(is.fluid, left) & yields);
        }
        let passing = beside(cells.acted & is.mobile, left);
        let diagonal_air = is.rises.pick(beside(up.is.air, left), beside(down.is.air, left));
        let diagonal_fluid = is.rises.pick(beside(up.is.fluid, left), beside(down.is.fluid, left));
        let slides = (open | passing) & (diagonal_air | (displaces & diagonal_fluid));
        // A load pushes, and a displaced cell escapes, through up to 15 cells that are moving past.
        let (mut through, mut outlet) = (passing, open);
        for cells in [1, 2, 4, 8] {
            outlet = outlet | (through & shifted(outlet, left, cells));
            through = through & shifted(through, left, cells);
        }
        escapes = escapes | outlet;
        restless = restless | slides | (is.fluid & outlet);
    }
    if (up.cells.carries | down.cells.carries).any() {
        let room_up = alike(&cells.ids, &up.cells.ids) & up.cells.carries;
        let room_down = alike(&cells.ids, &down.cells.ids) & down.cells.carries;
        restless = restless | (rules.is.tracked.of(&cells.ids) & is.rises.pick(room_up, room_down));
    }
    (resting, (resting & restless) | (cells.displaced() & escapes))
}

/// For each cell, the bit of its neighbour on one side.
#[inline(always)]
fn beside<W: Word>(plane: W, left: bool) -> W {
    shifted(plane, left, 1)
}

#[inline(always)]
fn shifted<W: Word>(plane: W, left: bool, cells: u32) -> W {
    if left { plane << cells } else { plane >> cells }
}

/// Updates the lookout in the middle of the block from its cells and the lookouts at its ends,
/// which no block writes in this tick.
#[inline(always)]
fn keep_lookout<W: Word>(
    band: &mut Band,
    x: i32,
    y: i32,
    up: &Traits<W>,
    here: &Traits<W>,
    down: &Traits<W>,
) {
    let [left, middle, right] =
        [0, STRIP, TILE].map(|offset| band.index.lookout(x + offset as i32, y));
    let w = here.air;
    let beyond_left = w.load(&band.lookouts[left..][..W::LANES]);
    let beyond_right = w.load(&band.lookouts[right..][..W::LANES]);
    let old = w.load(&band.lookouts[middle..][..W::LANES]);
    let view = View::of(band.rules, up, here, down);
    let new = view.drops | (view.clear & w.splat(LEFT_BITS).pick(beyond_left, beyond_right));
    if (new ^ old).any() {
        for lane in (0..W::LANES).filter(|&lane| new.lane(lane) != old.lane(lane)) {
            let (x, clear) = (lane_x(x, lane) + STRIP as i32, view.clear.lane(lane));
            band.lookouts[middle + lane] = new.lane(lane);
            band.flags.stir(x, y);
            // What is seen on one side is news to the other.
            if (new ^ old).lane(lane) & LEFT_BITS.pick(clear >> 1, clear << 1) != 0 {
                band.calls.call(x, y);
            }
        }
    }
}
