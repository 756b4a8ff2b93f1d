//! Whole rows of cells in and out of a bitmap: all that the file formats know of its layout.

use crate::layout::{TILE, bits_below};
use crate::rules::STATIC;
use crate::{Bitmap, Cell, MaterialId};

/// Writes the start of row `y`, which holds only air so far. The cells suit their materials.
pub fn write(bitmap: &mut Bitmap, y: u32, row: &[Cell]) {
    let y = y as i32;
    for (x, block) in (0..).step_by(TILE as usize).zip(row.chunks(TILE as usize)) {
        let mut end = 0;
        for run in block.chunk_by(|a, b| a == b) {
            let (cell, start) = (run[0], end);
            end += run.len() as i32;
            if cell.material == MaterialId::AIR {
                continue;
            }
            let cells = bits_below(end) & !bits_below(start);
            bitmap.planes.put(x, y, cells, cell);
            bitmap.flags.stir(x, y);
            if bitmap.rules.entry(cell.material.0.into()).is(STATIC) {
                bitmap.flags.rebuild(x, y, cells);
            }
        }
    }
}

/// A level's materials, before they are placed in a world that may be larger.
#[cfg(feature = "scene")]
pub struct Level {
    pub width: u32,
    pub height: u32,
    /// Registered ids, in row-major order.
    pub ids: Vec<u8>,
}

#[cfg(feature = "scene")]
impl Level {
    /// Writes it at the top left of an empty bitmap that it fits in.
    pub fn draw(&self, bitmap: &mut Bitmap) {
        let mut row = Vec::new();
        for (y, ids) in (0..).zip(self.ids.chunks(self.width as usize)) {
            row.clear();
            row.extend(ids.iter().map(|&id| Cell::fresh(MaterialId(id))));
            write(bitmap, y, &row);
        }
    }
}
