//! Cracks the brittle cells of a body into shards.

use super::pieces;
use crate::rules::random;
use crate::sim::paint::mask::Piece;
use crate::{CellPos, MaterialId, MaterialSet, Result, Stamp};
use std::collections::VecDeque;

/// Fewer brittle cells than this stay whole, so shards do not break for ever.
const LEAST_CELLS: usize = 24;
const MOST_SHARDS: usize = 10;

/// The pieces that some cells fall into, with the largest first, or none if they stay whole. Each shard grows
/// from a random seed, so it is connected.
pub fn of(cells: &Stamp, brittle: MaterialSet, key: u32) -> Result<Vec<Piece>> {
    let is_brittle = |at: &CellPos| brittle.contains(cells.material(*at));
    let mut candidates =
        Vec::from_iter(cells.placed_at(CellPos::default()).cells().filter(is_brittle));
    let area = candidates.len();
    if area < LEAST_CELLS {
        return Ok(Vec::new());
    }
    let wanted = (area / 16).clamp(2, MOST_SHARDS);
    candidates.sort_by_cached_key(|at| random::hash(key, [at.x, at.y]));
    let mut seeds = Vec::<CellPos>::new();
    for at in candidates {
        let is_apart = |seed: &CellPos| {
            ((seed.x - at.x).pow(2) + (seed.y - at.y).pow(2)) as usize * 2 * wanted >= area
        };
        if seeds.len() < wanted && seeds.iter().all(is_apart) {
            seeds.push(at);
        }
    }

    // Label 0 is all that no shard reaches.
    let index = |at: CellPos| at.y as usize * cells.width() as usize + at.x as usize;
    let (mut labels, mut queue) =
        (vec![0; cells.cells.len()], VecDeque::from_iter(seeds.iter().copied().zip(1..)));
    while let Some((at, label)) = queue.pop_front() {
        if is_brittle(&at) && labels[index(at)] == 0 {
            labels[index(at)] = label;
            let around = [(-1, 0), (1, 0), (0, -1), (0, 1)];
            queue.extend(around.map(|(x, y)| (CellPos::new(at.x + x, at.y + y), label)));
        }
    }
    let mut all = Vec::new();
    for label in 0..=seeds.len() {
        let own =
            |at| if labels[index(at)] == label { cells.material(at) } else { MaterialId::AIR };
        all.extend(pieces::of(&Stamp::from_fn(cells.width(), cells.height(), own)?));
    }
    all.sort_by_key(|piece| std::cmp::Reverse(piece.count()));
    Ok(all)
}
