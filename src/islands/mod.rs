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

mod island;

pub use island::Island;

use crate::colliders::mask::Mask;
use crate::limits::{MAX_SIDE, MAX_STAMP_CELLS};
use crate::{Bitmap, MaterialSet, Rect, Result, Shape};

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
    /// Anchored by the world's four edges alone, with a reach of 128 cells.
    pub fn new() -> Self {
        Self { anchors: MaterialSet::NONE, edge_anchors: true, reach: 128 }
    }

    /// A piece that holds one of these static materials is anchored.
    pub fn with_anchors(self, materials: impl Into<MaterialSet>) -> Self {
        Self { anchors: materials.into(), ..self }
    }

    /// Whether a piece that touches the world's edge is anchored.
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
    pub fn find(&self, bitmap: &Bitmap, cut: impl Into<Shape>) -> Result<Vec<Island>> {
        let (cut, world) = (cut.into(), bitmap.grid().bounds());
        cut.check()?;
        let cut_box = cut.bounds().intersection(world);
        if cut_box.is_empty() {
            return Ok(Vec::new());
        }
        // One cell more shows whether a piece carries on beyond the reach.
        let within_reach = cut_box.grown_within(self.reach, world);
        let window = within_reach.grown_within(1, world);
        let statics = bitmap.materials().statics();
        let mut unvisited = Window::load(bitmap, window, statics);

        let anchors = bitmap.selector(self.anchors & statics);
        let inland = Rect::new(1, 1, world.width.saturating_sub(2), world.height.saturating_sub(2));
        let free_area =
            if self.edge_anchors { within_reach.intersection(inland) } else { within_reach };
        let is_loose = |runs: &[Rect], bounds: Rect| {
            bounds.intersection(free_area) == bounds
                && u64::from(bounds.width) * u64::from(bounds.height) <= MAX_STAMP_CELLS
                && runs.iter().all(|&run| bitmap.selected(&anchors, run).next().is_none())
        };

        let mut loose = Vec::new();
        cut.spans(world, |y, columns| {
            let span = Rect::new(columns.start, y, columns.len() as u32, 1);
            while let Some(first) = unvisited.take_run_touching(span) {
                let runs = unvisited.take_piece(first);
                let bounds = runs.iter().copied().fold(first, Rect::hull);
                if is_loose(&runs, bounds) {
                    loose.push((runs, bounds));
                }
            }
        });
        loose.into_iter().map(|(runs, bounds)| Island::cut_from(bitmap, &runs, bounds)).collect()
    }
}

/// The static cells of a part of the world that no piece has claimed yet.
struct Window {
    mask: Mask,
    /// Where the mask's (0, 0) is in the world.
    corner: [i32; 2],
}

impl Window {
    fn load(bitmap: &Bitmap, rect: Rect, statics: MaterialSet) -> Self {
        let left = rect.x & !31;
        let mut mask = Mask::new((rect.columns().end - left) as u32, rect.height);
        for (x, y, cells) in bitmap.selected(&bitmap.selector(statics), rect) {
            mask.write(x - left, y - rect.y, cells, cells);
        }
        Self { mask, corner: [left, rect.y] }
    }

    /// Claims a run of cells that overlaps another, or meets it at a side or a corner.
    fn take_run_touching(&mut self, run: Rect) -> Option<Rect> {
        let [left, top] = self.corner;
        let (x, y) = (run.x - left, run.y - top);
        let columns = x - 1..x + run.width as i32 + 1;
        let found = (y - 1..=y + 1).find_map(|y| self.mask.take_run(y, columns.clone()))?;
        Some(Rect { x: found.x + left, y: found.y + top, ..found })
    }

    /// Claims the rest of a run's piece, and returns all its runs.
    fn take_piece(&mut self, first: Rect) -> Vec<Rect> {
        let (mut runs, mut done) = (vec![first], 0);
        while let Some(&run) = runs.get(done) {
            runs.extend(std::iter::from_fn(|| self.take_run_touching(run)));
            done += 1;
        }
        runs
    }
}
