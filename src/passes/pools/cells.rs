//! Moves single cells, with all that they carry.

use crate::{Bitmap, Cell, CellPos};

/// Replaces a cell, and sets the flags.
pub fn replace(bitmap: &mut Bitmap, at: CellPos, cell: Cell) {
    bitmap.planes.put_cell(at, cell);
    bitmap.flags.repaint(at.x, at.y, 1);
    bitmap.flags.stir(at.x, at.y);
}
