//! Tells where terrain has been removed, so that the pieces which it held up can be looked for.

use crate::layout::{TILE, bits_below};
use crate::sim::paint::mask::Mask;
use crate::storage::scan::{Scan, block_rows};
use crate::{Bitmap, CellPos, MaterialSet, Rect};

/// Tracks removed terrain. The world owns this so that a snapshot can hold the cuts that have yet to be searched.
#[derive(Clone, Default)]
pub struct Cuts {
    /// The terrain as it was last searched, with the world's top left cell then. `None` until it is.
    searched: Option<(Mask, CellPos)>,
    /// The runs of cells that came with the snapshot that the world started from.
    inherited: Vec<Rect>,
}

impl Cuts {
    pub fn new(inherited: Vec<Rect>) -> Self {
        Self { searched: None, inherited }
    }

    /// The runs of terrain that `bitmap` has lost since the last search.
    pub fn pending(mut self, bitmap: &Bitmap) -> Vec<Rect> {
        let bounds = bitmap.grid().bounds();
        let lost = self.searched.is_some().then(|| self.lost_in(bitmap, bounds));
        let all = self.inherited.into_iter().chain(lost.unwrap_or_default());
        all.map(|run| run.intersection(bounds)).filter(|run| !run.is_empty()).collect()
    }

    /// Takes the runs of terrain that some chunks have lost.
    #[cfg(feature = "rapier")]
    pub fn take(&mut self, bitmap: &Bitmap, dirty: &[crate::ChunkPos]) -> Vec<Rect> {
        let grid = bitmap.grid();
        // This also has the first call, and one after a move, read the terrain.
        self.lost_in(bitmap, Rect::default());
        let mut runs = Self::new(std::mem::take(&mut self.inherited)).pending(bitmap);
        runs.extend(dirty.iter().flat_map(|&at| self.lost_in(bitmap, grid.chunk_rect(at))));
        runs
    }

    /// Takes in the terrain that an area now has, and returns the runs that it has lost.
    fn lost_in(&mut self, bitmap: &Bitmap, area: Rect) -> Vec<Rect> {
        let (grid, scan) = (bitmap.grid(), Scan::of_terrain(&bitmap.storage, MaterialSet::ALL));
        let (terrain, origin) = self.searched.get_or_insert_with(|| {
            let mut terrain = Mask::new(grid.width(), grid.height());
            terrain.read(&scan, grid.bounds());
            (terrain, grid.origin())
        });
        if *origin != grid.origin() {
            let shift = crate::storage::shift::Shift::new(*origin, grid.origin(), bitmap.layout());
            *origin = grid.origin();
            terrain.slide(shift);
            for [x, y] in shift.outside(shift.kept(), TILE) {
                terrain.read(&scan, bitmap.layout().tile_rect(x, y).moved_by(*origin));
            }
        }
        let mut runs = Vec::new();
        for (x, y, cells) in block_rows(area.intersection(grid.bounds())) {
            let now = scan.row(x, y);
            let mut lost = terrain.write(x - origin.x, y - origin.y, cells, now) & !now;
            while lost != 0 {
                let start = lost.trailing_zeros();
                let length = (lost >> start).trailing_ones();
                runs.push(Rect::new(x + start as i32, y, length, 1));
                lost &= !bits_below((start + length) as i32);
            }
        }
        runs
    }
}
