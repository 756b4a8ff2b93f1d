//! Which cells of the world bodies have been stamped into, and what each shows.

use super::constants::Owner;
use crate::layout::{Layout, TILE, ones};
use crate::storage::shift::Shift;
use crate::storage::slab::Slab;

/// The owner of each stamped cell. The arrays are empty until there is a body.
#[derive(Default)]
pub struct Owners {
    width: usize,
    /// A mask of the stamped cells in each block row.
    stamped: Slab<u32>,
    /// An `Owner` for each cell, which is meaningless unless the cell is stamped.
    words: Slab<u32>,
}

/// One row of tiles.
pub struct OwnerBand<'a> {
    width: usize,
    stamped: &'a mut [u32],
    words: &'a mut [u32],
}

#[inline(always)]
fn row_index(width: usize, x: i32, y: i32) -> usize {
    y as usize * width.div_ceil(TILE as usize) + x as usize / TILE as usize
}

impl Clone for Owners {
    fn clone(&self) -> Self {
        // Pages that are never written are never allocated.
        let mut words = vec![0; self.words.len()];
        for ([x, y], owner) in self.iter() {
            words[y as usize * self.width + x as usize] = owner.0;
        }
        Self { width: self.width, stamped: self.stamped.clone(), words: words.into() }
    }
}

impl Owners {
    pub fn provide(&mut self, layout: Layout) {
        if self.words.is_empty() {
            self.width = layout.width as usize;
            self.words = Slab::zeroed(self.width * layout.height as usize);
            self.stamped = Slab::zeroed(layout.block_rows() as usize);
        }
    }

    /// The stamped cells of each block row and each cell's owner, if there has been a body.
    pub fn parts(&self) -> Option<(&[u32], &[u32])> {
        (!self.words.is_empty()).then_some((&self.stamped, &self.words))
    }

    /// Takes in the GPU's buffer, which holds the owners and then the masks of stamped cells.
    pub fn read(&mut self, layout: Layout, words: &[u32]) {
        self.provide(layout);
        self.stamped.copy_from_slice(&words[self.words.len()..]);
        for [x, y] in Vec::from_iter(self.iter().map(|(at, _)| at)) {
            let at = y as usize * self.width + x as usize;
            self.words[at] = words[at];
        }
    }

    /// The stamped cells of the unshifted block row that holds a cell, or 0 outside the world.
    #[inline(always)]
    pub fn stamped(&self, x: i32, y: i32) -> u32 {
        if x as u32 as usize >= self.width || y < 0 {
            return 0;
        }
        self.stamped.get(row_index(self.width, x, y)).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn at(&self, [x, y]: [i32; 2]) -> Option<Owner> {
        let stamped = self.stamped(x, y) >> (x & 31) & 1 != 0;
        stamped.then(|| Owner(self.words[y as usize * self.width + x as usize]))
    }

    /// Yields each stamped cell with its owner, in row-major order.
    pub fn iter(&self) -> impl Iterator<Item = ([i32; 2], Owner)> + '_ {
        let pitch = self.width.div_ceil(TILE as usize);
        self.stamped.iter().enumerate().flat_map(move |(index, &cells)| {
            ones(cells).map(move |bit| {
                let (x, y) = (index % pitch * TILE as usize + bit as usize, index / pitch);
                ([x as i32, y as i32], Owner(self.words[y * self.width + x]))
            })
        })
    }

    pub fn add(&mut self, x: i32, y: i32, owner: Owner) {
        self.stamped[row_index(self.width, x, y)] |= 1 << (x & 31);
        self.words[y as usize * self.width + x as usize] = owner.0;
    }

    /// Forgets some `cells` of a block row.
    pub fn release(&mut self, x: i32, y: i32, cells: u32) {
        self.stamped[row_index(self.width, x, y)] &= !cells;
    }

    /// Follows a window's move.
    pub fn slide(&mut self, shift: Shift) {
        if self.words.is_empty() {
            return;
        }
        for [x, top] in shift.leaving().map(|tile| tile.map(|along| (along * TILE) as i32)) {
            (top..top + TILE as i32).for_each(|y| self.release(x, y, u32::MAX));
        }
        self.stamped.slide(shift.offset(self.width / TILE as usize, TILE));
        self.words.slide(shift.offset(self.width, 1));
    }

    /// Splits the owners into rows of tiles, from the top, so that each can go to a thread.
    pub fn bands(&mut self) -> impl Iterator<Item = OwnerBand<'_>> {
        let (width, rows) = (self.width, TILE as usize);
        let stamped = self.stamped.chunks_mut(rows * width.div_ceil(rows));
        (stamped.zip(self.words.chunks_mut(rows * width))).map(move |(stamped, words)| OwnerBand {
            width,
            stamped,
            words,
        })
    }
}

impl OwnerBand<'_> {
    /// A block row's stamped cells, and the owners from its first cell on.
    #[inline(always)]
    pub fn row(&mut self, x: i32, y: i32) -> (&mut u32, &mut [u32]) {
        let y = y % TILE as i32;
        let first = y as usize * self.width + x as usize;
        (&mut self.stamped[row_index(self.width, x, y)], &mut self.words[first..])
    }
}
