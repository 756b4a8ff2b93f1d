//! Writes single cells for the pool passes.

use crate::storage::Storage;
use crate::{Cell, CellPos};

/// Replaces a cell, and sets the flags.
pub fn replace(storage: &mut Storage, at: CellPos, cell: Cell) {
    storage.planes.put_cell(at, cell);
    storage.flags.repaint(at.x, at.y, 1);
    storage.flags.stir(at.x, at.y);
}
