//! The CPU's arrays: each stored row holds its planes one after another, as 16-bit strips.

use super::slab::Slab;
use crate::layout::parts::{MATERIAL, Place, SIDECARS, pack, unpack};
use crate::layout::payload::{Arrays, DENSE, PAYLOAD_WORDS, SIDECAR, WordSet};
use crate::layout::{CARRIES, FROM_LEFT, FROM_RIGHT, ID_PLANES, Layout, MARGIN, STRIP, TILE, ones};
use crate::rules::traits::empty;
use crate::rules::word::{NARROW_LANES, Word};
use crate::{Cell, CellPos, MaterialId};

/// Indexes the arrays, or any part of them that starts at a whole row.
#[derive(Clone, Copy, Debug)]
pub struct Index {
    pub layout: Layout,
    /// Strips in one plane of one row, with room for a vector that starts at the last tile.
    pub pitch: usize,
    /// The row of the world at which the indexed arrays start.
    pub top: i32,
}

impl Index {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            pitch: layout.strips_across() as usize + 2 * NARROW_LANES,
            top: -(MARGIN as i32),
        }
    }

    pub fn strips_per_row(self) -> usize {
        self.pitch * self.layout.planes()
    }

    /// Where plane 0 of the strip that holds cell (`x`, `y`) is.
    #[inline(always)]
    pub fn strip(self, x: i32, y: i32) -> usize {
        (y - self.top) as usize * self.strips_per_row()
            + (x + MARGIN as i32) as usize / STRIP as usize
    }

    /// Where a cell is in each array of payloads.
    #[inline(always)]
    pub fn cell(self, x: i32, y: i32) -> usize {
        (y - self.top) as usize * self.layout.width as usize + x as usize
    }

    /// Where the lookout on the left edge of a strip is. Every other strip is adjacent, so that
    /// neighbouring blocks read neighbouring words.
    #[inline(always)]
    pub fn lookout(self, x: i32, y: i32) -> usize {
        let strip = (x + MARGIN as i32) as usize / STRIP as usize;
        (y - self.top) as usize * self.pitch + strip % 2 * (self.pitch / 2) + strip / 2
    }

    /// One plane of the block rows from strip `at` on.
    #[inline(always)]
    pub fn read<W: Word>(self, w: W, strips: &[u16], at: usize, plane: usize) -> W {
        w.load_strips(&strips[at + plane * self.pitch..][..2 * W::LANES])
    }

    #[inline(always)]
    pub fn write<W: Word>(self, strips: &mut [u16], at: usize, plane: usize, word: W) {
        word.store_strips(&mut strips[at + plane * self.pitch..][..2 * W::LANES]);
    }

    /// The material of one cell.
    #[inline(always)]
    pub fn id(self, strips: &[u16], x: i32, y: i32) -> u32 {
        let (at, pitch) = (self.strip(x, y), self.pitch as u32 as usize);
        let (strips, bit, mut id) = (&strips[at..], 1 << (x as u32 % STRIP), 0);
        for nibble in 0..if self.layout.wide { 2 } else { 1 } {
            let strips = &strips[ID_PLANES[4 * nibble] * pitch..][..3 * pitch + 1];
            for plane in 0..4 {
                id |= (u32::from(strips[plane * pitch]) & bit) << (4 * nibble + plane);
            }
        }
        id >> (x as u32 % STRIP)
    }

    #[inline(always)]
    pub fn ids<W: Word>(self, w: W, strips: &[u16], at: usize) -> [W; 8] {
        let mut ids = [w.none(); 8];
        for bit in 0..4 {
            ids[bit] = self.read(w, strips, at, ID_PLANES[bit]);
        }
        if self.layout.wide {
            for bit in 4..8 {
                ids[bit] = self.read(w, strips, at, ID_PLANES[bit]);
            }
        }
        ids
    }
}

pub struct Planes {
    pub index: Index,
    pub strips: Slab<u16>,
    /// The sidecars are always there, since pages that are never written are never allocated.
    pub payloads: Arrays<Slab<u32>>,
    /// Empty until the bitmap has run, which stands for every lookout being up to date.
    pub lookouts: Slab<u32>,
}

