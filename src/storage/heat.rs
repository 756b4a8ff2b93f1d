//! The heat that cells hold.

use super::Storage;
use super::planes::Planes;
use crate::base::heat::Heat;
use crate::layout::TILE;
use crate::layout::payload::HEAT;

/// The heat of a block row's cells.
pub type HeatRow = [u32; TILE as usize];

/// The cells of a row whose heat is not zero.
#[inline(always)]
pub fn nonzero(row: &HeatRow) -> u32 {
    (0..TILE)
        .fold(0, |cells, bit| cells | u32::from(row[bit as usize] != 0).wrapping_neg() & 1 << bit)
}

/// The block row that starts at `first` in an array of heat, of which so many `cells` are in the world.
#[inline(always)]
pub fn row_in(array: &[u32], first: usize, cells: i32) -> HeatRow {
    let mut row = HeatRow::default();
    match array.get(first..).unwrap_or_default() {
        rest if cells >= TILE as i32 && rest.len() >= row.len() => {
            row.copy_from_slice(&rest[..TILE as usize])
        }
        rest => {
            row.iter_mut().zip(rest).take(cells.max(0) as usize).for_each(|(to, from)| *to = *from)
        }
    }
    row
}

impl Planes {
    #[inline(always)]
    pub fn has_heat(&self) -> bool {
        !self.payloads[HEAT].is_empty()
    }

    #[cfg(feature = "save")]
    pub fn provide_heat(&mut self) {
        self.provide(crate::layout::payload::WordSet::default().with(HEAT, true));
    }

    /// The heat of a cell, which must be in the world.
    #[inline(always)]
    pub fn heat(&self, x: i32, y: i32) -> Heat {
        Heat(self.payloads[HEAT].get(self.index.cell(x, y)).copied().unwrap_or(0))
    }

    /// The heat of an unshifted block row. Air has 0, and so has whatever is past the world's side.
    #[inline(always)]
    pub fn heat_row(&self, x: i32, y: i32) -> HeatRow {
        row_in(&self.payloads[HEAT], self.index.cell(x, y), self.index.layout.width as i32 - x)
    }

    /// Sets the heat of such a row, and no flags.
    #[inline(always)]
    pub fn set_heat_row(&mut self, x: i32, y: i32, row: &HeatRow) {
        let (at, cells) = (self.index.cell(x, y), self.index.layout.width as usize - x as usize);
        match self.payloads[HEAT][at..].first_chunk_mut().filter(|_| cells >= row.len()) {
            Some(whole) => *whole = *row,
            None => self.payloads[HEAT][at..][..cells].copy_from_slice(&row[..cells]),
        }
    }

    /// Sets a cell's heat, and no flags. The world must already store heat.
    #[inline(always)]
    pub fn set_heat(&mut self, x: i32, y: i32, heat: Heat) {
        self.payloads[HEAT][self.index.cell(x, y)] = heat.0;
    }
}

impl Storage {
    /// Gives a cell that is not air another heat, and sets the flags.
    pub(crate) fn reheat(&mut self, x: i32, y: i32, heat: Heat) {
        if heat != self.planes.heat(x, y) {
            self.planes.set_heat(x, y, heat);
            self.flags.repaint(x, y, 1);
            self.flags.stir(x, y);
        }
    }
}
