//! Reactions, in blocks of 32×2.
//!
//! The two phases between them offer every pair of neighbours one chance a tick. The first hands
//! over the cells that reacted, which the second passes over.

use crate::EventKind;
use crate::base::heat::Heat;
use crate::engine::blocks::Band;
use crate::engine::cells::{Cells, busy_lanes, has, lane_x};
use crate::layout::payload::{HEAT, SIDECAR};
use crate::layout::{FULL, MASS, NEARBY, STRIP, TILE};
use crate::rules::outcomes::{
    BELOW, BESIDE, FIRST_SUITS, KEEPS_COLOR, NEAR_EITHER, NEXT_ROLL, SECOND_SUITS, heat_given,
    swap_low_bytes, turned,
};
use crate::rules::traits::{alike, to_the_right};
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

/// The products of the first of a pair's reactions whose conditions and chance hold. The second cell is to the right of
/// the one at (`x`, `y`), or if `across` below it. Of two cells of one material either may be the reaction's first,
/// and `turn` says which is preferred.
#[inline(always)]
fn choose(band: &Band, ids: [u32; 2], [x, y]: [i32; 2], across: bool, turn: bool) -> Option<u32> {
    let near = |x, y| NEARBY.of(band.payloads[SIDECAR][band.index.cell(x, y)]);
    let mut salt = random::REACT << u32::from(across);
    for outcome in band.rules.outcomes.of(ids[0], ids[1]) {
        let mut facts = if across { BELOW } else { BESIDE };
        if outcome.needs & NEAR_EITHER != 0 {
            facts |= near(x, y) | near(x + i32::from(!across), y + i32::from(across)) << 8;
        }
        if outcome.needs & (FIRST_SUITS | SECOND_SUITS) != 0 {
            let suits = |id: u32, x, y| {
                let heat = Heat(band.payloads[HEAT][band.index.cell(x, y)]);
                u32::from(outcome.suits(band.rules.thermal(id).temperature(heat)))
            };
            let second = suits(ids[1], x + i32::from(!across), y + i32::from(across));
            facts |= (suits(ids[0], x, y) * FIRST_SUITS) | (second * SECOND_SUITS);
        }
        let fits = outcome.needs & !facts == 0;
        let fits_turned = ids[0] == ids[1] && outcome.needs & !turned(facts) == 0;
        if fits || fits_turned {
            // The tile stays awake for as long as the pair could react.
            band.flags.stir(x, y);
            if random::roll(band.params.key ^ salt, band.origin.plus(x, y), outcome.chance) {
                let is_turned = fits_turned && (turn || !fits);
                return Some(if is_turned {
                    swap_low_bytes(outcome.products)
                } else {
                    outcome.products
                });
            }
        }
        salt = salt.wrapping_add(NEXT_ROLL);
    }
    None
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
            if has(taken[first_row], first_bit) || has(taken[second_row], second_bit) {
                continue;
            }
            let ids = [rows[first_row].id(first_bit), rows[second_row].id(second_bit)];
            let at = [x + first_bit as i32, y + first_row as i32];
            let Some(products) = choose(band, ids, at, across, coin & 4 != 0) else { continue };
            let cells = [(first_row, first_bit), (second_row, second_bit)];
            let masses = cells.map(|(row, bit)| {
                MASS.of(band.sidecar_of(&rows[row], x, y + row as i32, bit)).min(FULL)
            });
            // As much of each reacts as there is of the lesser, on average.
            let (key, lesser) = (band.params.key ^ random::SHARE, masses[0].min(masses[1]));
            for (which, (row, bit)) in cells.into_iter().enumerate() {
                let at = band.origin.plus(x + bit as i32, y + row as i32);
                if random::roll_share(key, at, lesser, masses[which]) {
                    let product = products >> (8 * which) & 0xff | products & KEEPS_COLOR;
                    band.note(EventKind::Reacted, &rows[row], x, y + row as i32, bit);
                    band.transform(&mut rows[row], x, y + row as i32, bit, product);
                    if heat_given(products) != 0 && rows[row].id(bit) != 0 {
                        let (x, y) = (x + bit as i32, y + row as i32);
                        let old = Heat(band.payloads[HEAT][band.index.cell(x, y)]);
                        let thermal = band.rules.thermal(rows[row].id(bit));
                        band.reheat(x, y, thermal.warmed(old, heat_given(products)));
                    }
                }
                taken[row] |= 1 << bit;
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
