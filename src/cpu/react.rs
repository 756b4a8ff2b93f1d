//! Reactions, in blocks of 32×2. The twin of `shaders/react.wgsl`.
//!
//! The two phases between them offer every pair of neighbours one chance a tick. The first leaves
//! a note of the cells that reacted, which the second passes over.

use super::cells::{Band, Cells, busy_lanes, has, lane_x};
use crate::layout::{STRIP, TILE, ones};
use crate::rules::{LEFT_CELLS, Rules, Word, alike, random};

pub fn react<W: Word>(w: W, band: &mut Band, x: i32, top: i32) {
    w.vectorized(
        #[inline(always)]
        || {
            let left_cells = w.splat(LEFT_CELLS[band.tick.phase as usize]);
            for y in (top..top + TILE as i32).step_by(2) {
                let (upper, lower) = (band.load(w, x, y).ids, band.load(w, x, y + 1).ids);
                let (upper_in, lower_in) = (band.inside(w, x, y), band.inside(w, x, y + 1));
                let pairs = [
                    may_react(band.rules, &upper, &to_the_right(&upper))
                        & left_cells
                        & upper_in
                        & (upper_in >> 1),
                    may_react(band.rules, &lower, &to_the_right(&lower))
                        & left_cells
                        & lower_in
                        & (lower_in >> 1),
                    may_react(band.rules, &upper, &lower) & upper_in & lower_in,
                ];
                if band.tick.phase == 0 {
                    for x in (0..W::LANES).map(|lane| lane_x(x, lane)) {
                        (*band.note(x, y), *band.note(x, y + 1)) = (0, 0);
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

/// A quick test that every reacting pair passes.
#[inline(never)]
fn may_react<W: Word>(rules: &Rules, a: &[W; 8], b: &[W; 8]) -> W {
    a[0].vectorized(
        #[inline(always)]
        || {
            let (first, second) = (&rules.is.reacts_first, &rules.is.reacts_second);
            ((first.of(a) & second.of(b)) | (second.of(a) & first.of(b)))
                & (!alike(a, b) | rules.is.reacts_alone.of(a))
        },
    )
}

/// `pairs` holds the first cells of the pairs in the upper row, in the lower row, and across both.
#[inline(never)]
fn react_pairs(band: &mut Band, x: i32, y: i32, pairs: [u32; 3]) {
    let mut rows: [Cells<u32>; 2] = [band.load(0, x, y), band.load(0, x, y + 1)];
    let mut taken = [y, y + 1].map(|y| match band.tick.phase {
        0 => 0,
        _ => *band.note(x, y) >> STRIP | *band.note(x + STRIP as i32, y) << STRIP,
    });
    for (kind, cells) in pairs.into_iter().enumerate() {
        let across = kind == 2;
        let (first_row, second_row) = if across { (0, 1) } else { (kind, kind) };
        for first_bit in ones(cells) {
            let second_bit = first_bit + u32::from(!across);
            let outcome =
                band.rules.outcome(rows[first_row].id(first_bit), rows[second_row].id(second_bit));
            if outcome.chance == 0
                || has(taken[first_row], first_bit)
                || has(taken[second_row], second_bit)
            {
                continue;
            }
            let (first_x, first_y) = (x + first_bit as i32, y + first_row as i32);
            // It stays awake for as long as it could react.
            band.flags.stir(first_x, first_y);
            let key = band.tick.key ^ (random::REACT << u32::from(across));
            if random::roll(key, first_x, first_y, outcome.chance) {
                let products = [
                    (first_row, first_bit, outcome.products & 0xff),
                    (second_row, second_bit, outcome.products >> 8),
                ];
                for (row, bit, id) in products {
                    band.transform(&mut rows[row], x, y + row as i32, bit, id);
                    taken[row] |= 1 << bit;
                }
            }
        }
    }
    for (y, (cells, taken)) in (y..).zip(rows.iter().zip(taken)) {
        band.store(x, y, cells);
        if band.tick.phase == 0 {
            *band.note(x, y) = taken;
        }
    }
}
