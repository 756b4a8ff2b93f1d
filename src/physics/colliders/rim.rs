//! The chunks that a window's moves have left to be outlined, or to lose their outlines.

use crate::{CellPos, ChunkPos, Grid, Rect};
use std::collections::BTreeSet;

/// The cells that get outlines.
pub fn area_of(grid: Grid) -> Rect {
    grid.bounds().shrunk(if grid.is_window() { grid.chunk_size() } else { 0 })
}

pub fn chunk_at(at: CellPos) -> ChunkPos {
    ChunkPos::new(at.x, at.y)
}

#[derive(Clone, Default)]
pub struct Rim {
    /// The chunks that have entered the area, and wait for their first outline.
    pub entered: BTreeSet<ChunkPos>,
    /// The chunks that have left the area, and may still have an outline.
    pub left: BTreeSet<ChunkPos>,
    /// The chunks that have entered the window. Their cells are not read until an outline needs them.
    pub unread: BTreeSet<ChunkPos>,
}

impl Rim {
    pub fn pending(&self) -> usize {
        self.entered.len() + self.left.len()
    }

    /// Updates the sets for a window that has moved from the first grid to the second.
    pub fn follow(&mut self, grids: [Grid; 2]) {
        let areas = grids.map(|grid| area_of(grid).in_units_of(grid.chunk_size()));
        let windows = grids.map(Grid::chunk_bounds);
        for (waiting, [before, now]) in [(&mut self.entered, areas), (&mut self.unread, windows)] {
            waiting.retain(|chunk| now.contains((chunk.x, chunk.y)));
            waiting.extend(now.cells_outside(before).map(chunk_at));
        }
        self.left.extend(areas[0].cells_outside(areas[1]).map(chunk_at));
    }

    /// Takes at most `budget` chunks that entered, and as many that left. It first has `read` take in those that
    /// their outlines depend on.
    pub fn take(&mut self, budget: usize, mut read: impl FnMut(ChunkPos)) -> Vec<ChunkPos> {
        let mut taken =
            Vec::from_iter(std::iter::from_fn(|| self.entered.pop_first()).take(budget));
        let around =
            taken.iter().flat_map(|chunk| Rect::new(chunk.x - 1, chunk.y - 1, 3, 3).cells());
        around.map(chunk_at).filter(|near| self.unread.remove(near)).for_each(&mut read);
        taken.extend(std::iter::from_fn(|| self.left.pop_first()).take(budget));
        taken
    }
}
