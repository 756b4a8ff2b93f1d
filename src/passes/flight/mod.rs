//! The passes of flight. docs/architecture.md says how they fit together.

mod balance;
mod cells;
mod claim;
mod claims;
mod currents;
pub mod explode;
mod faces;
mod fly;
mod list;
mod nodes;
mod project;
mod recall;
mod relax;
mod room;
mod rouse;
mod scatter;
mod seat;
mod stencil;
mod survey;
pub mod table;
mod unplug;
mod unsettle;
mod walls;

use super::Crew;
use crate::Bitmap;
use crate::bitmap::BitGrid;
use crate::bitmap::flyers::{Flight, Flyer};
use nodes::Nodes;
use room::Rooms;
use std::ops::Range;

/// What the CPU's passes of flight keep. All of it is zero between ticks, and pages that no flyer comes
/// near are never written.
#[derive(Default)]
pub struct Air {
    crew: Crew,
    /// The tiles that hold a flyer or a source of unrest.
    busy: BitGrid,
    /// For each row of tiles, the runs of those within one of a busy one.
    aloft: Vec<Vec<Range<u32>>>,
    rooms: Rooms,
    nodes: Nodes,
    /// For each cell, the strongest claim on it.
    claims: Vec<u32>,
}

impl Air {
    /// Starts a tick, and makes the arrays if it is the first with flight.
    pub fn prepare(&mut self, bitmap: &Bitmap, plain: bool) {
        let layout = bitmap.layout();
        if self.claims.is_empty() {
            self.busy = BitGrid::new(layout.tiles_across, layout.tiles_down);
            (self.rooms, self.nodes) = (Rooms::new(layout), Nodes::new(layout));
            self.claims = vec![0; layout.width as usize * layout.height as usize];
        }
        self.crew = if plain { Crew::default() } else { Crew::for_flyers(bitmap.flight.count()) };
    }
}

/// The bands that hold any flyers, each with its number and its item of `others`.
fn bands<T>(
    flight: &mut Flight,
    others: impl Iterator<Item = T>,
) -> impl Iterator<Item = (usize, &mut Vec<Flyer>, T)> {
    let all = flight.bands.iter_mut().zip(others).enumerate();
    all.map(|(row, (band, other))| (row, band, other)).filter(|(_, band, _)| !band.is_empty())
}
