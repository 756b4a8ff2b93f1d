//! Reads what has left a window.

use super::parked::{ParkedBody, ParkedFlyer};
use super::tile::{ROW_WORDS, TILE_CELLS, Tile};
use super::{Departure, Move};
use crate::engine::gpu::submission::{Readback, StagingRange, Submission};
use crate::layout::payload::{SIDECAR, WordSet};
use crate::layout::{CARRIES, TILE};
use crate::sim::bodies::atlas::Cells;
use crate::sim::bodies::table::Slot;
use crate::sim::flight::flyers::Flyer;
use crate::{CellPos, Materials, Result};
use std::sync::Arc;

const PLANE_WORDS: usize = TILE as usize * ROW_WORDS;

/// A tile in the packet is its rows, and then an array for each of the `words` that the world stores.
pub fn tile_words(words: WordSet) -> usize {
    PLANE_WORDS + TILE_CELLS * words.count() as usize
}

fn read_tile(corner: CellPos, words: WordSet, all: &[u32]) -> Tile {
    let mut tile = Tile::of_air(corner);
    tile.rows.as_flattened_mut().copy_from_slice(&all[..PLANE_WORDS]);
    let carries = tile.rows.iter().any(|row| row[CARRIES] != 0);
    let arrays = words.split(&all[PLANE_WORDS..], TILE_CELLS);
    for word in words.iter().filter(|&word| carries || word != SIDECAR) {
        tile.payloads[word] = arrays[word].into();
    }
    tile
}

/// Where the parts of a departure are, in the submission that fetches them.
pub struct Fetched {
    pub(crate) change: Arc<Move>,
    pub(crate) words: WordSet,
    /// Batches of tiles, each with its tiles' corners in the plane.
    pub(crate) tiles: Vec<(StagingRange, Vec<CellPos>)>,
    /// The flyers' records, in batches. The first record holds two counts. A world without flight has none.
    pub(crate) flyers: Vec<StagingRange>,
    pub(crate) bodies: Option<Readback<Vec<(Slot, Cells)>>>,
    pub(crate) refused: Vec<ParkedBody>,
}

impl Fetched {
    pub fn read(self, submission: &Submission, materials: Materials) -> Result<Departure> {
        let Self { change, words: stored, refused, .. } = self;
        let mut tiles = Vec::new();
        for (range, corners) in &self.tiles {
            submission.read(range, |words| {
                let each = corners.iter().zip(words.chunks(tile_words(stored)));
                tiles.extend(each.map(|(&corner, words)| read_tile(corner, stored, words)));
            })?;
        }

        let counts =
            self.flyers.first().map(|first| submission.read(first, |words| [words[0], words[1]]));
        let ([left, admitted], mut records) = (counts.transpose()?.unwrap_or_default(), Vec::new());
        for range in &self.flyers {
            let wanted = 1 + left as usize - records.len();
            submission.read(range, |words| {
                records
                    .extend(bytemuck::cast_slice::<_, Flyer>(words).iter().take(wanted).copied());
            })?;
        }
        let park = |flyer: Flyer| ParkedFlyer::new(change.from, flyer);
        let mut flyers = Vec::from_iter(records.into_iter().skip(1).map(park));
        flyers.sort_unstable_by_key(|parked| parked.flyer.name);
        flyers.extend(change.flyers_after(admitted as usize));

        let left = self.bodies.map(|cells| cells(submission)).transpose()?.unwrap_or_default();
        let bodies = left.into_iter().map(|(slot, cells)| ParkedBody::new(&slot, cells)).collect();
        Ok(Departure { materials, tiles, flyers, bodies, refused })
    }
}