impl Clone for Planes {
    fn clone(&self) -> Self {
        let (strips, lookouts) = (self.strips.clone(), self.lookouts.clone());
        let mut copy = Self { index: self.index, strips, payloads: Default::default(), lookouts };
        copy.provide(WordSet::default().with(SIDECAR, true));
        // Most sidecars are zero, and their pages should stay unallocated in the copy too.
        for (x, y) in self.block_rows() {
            for bit in ones(self.plane(x, y, CARRIES)) {
                let at = self.index.cell(x + bit as i32, y);
                copy.payloads[SIDECAR][at] = self.payloads[SIDECAR][at];
            }
        }
        DENSE.for_each(|word| copy.payloads[word] = self.payloads[word].clone());
        copy
    }
}

impl Planes {
    pub fn new(layout: Layout) -> Self {
        let index = Index::new(layout);
        let strips = Slab::zeroed(layout.rows() as usize * index.strips_per_row());
        let mut planes =
            Self { index, strips, payloads: Default::default(), lookouts: Slab::default() };
        planes.provide(WordSet::default().with(SIDECAR, true));
        planes
    }

    /// Makes room for some words of the payloads.
    pub fn provide(&mut self, words: WordSet) {
        let layout = self.index.layout;
        for word in words.iter() {
            if self.payloads[word].is_empty() {
                self.payloads[word] = Slab::zeroed(layout.rows() as usize * layout.width as usize);
            }
        }
    }

    /// The cells of a block row in which a word of the payload can be other than zero.
    #[inline(always)]
    pub fn holders(&self, x: i32, y: i32, word: usize) -> u32 {
        match word {
            SIDECAR => self.plane(x, y, CARRIES),
            _ if self.payloads[word].is_empty() => 0,
            _ => !empty(&self.ids(x, y)),
        }
    }

    /// Writes the planes of an unshifted block row with `write`, and then gives its cells the payloads
    /// that start at `first` in `from`.
    #[inline(always)]
    pub fn put_row(
        &mut self,
        [x, y]: [i32; 2],
        from: Arrays<&[u32]>,
        first: usize,
        write: impl FnOnce(&mut Self),
    ) {
        let before: [u32; PAYLOAD_WORDS] = std::array::from_fn(|word| self.holders(x, y, word));
        write(self);
        for (word, before) in before.into_iter().enumerate() {
            let (now, to) = (self.holders(x, y, word), self.index.cell(x, y));
            for bit in ones(before | now) {
                let value = from[word].get(first + bit as usize).filter(|_| now >> bit & 1 != 0);
                self.payloads[word][to + bit as usize] = value.copied().unwrap_or(0);
            }
        }
    }

    /// The id planes of the block row at (`x`, `y`), where `x` is a multiple of 16.
    #[inline(always)]
    pub fn ids(&self, x: i32, y: i32) -> [u32; 8] {
        self.index.ids(0, &self.strips, self.index.strip(x, y))
    }

    #[inline(always)]
    pub fn plane(&self, x: i32, y: i32, plane: usize) -> u32 {
        self.index.read(0, &self.strips, self.index.strip(x, y), plane)
    }

    /// The left edge and row of every unshifted block row in the world, in row-major order.
    pub fn block_rows(&self) -> impl Iterator<Item = (i32, i32)> + use<> {
        let Layout { width, height, .. } = self.index.layout;
        (0..height as i32)
            .flat_map(move |y| (0..width as i32).step_by(TILE as usize).map(move |x| (x, y)))
    }

    fn bit(&self, at: CellPos, plane: usize) -> bool {
        self.strips[self.index.strip(at.x, at.y) + plane * self.index.pitch]
            >> (at.x as u32 % STRIP)
            & 1
            != 0
    }

