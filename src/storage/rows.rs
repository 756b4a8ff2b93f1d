//! Whole rows of cells in and out of a `Storage`: all that the file formats know of its layout.

use super::Storage;
use super::lookouts::Lag;
use super::planes::by_material;
use crate::layout::{TILE, bits_below, ones};
use crate::rules::STATIC;
use crate::rules::traits::empty;
use crate::{Cell, CellPos, MaterialId};

/// Replaces `row` with the cells of row `y`.
pub fn read(storage: &Storage, y: u32, row: &mut Vec<Cell>) {
    let (y, width, planes) = (y as i32, storage.grid().width(), &storage.planes);
    row.clear();
    row.resize(width as usize, Cell::default());
    for (x, block) in (0..).step_by(TILE as usize).zip(row.chunks_mut(TILE as usize)) {
        let ids = planes.ids(x, y);
        for (material, cells) in by_material(ids, !empty(&ids)) {
            ones(cells).for_each(|bit| block[bit as usize] = Cell::fresh(material));
        }
        let dense = if planes.payloads.has_dense() { !empty(&ids) } else { 0 };
        for bit in ones(planes.marks(x, y).fold(dense, |any, plane| any | plane)) {
            block[bit as usize] = planes.cell(CellPos::new(x + bit as i32, y));
        }
    }
}

/// Writes the start of row `y`, which holds only air so far. The cells suit their materials.
pub fn write(storage: &mut Storage, y: u32, row: &[Cell]) {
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
            storage.planes.put(x, y, cells, cell);
            storage.flags.stir(x, y);
            if storage.rules.entry(cell.material.0.into()).is(STATIC) {
                storage.flags.rebuild(x, y, cells);
            }
        }
    }
}

/// Sets the lookouts that are out of date, once every row is written. Returns false if one is not a
/// lookout of this world.
pub fn write_lags(storage: &mut Storage, lags: &[Lag]) -> bool {
    lags.is_empty() || storage.set_lagging_lookouts(lags)
}
