//! Cells in flight: their records, the passes that move them, their share of the GPU and of a save.
//! docs/architecture.md says how the passes fit together.
//!
//! A *flyer* is a cell in flight, and these words describe its state:
//!
//! - A *shown* flyer stands in the grid between ticks. Its record then holds the air, gas or fire that it covers.
//! - A *spent* flyer has stopped flying, and only seeks a place to land.
//! - A *held* flyer is a spent one that found no place in time. It sleeps until its own place is air.

pub mod balance;
pub mod cells;
pub mod claims;
pub mod constants;
pub mod faces;
pub mod fly;
pub mod flyers;
pub mod gpu;
pub mod kick;
pub mod launch;
pub mod list;
pub mod nodes;
pub mod passes;
pub mod probe;
pub mod project;
pub mod recall;
pub mod relax;
pub mod room;
pub mod rouse;
#[cfg(feature = "save")]
pub mod save;
pub mod scatter;
pub mod seat;
pub mod stencil;
pub mod strokes;
pub mod summary;
pub mod survey;
pub mod throw;
pub mod unplug;
pub mod unsettle;
pub mod wander;

pub use flyers::Flight;

use crate::engine::thread_pool::ThreadPool;
use crate::layout::{Layout, TILE};
use crate::rules::word::NARROW_LANES;
use crate::storage::bits::BitGrid;
use flyers::Flyer;
use nodes::Nodes;
use room::Rooms;
use std::ops::Range;
use std::sync::Mutex;
use throw::TileThrows;

/// The working memory of the CPU's flight passes. Its arrays are zero between ticks, and pages that no flyer comes
/// near are never written.
#[derive(Default)]
pub struct FlightSolver {
    pub threads: ThreadPool,
    /// The tiles that hold a flyer or a source of unrest.
    busy: BitGrid,
    /// For each row of tiles, the ranges of columns that are within one tile of a busy one.
    pub aloft: Vec<Vec<Range<u32>>>,
    pub rooms: Rooms,
    pub nodes: Nodes,
    /// The cells of each column of tiles that are between the side walls.
    insides: Vec<u32>,
    /// Spare arrays of zeros, each with room for the strongest claim on each cell of a band.
    claims: Mutex<Vec<Vec<u32>>>,
    /// The throws that the last aiming pass has left for `launch`.
    pub struck: Vec<TileThrows>,
    /// The explosions that the game has yet to hear of. `sim/blasts/report.rs` describes them.
    pub explosions: Vec<[u32; 3]>,
}

impl FlightSolver {
    /// Makes the arrays, if this is the first tick with flight.
    pub fn prepare(&mut self, layout: Layout) {
        if self.insides.is_empty() {
            self.busy = BitGrid::new(layout.tiles_across, layout.tiles_down);
            (self.rooms, self.nodes) = (Rooms::new(layout), Nodes::new(layout));
            let columns = 0..layout.tiles_across + NARROW_LANES as u32;
            self.insides = columns.map(|column| layout.inside((column * TILE) as i32, 0)).collect();
        }
    }
}

/// Yields each band (a row of tiles) that holds flyers, with its row number and its item of `others`.
fn bands<T>(
    flight: &mut Flight,
    others: impl Iterator<Item = T>,
) -> impl Iterator<Item = (usize, &mut Vec<Flyer>, T)> {
    let all = flight.bands.iter_mut().zip(others).enumerate();
    all.map(|(row, (band, other))| (row, band, other)).filter(|(_, band, _)| !band.is_empty())
}
