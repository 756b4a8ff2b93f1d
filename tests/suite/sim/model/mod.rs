//! The rules stated one cell at a time: what the engine's bit planes mean.
//!
//! Read `grid` for what a cell is, and then follow [`Model::step`]. `check` holds the engine to this
//! model exactly. The model never sleeps, so that also shows that sleeping is exact.
//!
//! Blocks appear here because they show in the results: no move crosses a block's edge, so the
//! edges shift from pass to pass. Mass-tracked fluids, their pools and viscosity are left out.

mod chance;
mod check;
mod fall;
mod fire;
mod grid;
mod lookouts;
mod material;
mod react;
mod row;
mod sideways;

pub use check::register;

use chance::Chance;
use grid::Grid;
use lookouts::Lookouts;

struct Model {
    grid: Grid,
    lookouts: Lookouts,
    seed: u64,
    tick: u32,
}

impl Model {
    fn new(grid: Grid, seed: u64) -> Self {
        Self { lookouts: Lookouts::new(&grid), grid, seed, tick: 0 }
    }

    fn step(&mut self) {
        let Self { grid, lookouts, .. } = self;
        let chance = Chance::new(self.seed, self.tick);
        react::react(grid, chance);
        fire::spread(grid);
        fire::age(grid, chance);
        fall::fall_and_rise(grid);
        sideways::slide_and_flow(grid, lookouts, self.tick);
        lookouts.relay(grid);
        fire::settle(grid);
        grid.end_tick();
        self.tick += 1;
    }
}
