//! Finds what the loss of some terrain has cut loose, as against what was floating all along.

use super::{Island, Search};
use crate::sim::paint::mask::Piece;
use crate::{Bitmap, Rect, Result};
use std::collections::BTreeMap;

/// The side, in cells, of the squares whose cuts share a search.
const GROUP_SIDE: i32 = 512;

impl Search {
    /// Finds the islands that `cuts`, the runs of cells that are gone, have set loose. If what was cut had no
    /// anchor before, its largest piece stays where it is.
    pub(crate) fn cut_loose(&self, bitmap: &Bitmap, cuts: &[Rect]) -> Result<Vec<Island>> {
        // A search reads all that is within reach, so cuts that lie close together share one.
        let mut groups = BTreeMap::<_, Vec<Rect>>::new();
        for &run in cuts {
            groups
                .entry([run.x, run.y].map(|along| along.div_euclid(GROUP_SIDE)))
                .or_default()
                .push(run);
        }
        let find = |extra: &[Rect]| {
            let near = |runs: &Vec<Rect>| {
                let cut_box = runs.iter().copied().reduce(Rect::hull).unwrap_or_default();
                self.pieces(bitmap, cut_box, runs, extra)
            };
            let mut all: Vec<Piece> = groups.values().flat_map(near).collect();
            all.sort_by_cached_key(first_cell);
            all.dedup_by_key(|piece| first_cell(piece));
            all
        };
        let mut loose = find(&[]);
        for floating in if loose.is_empty() { Vec::new() } else { find(cuts) } {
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
