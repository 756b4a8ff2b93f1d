//! A block row in registers, and the rows that one thread owns. The twin of `shaders/cells.wgsl`.

use super::relay::Calls;
use crate::bitmap::Flags;
use crate::bitmap::planes::{Index, id_at};
use crate::layout::{
    ACTED, CARRIES, FROM_LEFT, FROM_RIGHT, FULL, ID_PLANES, TILE, mass_of, sidecar,
};
use crate::rules::{Rules, STATIC, TRACKED, Tick, Traits, Word, random};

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

    #[inline(always)]
    pub fn each_plane(&mut self, other: &mut Self, mut visit: impl FnMut(&mut W, &mut W)) {
        for (a, b) in self.ids.iter_mut().zip(&mut other.ids) {
            visit(a, b);
        }
        visit(&mut self.from_left, &mut other.from_left);
        visit(&mut self.from_right, &mut other.from_right);
        visit(&mut self.carries, &mut other.carries);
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

/// One cell, lifted out of its row.
#[derive(Clone, Copy, Default)]
pub struct Grain {
    pub id: u32,
    /// [`LEFT`], [`RIGHT`] or 0: the way that it last moved sideways. Both, if it is displaced.
    pub heading: u32,
    pub sidecar: u32,
}

pub const LEFT: u32 = 1;
pub const RIGHT: u32 = 2;

/// `word` with one bit set to `value`.
#[inline(always)]
pub fn with_bit(word: u32, bit: u32, value: bool) -> u32 {
    word & !(1 << bit) | u32::from(value) << bit
}

#[inline(always)]
pub fn has(word: u32, bit: u32) -> bool {
    word >> bit & 1 != 0
}

/// The 32 rows under one row of a pass's blocks. No other thread has them.
pub struct Band<'a> {
    pub index: Index,
    pub strips: &'a mut [u16],
    pub sidecars: &'a mut [u32],
    pub lookouts: &'a mut [u32],
    /// A word for each unshifted block row, which one pass leaves for the next.
    pub notes: &'a mut [u32],
    pub rules: &'a Rules,
    pub flags: &'a Flags,
    pub calls: &'a Calls,
    pub tick: Tick,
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
    pub fn store<W: Word>(&mut self, x: i32, y: i32, cells: &Cells<W>) {
        let (index, at) = (self.index, self.index.strip(x, y));
        for (&plane, &word) in ID_PLANES.iter().zip(&cells.ids).take(index.layout.planes() - 4) {
            index.write(self.strips, at, plane, word);
        }
        index.write(self.strips, at, FROM_LEFT, cells.from_left);
        index.write(self.strips, at, FROM_RIGHT, cells.from_right);
        index.write(self.strips, at, ACTED, cells.acted);
        index.write(self.strips, at, CARRIES, cells.carries);
    }

    #[inline(always)]
    pub fn inside<W: Word>(&self, w: W, x: i32, y: i32) -> W {
        let layout = self.index.layout;
        if x >= 0 && x as usize + 32 * W::LANES <= layout.width as usize {
            return w.splat(if (y as u32) < layout.height { u32::MAX } else { 0 });
        }
        w.by_lane(|lane| layout.inside(lane_x(x, lane), y))
    }

    #[inline(always)]
    pub fn traits<W: Word>(&self, cells: &Cells<W>, x: i32, y: i32) -> Traits<W> {
        self.rules.traits(&cells.ids, self.inside(cells.acted, x, y))
    }

    /// The note on the unshifted block row that holds (`x`, `y`).
    #[inline(always)]
    pub fn note(&mut self, x: i32, y: i32) -> &mut u32 {
        &mut self.notes[self.note_index(x, y)]
    }

    #[inline(always)]
    pub fn note_index(&self, x: i32, y: i32) -> usize {
        (y - self.index.top) as usize * self.index.pitch
            + (x + TILE as i32) as usize / TILE as usize
    }

    /// The sidecar of one cell of the block row at (`x`, `y`).
    #[inline(always)]
    pub fn sidecar_of(&self, cells: &Cells<u32>, x: i32, y: i32, bit: u32) -> u32 {
        if has(cells.carries, bit) {
            self.sidecars[self.index.sidecar(x + bit as i32, y)]
        } else {
            0
        }
    }

    #[inline(always)]
    pub fn set_sidecar(&mut self, cells: &mut Cells<u32>, x: i32, y: i32, bit: u32, value: u32) {
        if value != 0 || has(cells.carries, bit) {
            self.sidecars[self.index.sidecar(x + bit as i32, y)] = value;
            cells.carries = with_bit(cells.carries, bit, value != 0);
        }
    }

    #[inline(always)]
    pub fn lift(&self, cells: &Cells<u32>, x: i32, y: i32, bit: u32) -> Grain {
        let heading = (cells.from_right >> bit & 1) * LEFT + (cells.from_left >> bit & 1) * RIGHT;
        Grain { id: cells.id(bit), heading, sidecar: self.sidecar_of(cells, x, y, bit) }
    }

    /// Overwrites a cell, which has then acted.
    #[inline(always)]
    pub fn place(&mut self, cells: &mut Cells<u32>, x: i32, y: i32, bit: u32, grain: Grain) {
        for (plane, word) in (0..).zip(&mut cells.ids) {
            *word = with_bit(*word, bit, has(grain.id, plane));
        }
        cells.from_left = with_bit(cells.from_left, bit, grain.heading == RIGHT);
        cells.from_right = with_bit(cells.from_right, bit, grain.heading == LEFT);
        cells.acted |= 1 << bit;
        self.set_sidecar(cells, x, y, bit, grain.sidecar);
    }

    /// Turns a cell into another material, which keeps the mass if it is tracked. If not, a partly
    /// full cell makes a whole one that often, and otherwise air.
    pub fn transform(&mut self, cells: &mut Cells<u32>, x: i32, y: i32, bit: u32, id: u32) {
        let old = self.lift(cells, x, y, bit);
        if old.id == id {
            return;
        }
        let (new, mass) = (self.rules.entry(id), mass_of(old.sidecar));
        let key = self.tick.key ^ random::YIELD ^ id;
        let made = new.is(TRACKED) || random::roll_share(key, x + bit as i32, y, mass, FULL);
        if (made && new.is(STATIC)) || self.rules.entry(old.id).is(STATIC) {
            self.flags.rebuild(x, y, 1 << bit);
        }
        let sidecar = sidecar(0, if new.is(TRACKED) { mass } else { FULL });
        self.place(cells, x, y, bit, Grain { id: if made { id } else { 0 }, heading: 0, sidecar });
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
