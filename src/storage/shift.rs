//! The geometry of a move, in the arrays' own coordinates.

use crate::layout::{Layout, TILE};
use crate::{CellPos, Rect};

#[derive(Clone, Copy, Debug)]
pub struct Shift {
    /// The cell that becomes the top left one. A jump counts as a move by the window's size, which
    /// keeps just as little.
    pub by: CellPos,
    pub bounds: Rect,
}

impl Shift {
    pub fn new(from: CellPos, to: CellPos, layout: Layout) -> Self {
        let along = |from: i32, to: i32, side: u32| {
            to.saturating_sub(from).clamp(-(side as i32), side as i32)
        };
        let by =
            CellPos::new(along(from.x, to.x, layout.width), along(from.y, to.y, layout.height));
        Self { by, bounds: layout.bounds() }
    }

    /// [`by`](Self::by), in tiles or in chunks.
    pub fn in_units_of(self, side: u32) -> CellPos {
        CellPos::new(self.by.x / side as i32, self.by.y / side as i32)
    }

    /// How far that is in an array with a `row` of so many items, each for `cells` in a row.
    pub fn offset(self, row: usize, cells: u32) -> isize {
        self.by.y as isize * row as isize + self.in_units_of(cells).x as isize
    }

    /// The cells that stay, where they are afterward.
    pub fn kept(self) -> Rect {
        self.bounds.intersection(self.bounds.counted_from(self.by))
    }

    /// The kept cells that need not wake: all but the tiles that have just come to lie at an edge.
    pub fn calm(self) -> Rect {
        let inward = [self.by.x, self.by.y].map(|along| along.signum() * TILE as i32);
        self.kept().intersection(self.bounds.moved_by(CellPos::new(inward[0], inward[1])))
    }

    /// The squares, `side` cells wide, that are in the window but not in `cells`.
    pub fn outside(self, cells: Rect, side: u32) -> impl Iterator<Item = [u32; 2]> {
        let squares = self.bounds.in_units_of(side).cells_outside(cells.in_units_of(side));
        squares.map(|at| [at.x as u32, at.y as u32])
    }

    /// The cells that leave, where they are beforehand: whole rows, and then the ends of the others.
    pub fn leaving_rects(self) -> [Rect; 2] {
        let (all, kept) = (self.bounds, self.kept().moved_by(self.by));
        let [x, y] = [(self.by.x, kept.width), (self.by.y, kept.height)]
            .map(|(by, kept)| if by < 0 { kept as i32 } else { 0 });
        [
            Rect::new(0, y, all.width, all.height - kept.height),
            Rect::new(x, kept.y, all.width - kept.width, kept.height),
        ]
    }

    /// The tiles that leave, where they are beforehand.
    pub fn leaving(self) -> impl Iterator<Item = [u32; 2]> {
        let tiles =
            self.leaving_rects().into_iter().flat_map(|cells| cells.in_units_of(TILE).cells());
        tiles.map(|at| [at.x as u32, at.y as u32])
    }
}
