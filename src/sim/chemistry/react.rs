//! Reactions, in blocks of 32×2.
//!
//! The two phases between them offer every pair of neighbours one chance a tick. The first hands
//! over the cells that reacted, which the second passes over.

use crate::EventKind;
use crate::engine::blocks::Band;
use crate::engine::cells::{Cells, busy_lanes, has, lane_x};
use crate::layout::{FULL, MASS, STRIP, TILE};
use crate::rules::traits::alike;
use crate::rules::word::Word;
use crate::rules::{LEFT_CELLS, Rules, random};

pub fn react<W: Word>(w: W, band: &mut Band, x: i32, top: i32) {
    w.vectorized(
        #[inline(always)]
        || {
            let left_cells = w.splat(left_cells(band));
            for y in (top..top + TILE as i32).step_by(2) {
                let (upper, lower) = (band.ids(w, x, y), band.ids(w, x, y + 1));
                let (upper_in, lower_in) = (band.inside(w, x, y), band.inside(w, x, y + 1));
                let [in_upper, in_lower, across] = may_react(band.rules, &upper, &lower);
                let pairs = [
                    in_upper & left_cells & upper_in & (upper_in >> 1),
                    in_lower & left_cells & lower_in & (lower_in >> 1),
                    across & upper_in & lower_in,
                ];
                if band.params.phase == 0 {
                    for x in (0..W::LANES).map(|lane| lane_x(x, lane)) {
                        (*band.handover(x, y), *band.handover(x, y + 1)) = (0, 0);
                    }
                }
                for (block_x, _) in busy_lanes(pairs[0] | pairs[1] | pairs[2], x) {
                    let lane = (block_x - x) as usize / TILE as usize;
                    react_pairs(band, block_x, y, pairs.map(|word| word.lane(lane)));
                }
            }
        },
    )
}

#[inline(always)]
fn to_the_right<W: Word>(ids: &[W; 8]) -> [W; 8] {
    let mut shifted = *ids;
    shifted.iter_mut().for_each(|plane| *plane = *plane >> 1);
    shifted
}

#[inline(always)]
fn left_cells(band: &Band) -> u32 {
    LEFT_CELLS[usize::from(band.params.shift_x != 0)]
}

/// The positions of a word's set bits, from the left or from the right.
#[inline(always)]
fn ones_from(left: bool, word: u32) -> impl Iterator<Item = u32> {
    let (word, flip) = if left { (word, 0) } else { (word.reverse_bits(), 31) };
    crate::layout::ones(word).map(move |bit| bit ^ flip)
}

/// A quick test that every reacting pair passes: for the pairs in the upper row, in the lower row, and across both.
#[inline(always)]
fn may_react<W: Word>(rules: &Rules, upper: &[W; 8], lower: &[W; 8]) -> [W; 3] {
    let is = &rules.is;
    let first = [is.reacts_first.of(upper), is.reacts_first.of(lower)];
    if !(first[0] | first[1]).any() {
        return [first[0]; 3];
    }
    let second = [is.reacts_second.of(upper), is.reacts_second.of(lower)];
    let alone = [is.reacts_alone.of(upper), is.reacts_alone.of(lower)];
    let mut pairs =
        [(first[0] & second[1] | second[0] & first[1]) & (!alike(upper, lower) | alone[0]); 3];
    for (row, ids) in [upper, lower].into_iter().enumerate() {
        let named = first[row] & second[row] >> 1 | second[row] & first[row] >> 1;
        pairs[row] = named & (!alike(ids, &to_the_right(ids)) | alone[row]);
    }
    pairs
}

/// `pairs` holds the first cells of the pairs in the upper row, in the lower row, and across both.
#[inline(never)]
fn react_pairs(band: &mut Band, x: i32, y: i32, pairs: [u32; 3]) {
    let mut rows: [Cells<u32>; 2] = [band.load(0, x, y), band.load(0, x, y + 1)];
    let mut taken = [y, y + 1].map(|y| match band.params.phase {
        0 => 0,
        _ => {
            *band.handover(x - STRIP as i32, y) >> STRIP
                | *band.handover(x + STRIP as i32, y) << STRIP
        }
    });
    // Of two pairs that want the same cell the first wins, so no direction is always first.
    let coin = random::hash(band.params.key ^ random::ORDER, band.origin.plus(x, y));
    // A cell with both its side pairs in this phase has none in the other, so here they go first.
    let early =
        if coin & 1 == 0 { 0 } else { pairs[2] & !(left_cells(band) & left_cells(band) << 1) };
    for (kind, cells) in [(2, early), (0, pairs[0]), (1, pairs[1]), (2, pairs[2] & !early)] {
        let across = kind == 2;
        let (first_row, second_row) = if across { (0, 1) } else { (kind, kind) };
        for first_bit in ones_from(coin & 2 == 0, cells) {
            let second_bit = first_bit + u32::from(!across);
            let (first, second) = (rows[first_row].id(first_bit), rows[second_row].id(second_bit));
            let outcome = band.rules.outcome(first, second);
            if outcome.chance == 0
                || has(taken[first_row], first_bit)
                || has(taken[second_row], second_bit)
            {
                continue;
            }
            let (first_x, first_y) = (x + first_bit as i32, y + first_row as i32);
            // The tile stays awake for as long as the pair could react.
            band.flags.stir(first_x, first_y);
            let key = band.params.key ^ (random::REACT << u32::from(across));
            if random::roll(key, band.origin.plus(first_x, first_y), outcome.chance) {
                // Of two cells of one material, either may get the first product.
                let turn = if first == second { 8 * (coin >> 2 & 1) } else { 0 };
                let products = [
                    (first_row, first_bit, outcome.products >> turn & 0xff),
                    (second_row, second_bit, outcome.products >> (8 - turn) & 0xff),
                ];
                let masses = products.map(|(row, bit, _)| {
                    MASS.of(band.sidecar_of(&rows[row], x, y + row as i32, bit)).min(FULL)
                });
                // As much of each reacts as there is of the lesser, on average.
                let (key, lesser) = (band.params.key ^ random::SHARE, masses[0].min(masses[1]));
                for ((row, bit, id), mass) in products.into_iter().zip(masses) {
                    let at = band.origin.plus(x + bit as i32, y + row as i32);
                    if random::roll_share(key, at, lesser, mass) {
                        band.note(EventKind::Reacted, &rows[row], x, y + row as i32, bit);
                        band.transform(&mut rows[row], x, y + row as i32, bit, id);
                    }
                    taken[row] |= 1 << bit;
                }
            }
        }
    }
    for (y, (cells, taken)) in (y..).zip(rows.iter().zip(taken)) {
        band.store(x, y, cells);
        if band.params.phase == 0 {
            *band.handover(x, y) = taken;
        }
    }
}
