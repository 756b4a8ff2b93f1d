//! Sideways movement, in blocks of 32×4.
//!
//! The cells of a block's two middle rows move; its outer rows are what they lie on and slide into.
//! This file finds the cells that may move, 32 at a time, and `slide` moves each.

use super::slide::slide_row;
use crate::engine::blocks::Band;
use crate::engine::cells::{Cells, busy_lanes, decode};
use crate::layout::{STRIP, TILE};
use crate::rules::Rules;
use crate::rules::traits::{Traits, alike, empty};
use crate::rules::word::Word;
use crate::storage::lookouts::{LEFT_BITS, View};

/// A block row, and what its cells are.
#[derive(Clone, Copy)]
struct Row<W> {
    cells: Cells<W>,
    is: Traits<W>,
}

impl<W: Word> Row<W> {
    /// Loads a row's cells, and leaves its traits to be decoded later.
    #[inline(always)]
    fn load(w: W, band: &Band, x: i32, y: i32) -> Self {
        Self { cells: band.load(w, x, y), is: Traits::none(w) }
    }
}

pub fn flow<W: Word>(w: W, band: &mut Band, x: i32, tile_top: i32) {
    w.vectorized(
        #[inline(always)]
        || {
            // Where lookouts have changed: in the tile above, and in this one.
            let mut news = [w.none(); 2];
            let own_top = tile_top + band.params.shift_y as i32;
            for top in (tile_top..tile_top + TILE as i32).step_by(4) {
                let [first, second] = match calm_views(w, band, x, top) {
                    Some([first, second]) => [
                        keep_lookout(band, x, top + 1, first),
                        keep_lookout(band, x, top + 2, second),
                    ],
                    None => flow_block(w, band, x, top),
                };
                for (y, changed) in [(top + 1, first), (top + 2, second)] {
                    news[usize::from(y >= own_top)] = news[usize::from(y >= own_top)] | changed;
                }
            }
            for (y, news) in [(own_top - 1, news[0]), (own_top, news[1])] {
                for (x, _) in busy_lanes(news, x) {
                    band.flags.stir(x + STRIP as i32, y);
                }
            }
        },
    );
}

/// The views of a block's middle rows, if it is plain without decoding them that no cell has anywhere to
/// go, and if the lookouts depend only on where the air is.
#[inline(always)]
fn calm_views<W: Word>(w: W, band: &Band, x: i32, top: i32) -> Option<[View<W>; 2]> {
    let is = &band.rules.is;
    if band.rules.channels.len() != 2 {
        return None;
    }
    let (up, first) = (band.load(w, x, top), band.load(w, x, top + 1));
    let (second, down) = (band.load(w, x, top + 2), band.load(w, x, top + 3));
    let air = [
        empty(&up.ids) & band.inside(w, x, top),
        empty(&first.ids) & band.inside(w, x, top + 1),
        empty(&second.ids) & band.inside(w, x, top + 2),
        empty(&down.ids) & band.inside(w, x, top + 3),
    ];
    for (cells, air, room) in [
        (&first, air[1], up.carries | second.carries),
        (&second, air[2], first.carries | down.carries),
    ] {
        let idle = (!empty(&cells.ids) & !cells.acted) | cells.displaced();
        if idle.any() {
            let ways = air | cells.acted;
            let ways =
                beside(ways, true) | beside(ways, false) | room | is.displaces.of(&cells.ids);
            if (idle & ways & is.mobile.of(&cells.ids)).any() {
                return None;
            }
        }
    }
    Some([View::of_air(air[0], air[1], air[2]), View::of_air(air[1], air[2], air[3])])
}

/// Returns what has changed in the lookouts of its two middle rows.
#[inline(never)]
fn flow_block<W: Word>(w: W, band: &mut Band, x: i32, top: i32) -> [W; 2] {
    w.vectorized(
        #[inline(always)]
        || {
            let [mut up, mut here, mut down] = [
                &mut Row::load(w, band, x, top),
                &mut Row::load(w, band, x, top + 1),
                &mut Row::load(w, band, x, top + 2),
            ];
            let (mut news, mut known) = ([w.none(); 2], 0);
            for (y, news) in (top + 1..).zip(&mut news) {
                for (y, row) in (y - 1..).zip([&mut *up, &mut *here, &mut *down]).skip(known) {
                    row.cells = band.load(w, x, y);
                    decode(band, &row.cells, x, y, &mut row.is);
                }
                *news = keep_lookout(band, x, y, View::of(band.rules, &up.is, &here.is, &down.is));
                let (resting, restless) = survey(band.rules, up, here, down);
                known = 2;
                for (block_x, restless) in busy_lanes(restless, x) {
                    let resting = resting.lane((block_x - x) as usize / TILE as usize);
                    if slide_row(band, block_x, y, resting, restless) {
                        known = 0;
                    }
                }
                (up, here, down) = (here, down, up);
            }
            news
        },
    )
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
/// which no block writes in this tick. Returns the bits that have changed, for the caller to stir.
#[inline(always)]
fn keep_lookout<W: Word>(band: &mut Band, x: i32, y: i32, view: View<W>) -> W {
    let (w, index) = (view.drops, band.index);
    let (left, middle) = (index.lookout(x, y), index.lookout(x + STRIP as i32, y));
    let beyond_left = w.load(&band.lookouts[left..][..W::LANES]);
    let beyond_right = w.load(&band.lookouts[left + 1..][..W::LANES]);
    let new = view.drops | (view.clear & w.splat(LEFT_BITS).pick(beyond_left, beyond_right));
    let lookouts = &mut band.lookouts[middle..][..W::LANES];
    let news = new ^ w.load(lookouts);
    if news.any() {
        new.store(lookouts);
        // What is seen on one side is news to the other.
        for (x, _) in
            busy_lanes(news & w.splat(LEFT_BITS).pick(view.clear >> 1, view.clear << 1), x)
        {
            band.calls.call(x + STRIP as i32, y);
        }
    }
    news
}
