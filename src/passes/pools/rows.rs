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
    pub ends: [u32; 2],
}

impl Pools {
    pub fn row_index(&self, x: i32, y: i32) -> usize {
        (self.tile_at(x, y) * TILE + y as u32 % TILE) as usize
    }

    pub fn row(&self, x: i32, y: i32) -> Row {
        self.rows[self.row_index(x, y)]
    }

    /// The rows of a tile that are in the world.
    pub fn rows_from(&self, top: i32) -> std::ops::Range<i32> {
        top..(top + TILE as i32).min(self.layout.height as i32)
    }

    /// The node of the run that holds a member.
    pub fn run_of(&self, x: i32, y: i32) -> u32 {
        let starts = self.row(x, y).starts << (31 - x as u32 % TILE);
        self.node(x - starts.leading_zeros() as i32, y)
    }

    pub fn is_member(&self, x: i32, y: i32) -> bool {
        self.row(x, y).members >> (x as u32 % TILE) & 1 != 0
    }
}

/// Each start, with the cells from it up to the next.
pub fn runs(starts: u32) -> impl Iterator<Item = (i32, u32)> {
    ones(starts).map(move |bit| {
        let rest = starts & (u32::MAX << bit << 1);
        (bit as i32, (rest & rest.wrapping_neg()).wrapping_sub(1 << bit))
    })
}
