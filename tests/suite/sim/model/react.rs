//! Reactions. Two passes over blocks of 32×2 offer every pair of neighbours one chance.

use super::chance::{Chance, Purpose, coins};
use super::grid::{BLOCK, Grid, HALF, Pos, Way};
use std::collections::HashSet;

/// A cell, and the way to its partner: right or down.
type Pair = (Pos, Way);

pub fn react(grid: &mut Grid, chance: Chance) {
    let mut reacted = HashSet::new();
    // Either shift may come first, or a cell would favour one side by its position.
    let [shift_x, shift_y] = coins(chance.0);
    for (shift_x, shift_y) in [(shift_x, shift_y), (!shift_x, !shift_y)] {
        for y in (-i32::from(shift_y)..grid.height).step_by(2) {
            for x in (-HALF * i32::from(shift_x)..grid.width).step_by(BLOCK as usize) {
                let corner = Pos { x, y };
                let [upright_first, from_right, swap] =
                    coins(chance.of(Purpose::ReactionOrder).number(corner));
                for pair in pairs(corner, shift_x, upright_first, from_right) {
                    offer(grid, pair, swap, chance, &mut reacted);
                }
            }
        }
    }
}

/// A block's pairs in order. Of two that share a cell the first wins, so the order is random.
fn pairs(corner: Pos, shifted: bool, upright_first: bool, from_right: bool) -> Vec<Pair> {
    // The pair in the middle of an unshifted block is one that the shifted blocks split.
    let pairs_with_next = |column: i32| match shifted {
        false => column % 2 == 0 || column == HALF - 1,
        true => column % 2 == 1 && column != BLOCK - 1,
    };
    let [mut early, mut upper, mut lower, mut late] = [const { Vec::new() }; 4];
    for step in 0..BLOCK {
        let column = if from_right { BLOCK - 1 - step } else { step };
        let at = Pos { x: corner.x + column, ..corner };
        if pairs_with_next(column) {
            upper.push((at, Way::Right));
            lower.push((at + Way::Down, Way::Right));
        }
        // A cell with both its side pairs in this pass has none in the other, so here they go first.
        let has_both = pairs_with_next(column) && pairs_with_next(column - 1);
        let group = if upright_first && !has_both { &mut early } else { &mut late };
        group.push((at, Way::Down));
    }
    [early, upper, lower, late].concat()
}

/// Two cells of one material take their products the other way round if `swap` is set.
fn offer(grid: &mut Grid, (at, way): Pair, swap: bool, chance: Chance, reacted: &mut HashSet<Pos>) {
    let Some((mut products, odds)) = reaction(grid, at, at + way) else { return };
    if swap && grid.material(at) == grid.material(at + way) {
        products.reverse();
    }
    let purpose = if way == Way::Down { Purpose::ReactionBelow } else { Purpose::ReactionBeside };
    let free = !reacted.contains(&at) && !reacted.contains(&(at + way));
    if free && chance.of(purpose).happens(at, odds) {
        for (at, product) in [at, at + way].into_iter().zip(products) {
            grid.turn_into(at, &product);
            reacted.insert(at);
        }
    }
}

/// What two cells would become, and with what chance.
fn reaction(grid: &Grid, a: Pos, b: Pos) -> Option<([String; 2], f64)> {
    let (a, b) = (&grid.material(a).name, &grid.material(b).name);
    // One that changes nothing must not use up the cells' one reaction of the tick.
    for reaction in grid.materials.reactions().iter().filter(|r| r.between != r.becomes) {
        let ([first, second], [c, d]) = (&reaction.between, &reaction.becomes);
        if (a, b) == (first, second) {
            return Some(([c.clone(), d.clone()], reaction.chance));
        } else if (b, a) == (first, second) {
            return Some(([d.clone(), c.clone()], reaction.chance));
        }
    }
    None
}
