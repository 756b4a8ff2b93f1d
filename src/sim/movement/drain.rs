//! Removes the cells that leave by an open edge.
//!
//! Before the cells move (phase 0), those are what would fall out of the bottom or rise out of the top.
//! Afterward (phase 1) they are what has found no way to go at a side, so a stream can fall along one.

use crate::Edges;
use crate::engine::blocks::Band;
use crate::engine::cells::lane_x;
use crate::layout::{TILE, ones};
use crate::rules::word::Word;
use crate::storage::grain::Grain;

pub fn drain<W: Word>(_: W, band: &mut Band, x: i32, top: i32) {
    let (layout, is) = (band.index.layout, &band.rules.is);
    let (open, sides) = (Edges(band.params.open as u8), band.params.phase != 0);
    let passes = |at| open.includes(Edges::passed(at, [layout.width, layout.height]));
    for x in (0..W::LANES).map(|lane| lane_x(x, lane)) {
        let last = layout.width as i32 - 1 - x;
        let right =
            if (0..32).contains(&last) && passes([x + last + 1, 0]) { 1 << last } else { 0 };
        let beside = u32::from(x == 0 && passes([-1, 0])) | right;
        for y in top..(top + TILE as i32).min(layout.height as i32) {
            let [up, down] = [y - 1, y + 1].map(|y| u32::from(passes([0, y])).wrapping_neg());
            if if sides { beside } else { up | down } == 0 {
                continue;
            }
            let mut cells = band.load(0, x, y);
            let leaving = match sides {
                true => is.mobile.of(&cells.ids) & beside & !cells.acted,
                false => is.presses.of(&cells.ids) & is.rises.of(&cells.ids).pick(up, down),
            };
            for bit in ones(leaving) {
                band.flags.events.lose(band.pick_up(&cells, x, y, bit), x + bit as i32, y);
                band.put_down(&mut cells, x, y, bit, Grain::default());
            }
            band.store(x, y, &cells);
        }
    }
}
