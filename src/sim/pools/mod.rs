//! Pools: connected bodies of a mass-tracked fluid that is lying still, each seeking one level.
//!
//! Every other tick, the lakes that have an awake tile are searched afresh for pools, and the top of each column
//! gives or takes up to one cell's worth. Gases do the same upside down, on the ticks between. So *ahead* is the
//! way that a fluid falls or rises, and *behind* is the other way.
//!
//! - A *run* is a stretch of a pool's cells, side by side in one row of a tile.
//! - A *lake* is a set of tiles that pools join. The passes visit all of a lake or none of it.
//! - A *top* is the end of a pool's column: a cell with another material behind it.
//! - The *surface* is the tops that could hold more.
//! - The *bed* is the pool's cells that lie on another material.
//! - A *stair* is a corner at which a thin sheet on a slope touches itself.
//! - A *flood* is a pool with a stair far below its highest surface. Only in its lake do stairs join pools.
//! - A row of a tile is *plain* if it lies wholly inside a pool.
//! - A tile is *deep* if it sleeps and all its rows are plain, so that one node can stand for it. `list.rs` has the
//!   exact conditions.
//! - A *round* is one turn of all the pool passes.
//! - A *record* holds one pool's sums in a round.

pub mod bid;
pub mod carried;
pub mod carry;
pub mod cells;
pub mod constants;
pub mod file_deep;
pub mod find_floods;
pub mod forest;
pub mod gpu;
pub mod join;
pub mod join_deep;
pub mod join_floods;
pub mod label;
pub mod lakes;
pub mod level;
pub mod lids;
pub mod lift;
pub mod links;
pub mod list;
pub mod measure;
pub mod passes;
pub mod record;
pub mod records;
pub mod rows;
pub mod share;
pub mod slide;
pub mod stairs;
pub mod tops;
pub mod trade;

use crate::layout::{Layout, TILE};
use crate::storage::slab::Slab;
use crate::{Cell, CellPos};
use forest::Forest;
use records::Record;
use rows::{Row, Tile};
use std::collections::HashSet;

#[derive(Default)]
pub struct Pools {
    layout: Layout,
    /// Whether this round levels gases, which rise, and not liquids.
    rising: bool,
    /// A union-find with a node for each of this round's runs and deep tiles. Its sets are the pools.
    runs: Forest,
    /// Union-finds of the tiles, one for liquids and one for gases. They last from round to round.
    lakes: [Forest; 2],
    /// The labels of every row, ordered by tile and then by row.
    rows: Slab<Row>,
    tiles: Vec<Tile>,
    records: Vec<Record>,
    /// For each run that is the root of a pool, the index of that pool's record.
    record_numbers: Vec<Option<u32>>,
    /// The top left cells of this round's tiles, with the deep ones apart.
    listed: Vec<(i32, i32)>,
    deep: Vec<(i32, i32)>,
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
        Self { layout, ..Self::default() }
    }

    fn lakes(&mut self) -> &mut Forest {
        &mut self.lakes[usize::from(self.rising)]
    }

    fn tile_at(&self, x: i32, y: i32) -> u32 {
        y as u32 / TILE * self.layout.tiles_across + x as u32 / TILE
    }

    fn cell_index(&self, x: i32, y: i32) -> u32 {
        y as u32 * self.layout.width + x as u32
    }

    /// The key of a run that starts here, if it has a surface. For gases the world is upside down.
    fn key(&self, x: i32, y: i32) -> u32 {
        self.cell_index(x, if self.rising { self.layout.height as i32 - 1 - y } else { y })
    }

    fn find_lake(&mut self, x: i32, y: i32) -> u32 {
        let tile = self.tile_at(x, y);
        self.lakes().find(tile)
    }

    #[inline]
    fn join_tiles(&mut self, [a, b]: [(i32, i32); 2]) {
        let (a, b) = (self.tile_at(a.0, a.1), self.tile_at(b.0, b.1));
        if a != b {
            self.lakes().join(a, b);
        }
    }

    fn ahead(&self, y: i32) -> i32 {
        2 * y - self.behind(y)
    }

    fn behind(&self, y: i32) -> i32 {
        if self.rising { y + 1 } else { y - 1 }
    }
}
