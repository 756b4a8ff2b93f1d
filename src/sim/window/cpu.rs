//! Moves a window on the CPU. `gpu.rs` does the same on the GPU.

use super::parked::ParkedFlyer;
use super::tile::Tile;
use super::{Departure, Move};
use crate::base::fixed::ONE;
use crate::layout::payload::{DENSE, PAYLOAD_WORDS, SIDECAR};
use crate::layout::{CARRIES, STRIP, TILE};
use crate::rules::traits::empty;
use crate::sim::bodies::Bodies;
use crate::sim::flight::constants::NAME_MASK;
use crate::sim::flight::flyers::{Flight, Flyer};
use crate::storage::Storage;
use crate::storage::planes::Planes;
use crate::storage::shift::Shift;
use crate::{CellPos, Rect};

/// Makes a move, which must start where the window is. The tiles that leave are copied only if they are to be
/// `kept`.
pub fn move_window(
    storage: &mut Storage,
    flight: &mut Flight,
    bodies: &mut Bodies,
    change: &Move,
    kept: bool,
) -> Departure {
    debug_assert_eq!(storage.grid.origin(), change.from);
    let shift = Shift::of(change, storage.layout());
    let take = |tile| {
        let [x, y] = corner_of(tile);
        storage.planes.copy_tile(x, y, storage.in_plane(CellPos::new(x, y)))
    };
    let tiles = shift.leaving().filter(|_| kept).map(take).collect();
    storage.move_cells(change, |_| u32::MAX);
    let flyers = move_flyers(storage, flight, change, shift);
    let [bodies, refused] = bodies.move_window(storage, change, shift);
    Departure { materials: storage.materials.clone(), tiles, flyers, bodies, refused }
}

fn move_flyers(
    storage: &Storage,
    flight: &mut Flight,
    change: &Move,
    shift: Shift,
) -> Vec<ParkedFlyer> {
    let (emptied, mut left) = (vec![Vec::new(); flight.bands.len()], Vec::new());
    for flyer in std::mem::replace(&mut flight.bands, emptied).into_iter().flatten() {
        let at = [flyer.at[0] - shift.by.x * ONE, flyer.at[1] - shift.by.y * ONE];
        let moved = Flyer { at, ..flyer };
        match storage.layout().bounds().contains((moved.place()[0], moved.place()[1])) {
            true => flight.add(moved),
            false => left.push(ParkedFlyer::new(change.from, flyer)),
        }
    }
    left.sort_unstable_by_key(|parked| parked.flyer.name);

    let count = flight.count() as u32;
    if count == 0 {
        flight.next_name = 0;
    }
    let admitted = shift.offered(change, flight.budget - count);
    for &flyer in admitted {
        flight.add(Flyer { name: flight.next_name, ..flyer });
        flight.next_name = (flight.next_name + 1) & NAME_MASK;
        storage.flags.stir(flyer.place()[0], flyer.place()[1]);
    }
    left.extend(change.flyers_after(admitted.len()));
    left
}

impl Storage {
    /// The part of a move that a mirror does too. `wanted` picks from the ids of a row that enters.
    pub(crate) fn move_cells(&mut self, change: &Move, wanted: impl Fn(&[u32; 8]) -> u32) {
        let shift = Shift::of(change, self.layout());
        shift.leaving_rects().into_iter().for_each(|cells| self.planes.clear(cells));
        self.planes.slide(shift);
        self.set_origin(change.to);
        self.planes.provide(change.holds.words);
        for (place, tile) in shift.entering(change) {
            self.planes.fill_tile(corner_of(place), tile, &wanted);
        }
        // The lookouts of what enters, and of the new edges, are worked out by the next ticks.
        shift.outside(shift.calm(), TILE).for_each(|[x, y]| self.flags.stirred[0].set(x, y));
        for [x, y] in shift.outside(shift.kept(), self.grid.chunk_size()) {
            self.flags.dirty.set(x, y);
            self.flags.visual.set(x, y);
        }
    }
}

fn corner_of(tile: [u32; 2]) -> [i32; 2] {
    tile.map(|along| (along * TILE) as i32)
}

impl Planes {
    /// Copies out the tile at (`x`, `top`), which is at `corner` in the plane.
    fn copy_tile(&self, x: i32, top: i32, corner: CellPos) -> Tile {
        let (index, mut tile) = (self.index, Tile::of_air(corner));
        for (y, row) in (top..).zip(tile.rows.iter_mut()) {
            for (plane, word) in row[..index.layout.planes()].iter_mut().enumerate() {
                *word = self.plane(x, y, plane);
            }
        }
        let rows = top..top + TILE as i32;
        for word in 0..PAYLOAD_WORDS {
            if rows.clone().any(|y| self.holders(x, y, word) != 0) {
                let row = |y| &self.payloads[word][index.cell(x, y)..][..TILE as usize];
                tile.payloads[word] = Vec::from_iter(rows.clone().map(row)).concat();
            }
        }
        tile
    }

    /// Leaves zeros in some whole tiles, and in the lookouts on both their sides.
    fn clear(&mut self, cells: Rect) {
        let (index, strips) = (self.index, (cells.width / STRIP) as usize);
        for y in cells.rows().filter(|_| !cells.is_empty()) {
            let row = &mut self.strips[index.strip(cells.x, y)..];
            let carried = row[CARRIES * index.pitch..][..strips].iter().any(|&bits| bits != 0);
            for plane in row.chunks_mut(index.pitch).take(index.layout.planes()) {
                plane[..strips].fill(0);
            }
            let words = index.cell(cells.x, y)..index.cell(cells.columns().end, y);
            // Most sidecars are never written, and their pages never allocated.
            if carried {
                self.payloads[SIDECAR][words.clone()].fill(0);
            }
            DENSE.for_each(|word| {
                self.payloads[word].get_mut(words.clone()).unwrap_or_default().fill(0)
            });
            if !self.lookouts.is_empty() {
                let edges = (cells.x..=cells.columns().end).step_by(STRIP as usize);
                edges.for_each(|x| self.lookouts[index.lookout(x, y)] = 0);
            }
        }
    }

    /// Slides the arrays. The tiles that leave must be clear, so that only zeros wrap round the end of a row.
    fn slide(&mut self, shift: Shift) {
        let (index, width) = (self.index, self.index.layout.width as usize);
        self.strips.slide(shift.offset(index.strips_per_row(), STRIP));
        self.payloads.0.iter_mut().for_each(|array| array.slide(shift.offset(width, 1)));
        self.lookouts.slide(shift.offset(index.pitch, TILE));
    }

    /// Writes the `wanted` cells of `tile` into a tile that holds only air.
    fn fill_tile(&mut self, [x, top]: [i32; 2], tile: &Tile, wanted: impl Fn(&[u32; 8]) -> u32) {
        let index = self.index;
        for (row, y) in (0..TILE as usize).zip(top..) {
            let ids = tile.ids(row);
            let (cells, first) = (wanted(&ids) & !empty(&ids), index.strip(x, y));
            self.put_row([x, y], tile.payloads.borrow(), row * TILE as usize, |planes| {
                for (plane, word) in tile.rows[row][..index.layout.planes()].iter().enumerate() {
                    if word & cells != 0 {
                        index.write(&mut planes.strips, first, plane, word & cells);
                    }
                }
            });
        }
    }
}
