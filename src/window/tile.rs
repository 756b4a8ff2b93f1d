//! One tile out of its world, in a form that either backend takes in or gives up by plain copies.

use crate::bitmap::planes::by_material;
use crate::layout::{CARRIES, Color, FROM_LEFT, FROM_RIGHT, ID_PLANES, Sidecar, TILE};
use crate::layout::{bits_below, color_of, color_word, ones};
use crate::parts::{MATERIAL, Place, SIDECARS};
use crate::{Cell, CellPos, MaterialId};

/// A word for each plane that any world has.
pub const ROW_WORDS: usize = 12;
pub const TILE_CELLS: usize = (TILE * TILE) as usize;

#[derive(Clone, PartialEq)]
pub struct Tile {
    /// Its top left cell, in the plane.
    pub corner: CellPos,
    pub rows: Box<[[u32; ROW_WORDS]; TILE as usize]>,
    /// One for each cell, which means nothing unless that carries one. Empty if none does.
    pub sidecars: Vec<Sidecar>,
    /// Likewise, and meaningless in air.
    pub colors: Vec<Color>,
}

impl Tile {
    pub fn of_air(corner: CellPos) -> Self {
        Self { corner, rows: Box::default(), sidecars: Vec::new(), colors: Vec::new() }
    }

    /// From its cells in row-major order.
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

    /// Into some `cells` of a row, which are air so far.
    fn put(&mut self, y: usize, cells: u32, cell: Cell) {
        let (row, mut sidecar) = (&mut self.rows[y], 0);
        for part in [&MATERIAL].into_iter().chain(SIDECARS) {
            let value = (part.get)(&cell);
            match part.place {
                Place::Planes(planes) => {
                    ones(value).for_each(|bit| row[planes[bit as usize]] |= cells)
                }
                Place::Sidecar(field) => sidecar = field.with(sidecar, value),
            }
        }
        row[CARRIES] |= if sidecar == 0 { 0 } else { cells };
        for (all, word) in
            [(&mut self.sidecars, sidecar), (&mut self.colors, color_word(cell.color))]
        {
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

    /// In row-major order. A body's cell has its mark as a flow source.
    pub fn to_cells(&self) -> Vec<Cell> {
        let mut all = vec![Cell::default(); TILE_CELLS];
        for (y, (cells, row)) in all.chunks_mut(TILE as usize).zip(self.rows.iter()).enumerate() {
            let marked = row[FROM_LEFT] | row[FROM_RIGHT] | row[CARRIES];
            let materials = by_material(self.ids(y), u32::MAX);
            for (material, alike) in materials.filter(|&(id, _)| id != MaterialId::AIR) {
                for bit in ones(alike) {
                    let (cell, at) = (&mut cells[bit as usize], y * TILE as usize + bit as usize);
                    *cell = Cell::fresh(material);
                    cell.color = self.colors.get(at).and_then(|&color| color_of(color));
                    if marked >> bit & 1 != 0 {
                        self.read_sidecars(cell, |plane| row[plane] >> bit & 1, at);
                    }
                }
            }
        }
        all
    }

    fn read_sidecars(&self, cell: &mut Cell, bit_of: impl Fn(usize) -> u32, at: usize) {
        let sidecar = if bit_of(CARRIES) == 0 { 0 } else { self.sidecars[at] };
        for part in SIDECARS {
            let value = match part.place {
                Place::Planes(planes) => {
                    planes.iter().rfold(0, |sum, &plane| sum << 1 | bit_of(plane))
                }
                Place::Sidecar(field) => field.of(sidecar),
            };
            (part.set)(cell, value);
        }
    }
}
