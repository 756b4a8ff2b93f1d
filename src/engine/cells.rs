//! A block row in registers.

use super::blocks::Band;
use crate::layout::{ACTED, CARRIES, FROM_LEFT, FROM_RIGHT, TILE};
use crate::rules::traits::Traits;
use crate::rules::word::Word;
use crate::storage::planes::id_at;

/// 32 cells of a row, for each lane of `W`.
#[derive(Clone, Copy)]
pub struct Cells<W> {
    pub ids: [W; 8],
    pub from_left: W,
    pub from_right: W,
    pub acted: W,
    pub carries: W,
}

impl<W: Word> Cells<W> {
    /// The cells that another has moved against their way in this tick. Until the tick ends they
    /// have both flow sources, and after it neither.
    #[inline(always)]
    pub fn displaced(&self) -> W {
        self.from_left & self.from_right
    }

    #[inline(always)]
    pub fn mark_displaced(&mut self, cells: W) {
        (self.from_left, self.from_right) = (self.from_left | cells, self.from_right | cells);
    }
}

impl Cells<u32> {
    #[inline(always)]
    pub fn id(&self, bit: u32) -> u32 {
        id_at(&self.ids, bit)
    }
}

/// Works out what a block row's cells are. It is most of a pass's cost, so passes first try to rule
/// the row out.
#[inline(never)]
pub fn decode<W: Word>(band: &Band, cells: &Cells<W>, x: i32, y: i32, is: &mut Traits<W>) {
    cells.acted.vectorized(
        #[inline(always)]
        || *is = band.traits(cells, x, y),
    );
}

#[inline(always)]
pub fn has(word: u32, bit: u32) -> bool {
    word >> bit & 1 != 0
}

impl Band<'_> {
    #[inline(always)]
    pub fn load<W: Word>(&self, w: W, x: i32, y: i32) -> Cells<W> {
        let (index, at) = (self.index, self.index.strip(x, y));
        Cells {
            ids: index.ids(w, self.strips, at),
            from_left: index.read(w, self.strips, at, FROM_LEFT),
            from_right: index.read(w, self.strips, at, FROM_RIGHT),
            acted: index.read(w, self.strips, at, ACTED),
            carries: index.read(w, self.strips, at, CARRIES),
        }
    }

    #[inline(always)]
    pub fn ids<W: Word>(&self, w: W, x: i32, y: i32) -> [W; 8] {
        self.index.ids(w, self.strips, self.index.strip(x, y))
    }

    #[inline(always)]
    pub fn inside<W: Word>(&self, w: W, x: i32, y: i32) -> W {
        if y as u32 >= self.index.layout.height {
            return w.none();
        }
        w.load(&self.insides[self.index.lookout(x, self.index.top)..][..W::LANES])
    }

    #[inline(always)]
    pub fn traits<W: Word>(&self, cells: &Cells<W>, x: i32, y: i32) -> Traits<W> {
        self.rules.traits(&cells.ids, self.inside(cells.acted, x, y))
    }
}

/// The left edge of one lane's block.
#[inline(always)]
pub fn lane_x(x: i32, lane: usize) -> i32 {
    x + (lane as u32 * TILE) as i32
}

/// The lanes that have a bit set, each with its block's left edge and its word.
#[inline(always)]
pub fn busy_lanes<W: Word>(word: W, x: i32) -> impl Iterator<Item = (i32, u32)> {
    let lanes = if word.any() { W::LANES } else { 0 };
    (0..lanes).map(move |lane| (lane_x(x, lane), word.lane(lane))).filter(|&(_, bits)| bits != 0)
}
