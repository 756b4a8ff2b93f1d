//! Throws the cells with inertia that unrest has reached, and those that are over a long drop.

use super::cells::{hanging, lively};
use super::{Air, nodes};
use crate::Bitmap;
use crate::bitmap::grain::{LEFT, RIGHT};
use crate::bitmap::throw::{Struck, Throw};
use crate::layout::{TILE, ones};
use crate::rules::flight::{NODE, ONE, TAKES_OFF, WET_FADE};

pub fn rouse(air: &Air, bitmap: &Bitmap) -> Vec<Struck> {
    let tile = |(column, row): (u32, u32)| {
        let (x, mut struck) = ((column * TILE) as i32, None);
        for y in (row * TILE) as i32..((row + 1) * TILE).min(bitmap.layout().height) as i32 {
            let cells = lively(bitmap, x, y);
            if cells == 0 {
                continue;
            }
            let levels =
                &air.nodes.levels[0][nodes::index(air.nodes.pitch, nodes::of_cell(x, y))..];
            let unrest = |bit: u32| levels[bit as usize / NODE as usize].unrest();
            let shaken = (0..32).step_by(NODE as usize).filter(|&bit| unrest(bit) >= TAKES_OFF);
            let shaken = cells & shaken.fold(0, |all, bit| all | 15 << bit);
            for bit in ones(shaken | hanging(bitmap, x, y, cells)) {
                let x = x + bit as i32;
                let throw = if shaken >> bit & 1 != 0 {
                    // Unfaded, cells that land and take off again could pass it round for ever.
                    Throw::new([0, 0], (unrest(bit) - WET_FADE) as u32)
                } else {
                    // As fast as it would have fallen in the grid, and onward if it came over a brink.
                    let heading = bitmap.planes.rows().grain(x, y).heading;
                    let onward = i32::from(heading == RIGHT) - i32::from(heading == LEFT);
                    Throw::new([onward * ONE / 2, ONE], 0)
                };
                Struck::add(&mut struck, x, y, throw);
            }
        }
        struck
    };
    let aloft = (0..)
        .zip(&air.aloft)
        .flat_map(|(row, all)| all.iter().cloned().flatten().map(move |column| (column, row)));
    aloft.filter_map(tile).collect()
}
