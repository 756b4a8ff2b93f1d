//! Finds the cells of some materials.

use super::Storage;
use crate::layout::bits_below;
use crate::rules::selector::Selector;
use crate::{CellPos, Grid, MaterialSet, Rect};

/// Finds the cells of some materials, with or without those of bodies, 32 at a time.
pub struct Scan<'a> {
    pub storage: &'a Storage,
    selector: Selector,
    bodies: bool,
}

impl<'a> Scan<'a> {
    pub fn new(storage: &'a Storage, materials: MaterialSet, bodies: bool) -> Self {
        Self { storage, selector: Selector::new(materials, storage.materials().count()), bodies }
    }

    /// Scans for terrain: the static cells of these materials that belong to no body.
    pub fn of_terrain(storage: &'a Storage, materials: MaterialSet) -> Self {
        Self::new(storage, materials & storage.materials().statics(), false)
    }

    pub fn grid(&self) -> Grid {
        self.storage.grid()
    }

    /// Bit `i` says whether cell (`x + i`, `y`) of the plane passes. `x` is a multiple of 32.
    pub fn row(&self, x: i32, y: i32) -> u32 {
        debug_assert_eq!(x % 32, 0);
        let storage = self.storage;
        let Some(CellPos { x, y }) = storage.stored_at(CellPos::new(x, y)) else { return 0 };
        let left_out = if self.bodies { 0 } else { storage.in_bodies(x, y) };
        self.selector.of(&storage.planes.ids(x, y)) & storage.layout().inside(x, y) & !left_out
    }

    /// The block rows in which cells of `rect` pass, as x, y and those cells, row-major.
    pub fn rows(&self, rect: Rect) -> impl Iterator<Item = (i32, i32, u32)> {
        block_rows(rect.intersection(self.grid().bounds()))
            .map(|(x, y, cells)| (x, y, cells & self.row(x, y)))
            .filter(|&(_, _, cells)| cells != 0)
    }
}

/// The aligned runs of 32 cells that a rectangle in the world overlaps: x, y and its cells there.
pub fn block_rows(rect: Rect) -> impl Iterator<Item = (i32, i32, u32)> {
    let columns = rect.columns();
    let rows = if rect.is_empty() { 0..0 } else { rect.rows() };
    rows.flat_map(move |y| {
        (columns.start & !31..columns.end)
            .step_by(32)
            .map(move |x| (x, y, bits_below(columns.end - x) & !bits_below(columns.start - x)))
    })
}
