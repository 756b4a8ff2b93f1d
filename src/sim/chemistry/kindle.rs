//! Lists the tiles that are hot: those near something that ages or can start a reaction. Only they need
//! `react`, `ignite` and `burn`.
//!
//! Such a cell heats every tile whose block, shifted or not, holds it or a neighbour: from one cell to its
//! left and above, to 17 to its right and two below.

use crate::engine::blocks::Band;
use crate::engine::cells::busy_lanes;
use crate::layout::{STRIP, TILE};
use crate::rules::word::Word;
use crate::storage::planes::Index;

pub fn kindle<W: Word>(w: W, band: &mut Band, x: i32, top: i32) {
    w.vectorized(
        #[inline(always)]
        || {
            let (index, row) = (Index::new(band.index.layout), top as u32 / TILE);
            // The cells that heat the row of tiles above, their own, and that below.
            let [mut above, mut own, mut below] = [w.none(); 3];
            for y in 0..TILE as i32 {
                let ids = index.ids(w, band.all_strips, index.strip(x, top + y));
                let cells = band.rules.is.kindles.of(&ids);
                own = own | cells;
                match y {
                    0 => above = cells,
                    30.. => below = below | cells,
                    _ => {}
                }
            }
            for (row, cells) in [(row.saturating_sub(1), above), (row, own), (row + 1, below)] {
                for (x, cells) in busy_lanes(cells, x) {
                    heat(band, x as u32 / TILE, row, cells);
                }
            }
        },
    )
}

fn heat(band: &Band, column: u32, row: u32, cells: u32) {
    let last = column + u32::from(cells >> (STRIP - 1) != 0);
    let columns = column.saturating_sub(cells & 1)..(last + 1).min(band.hot.across);
    columns.filter(|_| row < band.hot.down).for_each(|column| band.hot.set(column, row));
}
