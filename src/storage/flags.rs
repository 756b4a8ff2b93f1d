//! What changed: tiles that keep their surroundings awake, and chunks to rebuild or repaint.

use super::bits::BitGrid;
use super::events::Events;
use super::shift::Shift;
use crate::Grid;
use crate::layout::{Layout, TILE, bits_below};

#[derive(Clone, Debug)]
pub struct Flags {
    /// Tiles that changed, or could have, in the last tick and in the one before. Partitions repeat
    /// every two ticks, so a tile with nothing near it in either would not change in the next.
    pub stirred: [BitGrid; 2],
    pub dirty: BitGrid,
    pub visual: BitGrid,
    /// Tiles that a display has yet to be sent, beside those that are stirred.
    pub unshown: BitGrid,
    pub events: Events,
    chunk_size: u32,
}

impl Flags {
    pub fn new(grid: Grid, layout: Layout) -> Self {
        let tiles = BitGrid::new(layout.tiles_across, layout.tiles_down);
        let chunks = BitGrid::new(grid.chunks_across(), grid.chunks_down());
        Self {
            stirred: [tiles.clone(), tiles.clone()],
            unshown: tiles,
            events: Events::default(),
            dirty: chunks.clone(),
            visual: chunks,
            chunk_size: grid.chunk_size(),
        }
    }

    /// Keeps the surroundings of a cell in the world awake.
    #[inline]
    pub fn stir(&self, x: i32, y: i32) {
        self.stirred[0].set(x as u32 / TILE, y as u32 / TILE);
    }

    /// Notes a change that only drawing can see, in the tile of a cell.
    #[inline]
    pub fn touch(&self, x: i32, y: i32) {
        self.unshown.set(x as u32 / TILE, y as u32 / TILE);
    }

    /// Notes a change of id, mass or colour in some `cells` of the block row that starts at (`x`, `y`).
    pub fn repaint(&self, x: i32, y: i32, cells: u32) {
        self.flag_chunks(&self.visual, x, y, cells);
    }

    /// Notes that static cells appeared, vanished or changed.
    pub fn rebuild(&self, x: i32, y: i32, cells: u32) {
        self.flag_chunks(&self.dirty, x, y, cells);
    }

    /// Whether row `y` is the first of its chunk.
    #[inline]
    pub fn starts_chunk(&self, y: i32) -> bool {
        (y as u32).is_multiple_of(self.chunk_size)
    }

    fn flag_chunks(&self, flags: &BitGrid, x: i32, y: i32, mut cells: u32) {
        while cells != 0 {
            let chunk = (x + cells.trailing_zeros() as i32) as u32 / self.chunk_size;
            flags.set(chunk, y as u32 / self.chunk_size);
            cells &= !bits_below(((chunk + 1) * self.chunk_size) as i32 - x);
        }
    }

    /// Starts a tick: what was stirred in the last one is now a tick older. If the tick `repeats`
    /// the last one's partition, what was stirred before that has yet to see the other, and stays.
    pub fn age(&mut self, repeats: bool) {
        self.note_unshown();
        self.stirred.swap(0, 1);
        if !repeats {
            self.stirred[0].clear();
        }
    }

    /// Follows a window's move.
    pub fn slide(&mut self, shift: Shift) {
        for tiles in self.stirred.iter_mut().chain([&mut self.unshown]) {
            tiles.slide(shift.in_units_of(TILE));
        }
        for chunks in [&mut self.dirty, &mut self.visual] {
            chunks.slide(shift.in_units_of(self.chunk_size));
        }
    }

    pub fn note_unshown(&mut self) {
        (0..).zip(self.stirred[0].words()).for_each(|(at, word)| self.unshown.or_word(at, word));
    }

    /// The tiles within `reach` of a stirred one.
    pub fn awake(&self, reach: u32) -> BitGrid {
        let [last, earlier] = &self.stirred;
        last.spread_words(last.words().zip(earlier.words()).map(|(a, b)| a | b), reach)
    }
}
