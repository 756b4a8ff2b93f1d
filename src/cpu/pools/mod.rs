//! Pools: connected bodies of a mass-tracked fluid that is lying still, each seeking one level.
//!
//! Every other tick, the lakes (tiles joined by pools) that have an awake tile are searched afresh
//! for pools, and the end of each column gives or takes up to one cell's worth. Gases do the same
//! upside down, on the ticks between.

mod find;
mod flood;
mod forest;
mod level;
mod lids;

use crate::bitmap::BitGrid;
use crate::layout::{Layout, TILE};
use crate::rules::{Pass, Tick};
use crate::{Bitmap, Cell, CellPos};
use forest::Forest;
use level::Record;
use std::collections::HashSet;

/// What a tile's row contributes.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Row {
    /// The cells that belong to a pool.
    members: u32,
    /// The first cell of each run of one material.
    starts: u32,
    /// Members with a member of the same pool behind them.
    links: u32,
    /// Members with another material behind them: the ends of columns.
    tops: u32,
    /// Tops that can rise, and those of them that have a lid to lift.
    free: u32,
    lidded: u32,
    /// Members that lie on another material.
    bed: u32,
    /// The materials of the first and last cell.
    ends: [u32; 2],
}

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
    steps: Vec<flood::Step>,
    /// The lakes in which steps join pools.
    flooded: HashSet<u32>,
    tops: Vec<level::Top>,
    /// Tops under a lid, each with the cell that is to go behind it.
    lifts: Vec<(CellPos, Cell)>,
}

impl Pools {
    /// Allocates nothing until a pass runs.
    pub fn new(layout: Layout) -> Self {
        let (forest, rows, records, listed, steps, flooded, tops, lifts) = Default::default();
        Self { layout, rising: false, forest, rows, records, listed, steps, flooded, tops, lifts }
    }

    pub fn run(&mut self, bitmap: &mut Bitmap, awake: &BitGrid, pass: Pass, tick: Tick) {
        match pass {
            Pass::PoolList => self.list(awake, tick),
            Pass::PoolLabel => self.label(bitmap),
            Pass::PoolJoin => self.join(bitmap),
            Pass::PoolGauge => self.gauge(),
            Pass::PoolFlood => self.flood(),
            Pass::PoolSeat => self.seat(),
            Pass::PoolMeasure => self.measure(bitmap),
            Pass::PoolBid => self.bid(),
            Pass::PoolShare => self.share(bitmap, tick),
            Pass::PoolLevel => self.level(bitmap, tick),
            _ => self.lift(bitmap),
        }
    }

    /// Lists the tiles of every lake that has an awake one.
    fn list(&mut self, awake: &BitGrid, tick: Tick) {
        let Layout { width, height, tiles_across, .. } = self.layout;
        let tiles = self.layout.tiles();
        if self.rows.is_empty() {
            self.rows = bytemuck::zeroed_vec((tiles * TILE) as usize);
            self.forest = Forest::new(width * height + 2 * tiles);
        }
        self.rising = tick.number & 1 != 0;
        let mut called = vec![false; tiles as usize];
        awake.iter().for_each(|(x, y)| called[self.lake_of(y * tiles_across + x)] = true);
        let corner =
            |tile| ((tile % tiles_across * TILE) as i32, (tile / tiles_across * TILE) as i32);
        self.listed = (0..tiles).filter(|&tile| called[self.lake_of(tile)]).map(corner).collect();
    }

    /// The tile that stands for a tile's lake. One that was never labelled is a lake of its own.
    fn lake_of(&self, tile: u32) -> usize {
        match self.forest.parent(self.tile_node(tile)) {
            0 => tile as usize,
            root => (root - self.tile_node(0)) as usize,
        }
    }

    fn tile_node(&self, tile: u32) -> u32 {
        self.layout.width * self.layout.height + u32::from(self.rising) * self.layout.tiles() + tile
    }

    fn tile_at(&self, x: i32, y: i32) -> u32 {
        y as u32 / TILE * self.layout.tiles_across + x as u32 / TILE
    }

    fn row_index(&self, x: i32, y: i32) -> usize {
        (self.tile_at(x, y) * TILE + y as u32 % TILE) as usize
    }

    fn row(&self, x: i32, y: i32) -> Row {
        self.rows[self.row_index(x, y)]
    }

    /// The rows of a tile that are in the world.
    fn rows_from(&self, top: i32) -> std::ops::Range<i32> {
        top..(top + TILE as i32).min(self.layout.height as i32)
    }

    fn cell_index(&self, x: i32, y: i32) -> u32 {
        y as u32 * self.layout.width + x as u32
    }

    /// The node of a run that starts here. For gases the world is upside down.
    fn node(&self, x: i32, y: i32) -> u32 {
        self.cell_index(x, if self.rising { self.layout.height as i32 - 1 - y } else { y })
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

    /// The node of the run that holds a member.
    fn run_of(&self, x: i32, y: i32) -> u32 {
        let starts = self.row(x, y).starts << (31 - x as u32 % TILE);
        self.node(x - starts.leading_zeros() as i32, y)
    }

    fn is_member(&self, x: i32, y: i32) -> bool {
        self.row(x, y).members >> (x as u32 % TILE) & 1 != 0
    }

    fn ahead(&self, y: i32) -> i32 {
        2 * y - self.behind(y)
    }

    fn behind(&self, y: i32) -> i32 {
        if self.rising { y + 1 } else { y - 1 }
    }
}
