//! One tile out of its world, in a form that either backend takes in or gives up by plain copies.

use crate::layout::parts::{MATERIAL, Place, SIDECARS, pack, unpack};
use crate::layout::payload::{Arrays, SIDECAR};
use crate::layout::{CARRIES, FROM_LEFT, FROM_RIGHT, ID_PLANES, TILE, bits_below, ones};
use crate::storage::planes::by_material;
use crate::{Cell, CellPos, MaterialId};

/// A word for each plane that any world has.
pub const ROW_WORDS: usize = 12;
pub const TILE_CELLS: usize = (TILE * TILE) as usize;

#[derive(Clone, PartialEq)]
pub struct Tile {
    /// Its top left cell, in the plane.
    pub corner: CellPos,
    pub rows: Box<[[u32; ROW_WORDS]; TILE as usize]>,
    /// A sidecar means nothing unless its cell carries one, and no word does in air.
    pub payloads: Arrays<Vec<u32>>,
}

impl Tile {
    pub fn of_air(corner: CellPos) -> Self {
        Self { corner, rows: Box::default(), payloads: Arrays::default() }
    }

    /// Makes a tile from its cells in row-major order.
    pub fn of_cells(corner: CellPos, cells: &[Cell]) -> Self {
        let mut tile = Self::of_air(corner);
        for (y, row) in cells.chunks(TILE as usize).enumerate() {
            let mut end = 0;
            for run in row.chunk_by(|a, b| a == b) {
                let start = end;
                end += run.len() as i32;
                if run[0].material != MaterialId::AIR {
                    tile.put(y, bits_below(end) & !bits_below(start), run[0]);
                }
            }
        }
        tile
    }

    /// Writes `cell` into some `cells` of a row, which must hold air.
    fn put(&mut self, y: usize, cells: u32, cell: Cell) {
        let (row, payload) = (&mut self.rows[y], pack(&cell));
        for part in [&MATERIAL].into_iter().chain(SIDECARS) {
            if let Place::Planes(planes) = part.place {
                ones((part.get)(&cell)).for_each(|bit| row[planes[bit as usize]] |= cells);
            }
        }
        row[CARRIES] |= if payload[SIDECAR] == 0 { 0 } else { cells };
        for (all, word) in self.payloads.0.iter_mut().zip(payload) {
            if word != 0 {
                all.resize(TILE_CELLS, 0);
                ones(cells).for_each(|bit| all[y * TILE as usize + bit as usize] = word);
            }
        }
    }

    #[inline(always)]
    pub fn ids(&self, y: usize) -> [u32; 8] {
        let mut ids = [0; 8];
        for (id, plane) in ids.iter_mut().zip(ID_PLANES) {
            *id = self.rows[y][plane];
        }
        ids
    }

    /// Unpacks the cells in row-major order. A body's cell has its mark as a flow source.
    pub fn to_cells(&self) -> Vec<Cell> {
        let mut all = vec![Cell::default(); TILE_CELLS];
        for (y, (cells, row)) in all.chunks_mut(TILE as usize).zip(self.rows.iter()).enumerate() {
            let marked = row[FROM_LEFT] | row[FROM_RIGHT];
            let materials = by_material(self.ids(y), u32::MAX);
            for (material, alike) in materials.filter(|&(id, _)| id != MaterialId::AIR) {
                for bit in ones(alike) {
                    let (cell, at) = (&mut cells[bit as usize], y * TILE as usize + bit as usize);
                    let bit_of = |plane: usize| row[plane] >> bit & 1;
                    *cell =
                        unpack(self.payloads.get(at, bit_of(CARRIES) != 0), Cell::fresh(material));
                    for part in SIDECARS.iter().filter(|_| marked >> bit & 1 != 0) {
                        if let Place::Planes(planes) = part.place {
                            let value =
                                planes.iter().rfold(0, |sum, &plane| sum << 1 | bit_of(plane));
                            (part.set)(cell, value);
                        }
                    }
                }
            }
        }
        all
    }
}
