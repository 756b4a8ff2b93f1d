//! Static pieces that have lost their anchor, to fall as rigid bodies.
//!
//! ```
//! use grainfall::islands::Search;
//! use grainfall::{Bitmap, Edit, Grid, MaterialId, Materials, Rect, Shape};
//!
//! let mut level = Bitmap::new(Grid::new(100, 100)?, Materials::default());
//! level.apply(&Edit::paint(Rect::new(0, 20, 60, 4), MaterialId::STONE))?;
//!
//! let cut = Shape::circle((20, 22), 5);
//! level.apply(&Edit::carve(cut.clone(), 100))?;
//! let slab = &Search::new().find(&level, cut)?[0];
//! level.apply(&slab.lift())?;
//! // … it falls as a body, and comes to rest …
//! level.apply(&slab.place([30.0, 90.0], 0.1)?)?;
//! # Ok::<(), grainfall::Error>(())
//! ```

#[cfg(feature = "rapier")]
mod cut_loose;
mod island;

pub use island::Island;

use crate::base::limits::{MAX_BODY_SIDE, MAX_SIDE, MAX_STAMP_CELLS};
use crate::sim::paint::mask::{Mask, Piece};
use crate::storage::scan::Scan;
use crate::{Bitmap, MaterialSet, Mirror, Rect, Result, Shape};

/// How to look for islands: what anchors a piece, and how far from a cut to look.
///
/// A piece is a set of static cells joined by sides or corners. Only static cells hold it: it falls
/// even if it lies in water or on sand.
#[derive(Clone, Debug)]
#[must_use]
pub struct Search {
    anchors: MaterialSet,
    edge_anchors: bool,
    reach: u32,
}

impl Default for Search {
    fn default() -> Self {
        Self::new()
    }
}

impl Search {
    /// Anchored by the world's four edges alone, with a reach of 512 cells, which is the side of the largest body.
    pub fn new() -> Self {
        Self { anchors: MaterialSet::NONE, edge_anchors: true, reach: MAX_BODY_SIDE }
    }

    /// A piece that holds one of these static materials is anchored.
    pub fn with_anchors(self, materials: impl Into<MaterialSet>) -> Self {
        Self { anchors: materials.into(), ..self }
    }

    /// Whether a piece that touches the world's edge is anchored. At a window's edge it always is, since
    /// it may go on beyond.
    pub fn with_edge_anchors(self, edge_anchors: bool) -> Self {
        Self { edge_anchors, ..self }
    }

    /// Looks this many cells beyond the box around a cut. A piece that goes farther counts as
    /// anchored, as does one too large for a [`Stamp`](crate::Stamp).
    pub fn with_reach(self, cells: u32) -> Self {
        Self { reach: cells.min(MAX_SIDE), ..self }
    }

    /// The pieces without an anchor that lie in or touch a cut that has been made. The cut may also
    /// be a dirty chunk's rectangle, to catch what fire has cut loose. Nothing is changed.
    ///
    /// # Errors
    /// If the shape is past the [`limits`](crate::limits).
    pub fn find<'a>(
        &self,
        cells: impl Into<Mirror<'a>>,
        cut: impl Into<Shape>,
    ) -> Result<Vec<Island>> {
        let (bitmap, cut, mut spans) = (cells.into().bitmap, cut.into(), Vec::new());
        cut.check()?;
        let world = bitmap.grid().bounds();
        cut.spans(world, |y, run| spans.push(Rect::new(run.start, y, run.len() as u32, 1)));
        let pieces = self.pieces(bitmap, cut.bounds().intersection(world), &spans, &[]);
        pieces.iter().map(|piece| Island::cut_from(bitmap, piece)).collect()
    }

    /// The loose pieces that touch a cut's `spans`, if the runs of `extra` cells were static too.
    fn pieces(&self, bitmap: &Bitmap, cut_box: Rect, spans: &[Rect], extra: &[Rect]) -> Vec<Piece> {
        if cut_box.is_empty() {
            return Vec::new();
        }
        // One cell more shows whether a piece carries on beyond the reach.
        let world = bitmap.grid().bounds();
        let within_reach = cut_box.grown_within(self.reach, world);
        let window = within_reach.grown_within(1, world);
        let (left, top) = (window.x & !31, window.y);
        let inward = |run: Rect| Rect { x: run.x - left, y: run.y - top, ..run };
        let outward = |run: Rect| Rect { x: run.x + left, y: run.y + top, ..run };
        let mut unvisited = Mask::new((window.columns().end - left) as u32, window.height);
        for (x, y, cells) in Scan::of_terrain(&bitmap.storage, MaterialSet::ALL).rows(window) {
            unvisited.write(x - left, y - top, cells, cells);
        }
        extra.iter().for_each(|run| unvisited.fill(inward(run.intersection(window)), true));

        let anchors = Scan::of_terrain(&bitmap.storage, self.anchors);
        let free_area = match self.edge_anchors || bitmap.grid().is_window() {
            true => within_reach.intersection(world.shrunk(1)),
            false => within_reach,
        };
        let is_loose = |&Piece { ref runs, bounds }: &Piece| {
            bounds.intersection(free_area) == bounds
                && u64::from(bounds.width) * u64::from(bounds.height) <= MAX_STAMP_CELLS
                && runs.iter().all(|&run| anchors.rows(run).next().is_none())
        };

        let mut loose = Vec::new();
        for &span in spans {
            while let Some(first) = unvisited.take_run_touching(inward(span)) {
                let Piece { runs, bounds } = unvisited.take_piece(first);
                let piece = Piece {
                    runs: runs.into_iter().map(outward).collect(),
                    bounds: outward(bounds),
                };
                loose.extend(Some(piece).filter(is_loose));
            }
        }
        loose
    }
}
