//! Moves a window on the CPU. Its twin is `gpu/window`, with the shaders in `shaders/gpu/window`.

use super::Bitmap;
use super::flyers::Flyer;
use super::planes::Planes;
use crate::layout::{CARRIES, STRIP, TILE};
use crate::payload::{DENSE, PAYLOAD_WORDS, SIDECAR};
use crate::rules::empty;
use crate::rules::flight::{NAME_MASK, ONE};
use crate::window::{Departure, Move, ParkedFlyer, Shift, Tile};
use crate::{CellPos, Rect};

impl Bitmap {
    /// For a move that starts where it is. The tiles that leave are copied only if they are to be `kept`.
    pub(crate) fn move_window(&mut self, change: &Move, kept: bool) -> Departure {
        let (shift, mut tiles) = (Shift::of(change, self.layout()), Vec::new());
        let take = |tile| {
            let [x, y] = corner_of(tile);
            self.planes.copy_tile(x, y, self.in_plane(CellPos::new(x, y)))
        };
        tiles.extend(shift.leaving().filter(|_| kept).map(take));
        self.move_cells(change, |_| u32::MAX);
        let flyers = self.move_flyers(change, shift);
        let [bodies, refused] = self.move_bodies(change, shift);
        Departure { materials: self.materials.clone(), tiles, flyers, bodies, refused }
    }

    /// The part of that which a mirror does too. `wanted` picks from the ids of a row that enters.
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

    /// Gives a window another place, with its flags, and leaves the rest to the caller.
    pub(crate) fn set_origin(&mut self, origin: CellPos) {
        if origin != self.grid.origin() {
            self.flags.slide(Shift::new(self.grid.origin(), origin, self.layout()));
            (self.grid, self.bodies.table.origin) = (self.grid.moved_to(origin), origin);
        }
    }

    fn move_flyers(&mut self, change: &Move, shift: Shift) -> Vec<ParkedFlyer> {
        let (emptied, mut left) = (vec![Vec::new(); self.flight.bands.len()], Vec::new());
        for flyer in std::mem::replace(&mut self.flight.bands, emptied).into_iter().flatten() {
            let at = [flyer.at[0] - shift.by.x * ONE, flyer.at[1] - shift.by.y * ONE];
            let moved = Flyer { at, ..flyer };
            match self.layout().bounds().contains((moved.place()[0], moved.place()[1])) {
                true => self.flight.add(moved),
                false => left.push(ParkedFlyer::new(change.from, flyer)),
            }
        }
        left.sort_unstable_by_key(|parked| parked.flyer.name);

        let (count, flight) = (self.flight.count() as u32, &mut self.flight);
        if count == 0 {
            flight.next_name = 0;
        }
        let admitted = shift.offered(change, flight.budget - count);
        for &flyer in admitted {
            flight.add(Flyer { name: flight.next_name, ..flyer });
            flight.next_name = (flight.next_name + 1) & NAME_MASK;
            self.flags.stir(flyer.place()[0], flyer.place()[1]);
        }
        left.extend(change.flyers_after(admitted.len()));
        left
    }
}

fn corner_of(tile: [u32; 2]) -> [i32; 2] {
    tile.map(|along| (along * TILE) as i32)
}

impl Planes {
    /// Of the tile at (`x`, `top`), which is at `corner` in the plane.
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

    /// Once the tiles that leave are clear. What wraps round the end of a row is then all zeros.
    fn slide(&mut self, shift: Shift) {
        let (index, width) = (self.index, self.index.layout.width as usize);
        self.strips.slide(shift.offset(index.strips_per_row(), STRIP));
        self.payloads.0.iter_mut().for_each(|array| array.slide(shift.offset(width, 1)));
        self.lookouts.slide(shift.offset(index.pitch, TILE));
    }

    /// Into a tile of air.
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
