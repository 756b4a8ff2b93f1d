//! Finds the cells of each awake tile that heat has to look at. The CPU keeps what it found in a tile until that is
//! stirred.

use super::HeatSolver;
use super::rows::{Masks, Tile};
use crate::engine::blocks::BlockRunner;
use crate::layout::TILE;
use crate::rules::thermal::{ABSORBS, CLEAR, RADIANT, TEMPERED, UNSTABLE};
use crate::rules::traits::empty;
use crate::storage::Storage;
use crate::storage::heat::nonzero;
use crate::storage::planes::id_at;

impl HeatSolver {
    pub fn scan(&mut self, runner: &BlockRunner, storage: &Storage) {
        self.tiles.provide(storage.layout());
        let is_stale = |&(column, row): &(u32, u32)| {
            storage.flags.stirred[1].get(column, row)
                || self.tiles.get(column as i32, row as i32).is_none()
        };
        let found = runner.threads.share(
            runner.awake.iter().filter(is_stale),
            #[inline(always)]
            |(column, row)| {
                let tile = runner.threads.widest(
                    #[inline(always)]
                    || scan_tile(storage, [column, row]),
                );
                ([column, row], tile)
            },
        );
        found.into_iter().for_each(|(place, tile)| self.tiles.put(place, tile));
    }
}

#[inline(always)]
fn scan_tile(storage: &Storage, place: [u32; 2]) -> Box<Tile> {
    let ([x, top], planes) = (place.map(|along| (along * TILE) as i32), &storage.planes);
    let (mut tile, mut left) = (Box::<Tile>::default(), Masks::default());
    // With a plane's rows side by side, the loops below become vector instructions.
    let mut ids = [Masks::default(); 8];
    for (row, y) in (top..top + TILE as i32).enumerate() {
        left[row] = storage.layout().inside(x, y);
        if left[row] != 0 {
            let own = planes.ids(x, y);
            ids.iter_mut().zip(own).for_each(|(plane, word)| plane[row] = word);
            if empty(&own) != u32::MAX {
                tile.uneven[row] = nonzero(&planes.heat_row(x, y));
            }
        }
    }
    for first in 0..left.len() {
        while left[first] != 0 {
            let id = id_at(&ids.each_ref().map(|plane| plane[first]), left[first].trailing_zeros());
            let mut cells = left;
            for (bit, plane) in ids.iter().enumerate() {
                let flip = (id >> bit & 1).wrapping_sub(1);
                cells.iter_mut().zip(plane).for_each(|(cells, word)| *cells &= word ^ flip);
            }
            left.iter_mut().zip(&cells).for_each(|(left, cells)| *left ^= cells);
            let (thermal, Tile { uneven, radiant, clear, absorbs }) =
                (storage.rules.thermal(id), &mut *tile);
            if thermal.is(TEMPERED) {
                add(uneven, &rim(&cells));
            }
            for (masks, flag) in
                [(uneven, UNSTABLE), (radiant, RADIANT), (clear, CLEAR), (absorbs, ABSORBS)]
            {
                if thermal.is(flag) {
                    add(masks, &cells);
                }
            }
        }
    }
    tile
}

#[inline(always)]
fn add(masks: &mut Masks, cells: &Masks) {
    masks.iter_mut().zip(cells).for_each(|(mask, cells)| *mask |= cells);
}

/// The cells of one material that are not amid their own kind, and so may differ from a neighbour. Those at the
/// tile's edge cannot tell.
#[inline(always)]
fn rim(cells: &Masks) -> Masks {
    let mut rim = *cells;
    for (rim, &[above, here, below]) in rim[1..].iter_mut().zip(cells.array_windows()) {
        *rim &= !(above & below & here << 1 & here >> 1);
    }
    rim
}
