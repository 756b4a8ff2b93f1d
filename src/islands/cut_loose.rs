//! Finds what the loss of some terrain has cut loose, as against what was floating all along.

use super::{Island, Search};
use crate::colliders::mask::{Mask, Piece};
use crate::layout::{TILE, bits_below};
use crate::query::block_rows;
use crate::window::Shift;
use crate::{Bitmap, CellPos, ChunkPos, Rect, Result};

/// Remembers the terrain, to tell where it has been cut.
#[derive(Clone, Debug)]
pub struct Cuts {
    search: Search,
    /// With the world's top left cell.
    terrain: Option<(Mask, CellPos)>,
}

impl Cuts {
    pub fn new(search: Search) -> Self {
        Self { search, terrain: None }
    }

    /// Takes in what some chunks now hold. Returns the runs of cells that each has lost.
    pub fn follow(&mut self, bitmap: &Bitmap, dirty: &[ChunkPos]) -> Vec<Vec<Rect>> {
        let (grid, statics) = (bitmap.grid(), bitmap.selector(bitmap.materials().statics()));
        let whole = self.terrain.is_none().then_some(grid.bounds());
        let blank = || (Mask::new(grid.width(), grid.height()), grid.origin());
        let (terrain, origin) = self.terrain.get_or_insert_with(blank);
        if *origin != grid.origin() {
            let shift = Shift::new(
                std::mem::replace(origin, grid.origin()),
                grid.origin(),
                bitmap.layout(),
            );
            terrain.slide(shift);
            for [x, y] in shift.outside(shift.kept(), TILE) {
                terrain.read(bitmap, &statics, bitmap.layout().tile_rect(x, y).moved_by(*origin));
            }
        }
        let known = terrain.bounds().moved_by(*origin);
        let lost_runs = |rect: Rect| {
            let mut runs = Vec::new();
            for (x, y, cells) in block_rows(rect.intersection(known)) {
                let now = bitmap.row_bits(&statics, x, y);
                let mut lost = terrain.write(x - origin.x, y - origin.y, cells, now) & !now;
                while lost != 0 {
                    let start = lost.trailing_zeros();
                    let length = (lost >> start).trailing_ones();
                    runs.push(Rect::new(x + start as i32, y, length, 1));
                    lost &= !bits_below((start + length) as i32);
                }
            }
            runs
        };
        whole
            .into_iter()
            .chain(dirty.iter().map(|&chunk| grid.chunk_rect(chunk)))
            .map(lost_runs)
            .collect()
    }

    /// What has been cut loose in some chunks since they were last followed.
    pub fn loose_pieces(&mut self, bitmap: &Bitmap, dirty: &[ChunkPos]) -> Result<Vec<Island>> {
        let cuts = self.follow(bitmap, dirty);
        self.search.cut_loose(bitmap, &cuts)
    }
}

impl Search {
    /// `cuts` holds the runs of cells that are gone, in groups that each lie close together. If what
    /// was cut had no anchor before, its largest piece stays where it is.
    fn cut_loose(&self, bitmap: &Bitmap, cuts: &[Vec<Rect>]) -> Result<Vec<Island>> {
        let find = |extra: &[Rect]| {
            let near = |runs: &Vec<Rect>| {
                let cut_box = runs.iter().copied().reduce(Rect::hull).unwrap_or_default();
                self.pieces(bitmap, cut_box, runs, extra)
            };
            let mut all: Vec<Piece> = cuts.iter().flat_map(near).collect();
            all.sort_by_cached_key(first_cell);
            all.dedup_by_key(|piece| first_cell(piece));
            all
        };
        let mut loose = find(&[]);
        for floating in if loose.is_empty() { Vec::new() } else { find(&cuts.concat()) } {
            let was_part = |&index: &usize| {
                let Rect { x, y, .. } = loose[index].runs[0];
                floating.runs.iter().any(|run| run.contains((x, y)))
            };
            if let Some(largest) =
                (0..loose.len()).filter(was_part).max_by_key(|&i| loose[i].count())
            {
                loose.remove(largest);
            }
        }
        loose.iter().map(|piece| Island::cut_from(bitmap, piece)).collect()
    }
}

fn first_cell(piece: &Piece) -> Option<(i32, i32)> {
    piece.runs.iter().map(|run| (run.y, run.x)).min()
}