    /// Lists those of a part's planes that this world stores, each with its bit in the part's value.
    #[inline(always)]
    fn stored(&self, planes: &'static [usize]) -> impl Iterator<Item = (usize, u32)> + use<> {
        let count = self.index.layout.planes();
        planes.iter().copied().zip(0..).filter(move |&(plane, _)| plane < count)
    }

    #[inline(always)]
    fn number(&self, at: CellPos, planes: &'static [usize]) -> u32 {
        self.stored(planes).map(|(plane, bit)| u32::from(self.bit(at, plane)) << bit).sum()
    }

    /// The material of a cell, which must be in the world.
    pub fn material(&self, at: CellPos) -> MaterialId {
        MaterialId(self.number(at, &ID_PLANES) as u8)
    }

    /// The whole state of a cell, which must be in the world.
    pub fn cell(&self, at: CellPos) -> Cell {
        let payload = self.payloads.get(self.index.cell(at.x, at.y), self.bit(at, CARRIES));
        let mut cell = unpack(payload, Cell::fresh(self.material(at)));
        for part in SIDECARS {
            if let Place::Planes(planes) = part.place {
                (part.set)(&mut cell, self.number(at, planes));
            }
        }
        Cell { flying: self.bit(at, FROM_LEFT) && self.bit(at, FROM_RIGHT), ..cell }
    }

    /// Writes `cell` to some `cells` of the block row at (`x`, `y`), and sets no flags.
    pub fn put(&mut self, x: i32, y: i32, cells: u32, cell: Cell) {
        for part in [&MATERIAL].into_iter().chain(SIDECARS) {
            if let Place::Planes(planes) = part.place {
                let value = (part.get)(&cell);
                for (plane, bit) in self.stored(planes) {
                    self.fill(x, y, plane, cells, value >> bit & 1 != 0);
                }
            }
        }
        if cell.flying {
            self.fill(x, y, FROM_LEFT, cells, true);
            self.fill(x, y, FROM_RIGHT, cells, true);
        }
        let (payload, carried) = (pack(&cell), self.plane(x, y, CARRIES));
        self.payloads.fill(self.index.cell(x, y), cells, payload, carried);
        self.fill(x, y, CARRIES, cells, payload[SIDECAR] != 0);
    }

    #[inline(always)]
    fn fill(&mut self, x: i32, y: i32, plane: usize, cells: u32, set: bool) {
        let (old, at) = (self.plane(x, y, plane), self.index.strip(x, y));
        self.index.write(&mut self.strips, at, plane, if set { old | cells } else { old & !cells });
    }

    /// The planes of a block row, other than the id's, in which a fresh cell has no bit set.
    pub fn marks(&self, x: i32, y: i32) -> impl Iterator<Item = u32> {
        let planes = SIDECARS.iter().flat_map(|part| match part.place {
            Place::Planes(planes) => planes,
            Place::Payload(_) => &[],
        });
        planes.chain(&[CARRIES]).map(move |&plane| self.plane(x, y, plane))
    }

    /// Writes one cell in the world, and sets no flags.
    pub fn put_cell(&mut self, at: CellPos, cell: Cell) {
        self.put(at.x & !(TILE as i32 - 1), at.y, 1 << (at.x as u32 % TILE), cell);
    }
}

/// The material of one cell of a block row.
#[inline(always)]
pub fn id_at(ids: &[u32; 8], bit: u32) -> u32 {
    ids.iter().rfold(0, |id, plane| id << 1 | plane >> bit & 1)
}

/// The cells of a block row that hold one material.
#[inline(always)]
pub fn holding(ids: &[u32; 8], id: u32) -> u32 {
    (0..8).fold(u32::MAX, |all, bit| all & (ids[bit] ^ (id >> bit & 1).wrapping_sub(1)))
}

/// Splits some `cells` of a block row by material.
pub fn by_material(ids: [u32; 8], mut cells: u32) -> impl Iterator<Item = (MaterialId, u32)> {
    std::iter::from_fn(move || {
        let id = id_at(&ids, ones(cells).next()?);
        let alike = cells & holding(&ids, id);
        cells &= !alike;
        Some((MaterialId(id as u8), alike))
    })
}
