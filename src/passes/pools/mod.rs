//! Pools: connected bodies of a mass-tracked fluid that is lying still, each seeking one level.
//!
//! Every other tick, the lakes (tiles joined by pools) that have an awake tile are searched afresh
//! for pools, and the end of each column gives or takes up to one cell's worth. Gases do the same
//! upside down, on the ticks between.

mod bid;
mod cells;
mod find_floods;
mod forest;
mod join;
mod join_floods;
mod label;
mod lakes;
mod level;
mod lids;
mod lift;
mod list;
mod measure;
mod record;
mod records;
mod rows;
mod share;
mod stairs;
mod tops;
mod trade;

use crate::layout::{Layout, TILE};
use crate::{Cell, CellPos};
use forest::Forest;
use records::Record;
use rows::Row;
use std::collections::HashSet;

pub struct Pools {
    layout: Layout,
    /// Whether this round is for what rises.
    rising: bool,
    forest: Forest,
    /// By tile, then row.
    rows: Vec<Row>,
    records: Vec<Record>,
    /// The top left cells of this round's tiles.
    listed: Vec<(i32, i32)>,
    stairs: Vec<stairs::Stair>,
    /// The lakes in which stairs join pools.
    flooded: HashSet<u32>,
    tops: Vec<tops::Top>,
    /// Tops under a lid, each with the cell that is to go behind it.
    lifts: Vec<(CellPos, Cell)>,
}

impl Pools {
    /// Allocates nothing until a pass runs.
    pub fn new(layout: Layout) -> Self {
        let (forest, rows, records, listed, stairs, flooded, tops, lifts) = Default::default();
        Self { layout, rising: false, forest, rows, records, listed, stairs, flooded, tops, lifts }
    }

    fn tile_node(&self, tile: u32) -> u32 {
        self.layout.width * self.layout.height + u32::from(self.rising) * self.layout.tiles() + tile
    }

    fn tile_at(&self, x: i32, y: i32) -> u32 {
        y as u32 / TILE * self.layout.tiles_across + x as u32 / TILE
    }

    fn cell_index(&self, x: i32, y: i32) -> u32 {
        y as u32 * self.layout.width + x as u32
    }

    /// The node of a run that starts here. For gases the world is upside down.
    fn node(&self, x: i32, y: i32) -> u32 {
        self.cell_index(x, if self.rising { self.layout.height as i32 - 1 - y } else { y })
    }

    fn find_lake(&mut self, x: i32, y: i32) -> u32 {
        self.forest.find(self.tile_node(self.tile_at(x, y)))
    }

    fn join_runs(&mut self, members: [(i32, i32); 2]) {
        let [a, b] = members.map(|(x, y)| self.run_of(x, y));
        self.forest.join(a, b);
    }

    fn join_tiles(&mut self, cells: [(i32, i32); 2]) {
        let [a, b] = cells.map(|(x, y)| self.tile_node(self.tile_at(x, y)));
        if a != b {
            self.forest.join(a, b);
        }
    }

    fn ahead(&self, y: i32) -> i32 {
        2 * y - self.behind(y)
    }

    fn behind(&self, y: i32) -> i32 {
        if self.rising { y + 1 } else { y - 1 }
    }
}
