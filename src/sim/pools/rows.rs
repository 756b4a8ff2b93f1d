//! What each row of a listed tile contributes to the pools.

use super::Pools;
use crate::layout::{TILE, ones};

#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct Row {
    /// The cells that belong to a pool.
    pub members: u32,
    /// The first cell of each run of one material.
    pub starts: u32,
    /// Members with a member of the same pool behind them.
    pub links: u32,
    /// Members with another material behind them: the ends of columns.
    pub tops: u32,
    /// Tops that can rise, and those of them that have a lid to lift.
    pub free: u32,
    pub lidded: u32,
    /// Members that lie on another material.
    pub bed: u32,
    /// The materials of the first and last cell.
    pub ends: [u8; 2],
    /// The union-find node of the row's first run. Its other runs have the following numbers.
    pub first_run: u32,
}

impl Row {
    /// Whether the row is one run, with more of its pool behind it and more of its material ahead.
    pub fn is_plain(&self) -> bool {
        self.links == u32::MAX && self.starts == 1 && self.bed == 0
    }
}

#[derive(Clone, Copy, Default)]
pub struct Tile {
    /// A bit for each row that has tops. Like the next two fields, it dates from the tile's last labelling. `plain`
    /// is the tile's material if every row is plain, and `rising` is that round's direction if the tile had
    /// members.
    pub top_rows: u32,
    pub plain: Option<u8>,
    pub rising: Option<bool>,
    /// Whether this tile and those above and below it all sleep in this round.
    pub still: bool,
    /// For a deep tile, the one union-find node that stands for all its cells.
    pub deep: Option<u32>,
}

impl Pools {
    pub fn tile(&self, x: i32, y: i32) -> Tile {
        self.tiles[self.tile_at(x, y) as usize]
    }

    pub fn rows_with_tops(&self, x: i32, top: i32) -> impl Iterator<Item = i32> + use<> {
        ones(self.tile(x, top).top_rows).map(move |row| top + row as i32)
    }

    pub fn row_index(&self, x: i32, y: i32) -> usize {
        (self.tile_at(x, y) * TILE + y as u32 % TILE) as usize
    }

    #[inline]
    pub fn row(&self, x: i32, y: i32) -> &Row {
        &self.rows[self.row_index(x, y)]
    }

    /// The rows of a tile that are in the world.
    pub fn rows_from(&self, top: i32) -> std::ops::Range<i32> {
        top..(top + TILE as i32).min(self.layout.height as i32)
    }

    /// The node of the run that holds a member.
    #[inline]
    pub fn run_of(&self, x: i32, y: i32) -> u32 {
        let row = &self.rows[self.row_index(x, y)];
        match row.starts {
            1 => row.first_run,
            starts => row.first_run + (starts << (31 - x as u32 % TILE)).count_ones() - 1,
        }
    }

    pub fn is_member(&self, x: i32, y: i32) -> bool {
        self.row(x, y).members >> (x as u32 % TILE) & 1 != 0
    }
}

/// Yields the first column of each run, with a mask of the cells from there up to the next run.
pub fn runs(starts: u32) -> impl Iterator<Item = (i32, u32)> {
    ones(starts).map(move |bit| {
        let rest = starts & (u32::MAX << bit << 1);
        (bit as i32, (rest & rest.wrapping_neg()).wrapping_sub(1 << bit))
    })
}
