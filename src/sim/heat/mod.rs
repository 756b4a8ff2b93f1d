//! Heat: conduction, recovery, radiation, phase changes and ignition.
//!
//! It comes first in a tick, and each cell's new heat follows from the cells as the last tick left them, with no
//! chance in it. So only the tiles beside one that was stirred can change, and heat can flow steadily through tiles
//! that sleep.

pub mod change;
pub mod conduct;
pub mod gpu;
pub mod passes;
pub mod radiate;
pub mod rows;
pub mod scan;

use rows::Tiles;

/// What the CPU's passes keep from one tick to the next. It allocates nothing until they run.
#[derive(Default)]
pub struct HeatSolver {
    tiles: Tiles,
}
