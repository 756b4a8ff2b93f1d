//! Finds the pieces that a damaged body has fallen into.

use crate::sim::paint::mask::{Mask, Piece};
use crate::{Rect, Stamp};

/// A smaller piece crumbles away. A turned body hides a few cells from whatever destroys those
/// around them, and each would otherwise become a body.
pub const LEAST_CELLS: u64 = 4;

/// The connected pieces of a body's cells, with the largest first.
pub fn of(cells: &Stamp) -> Vec<Piece> {
    let (mut unvisited, mut pieces) = (Mask::of_stamp(cells), Vec::new());
    for y in unvisited.bounds().rows() {
        while let Some(first) = unvisited.take_run(y, 0..cells.width() as i32) {
            pieces.push(unvisited.take_piece(first));
        }
    }
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.count()));
    pieces
}

/// Merges several pieces into one, with the given box.
pub fn joined(pieces: Vec<Piece>, bounds: Rect) -> Piece {
    Piece { runs: pieces.into_iter().flat_map(|piece| piece.runs).collect(), bounds }
}
