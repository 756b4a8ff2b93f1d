//! What `scan` has found in each tile, so that the other passes can pass over most cells.

use crate::layout::{Layout, TILE};
use crate::storage::bits::BitGrid;

/// A mask of cells for each row of a tile. Outside the world it is clear.
pub type Masks = [u32; TILE as usize];

#[derive(Clone, Default)]
pub struct Tile {
    /// Heat can flow only at the faces of these cells, and only these can recover or change.
    pub uneven: Masks,
    pub radiant: Masks,
    pub clear: Masks,
    pub absorbs: Masks,
}

#[derive(Default)]
pub struct Tiles {
    layout: Layout,
    /// Each is up to date until its tile is stirred.
    tiles: Vec<Option<Box<Tile>>>,
    /// The tiles with any radiant cell.
    pub radiant: BitGrid,
}

impl Tiles {
    pub fn provide(&mut self, layout: Layout) {
        if self.tiles.is_empty() {
            let radiant = BitGrid::new(layout.tiles_across, layout.tiles_down);
            *self = Self { layout, tiles: vec![None; layout.tiles() as usize], radiant };
        }
    }

    /// What was last found in a tile, if it has been scanned.
    #[inline(always)]
    pub fn get(&self, column: i32, row: i32) -> Option<&Tile> {
        let across = self.layout.tiles_across as i32;
        let index = (0..across).contains(&column).then_some((row * across + column) as usize)?;
        self.tiles.get(index)?.as_deref()
    }

    pub fn put(&mut self, [column, row]: [u32; 2], tile: Box<Tile>) {
        match tile.radiant == Masks::default() {
            true => self.radiant.unset(column, row),
            false => self.radiant.set(column, row),
        }
        self.tiles[(row * self.layout.tiles_across + column) as usize] = Some(tile);
    }

    /// One kind of mask, for a tile and a margin around it.
    #[inline(always)]
    pub fn around(&self, [column, row]: [u32; 2], of: impl Fn(&Tile) -> &Masks) -> Around {
        let mut rows = [0; 3 * TILE as usize];
        for (down, rows) in (-1..).zip(rows.as_chunks_mut::<{ TILE as usize }>().0) {
            let masks =
                |across| self.get(column as i32 + across, row as i32 + down).map_or(&[0; _], &of);
            let (left, middle, right) = (masks(-1), masks(0), masks(1));
            for (y, row) in rows.iter_mut().enumerate() {
                *row = u64::from(left[y]) >> MARGIN
                    | u64::from(middle[y]) << MARGIN
                    | u64::from(right[y]) << (TILE + MARGIN);
            }
        }
        Around(rows)
    }
}

const MARGIN: u32 = 16;

/// Masks for a tile's rows and those of the tiles above and below it, with [`MARGIN`] more cells to each side.
pub struct Around([u64; 3 * TILE as usize]);

impl Around {
    /// The 32 cells from (`x`, `y`) on, which counts from the tile's top left.
    #[inline(always)]
    pub fn at(&self, x: i32, y: i32) -> u32 {
        (self.0[(y + TILE as i32) as usize] >> (x + MARGIN as i32)) as u32
    }

    /// For each of the tile's rows, the cells that are in the mask or share a side with one that is.
    #[inline(always)]
    pub fn spread(&self) -> Masks {
        let mut masks = Masks::default();
        for (y, mask) in (0..).zip(&mut masks) {
            *mask = self.at(0, y)
                | self.at(-1, y)
                | self.at(1, y)
                | self.at(0, y - 1)
                | self.at(0, y + 1);
        }
        masks
    }

    /// Whether any cell is in the mask, in the rows within `reach` of row `y`.
    #[inline(always)]
    pub fn any(&self, y: i32, reach: i32) -> bool {
        let rows = (y - reach + TILE as i32) as usize..=(y + reach + TILE as i32) as usize;
        self.0[rows].iter().fold(0, |any, row| any | row) != 0
    }
}
