//! Reads and replaces single cells, with all that they carry.

use super::flags::Flags;
use super::grain::Grain;
use super::heat::{HeatRow, row_in};
use super::planes::{Index, Planes};
use crate::layout::payload::{Arrays, HEAT, PAYLOAD_WORDS, SIDECAR};
use crate::layout::{ACTED, CARRIES, FROM_LEFT, FROM_RIGHT, ID_PLANES, MARGIN, STRIP, TILE, ones};
use crate::rules::Rules;
use crate::rules::traits::empty;
use crate::rules::word::Word;
use std::ops::Deref;

/// Some whole rows of cells, to read or, if they are borrowed mutably, to change.
#[derive(Clone, Copy)]
pub struct Rows<Strips, Words> {
    index: Index,
    strips: Strips,
    pub payloads: Arrays<Words>,
}

pub type ReadRows<'a> = Rows<&'a [u16], &'a [u32]>;
pub type OwnRows<'a> = Rows<&'a mut [u16], &'a mut [u32]>;

impl Planes {
    pub fn rows(&self) -> ReadRows<'_> {
        Rows { index: self.index, strips: &self.strips, payloads: self.payloads.borrow() }
    }

    pub fn own_rows(&mut self) -> OwnRows<'_> {
        Rows { index: self.index, strips: &mut self.strips, payloads: self.payloads.borrow_mut() }
    }

    /// Splits the world into its rows of tiles, from the top, so that each can go to a thread of its own.
    pub fn bands(&mut self) -> impl Iterator<Item = OwnRows<'_>> {
        let (index, margin, rows) = (self.index, MARGIN as usize, TILE as usize);
        let (strips, cells) = (index.strips_per_row(), index.layout.width as usize);
        let bands = (self.strips[margin * strips..].chunks_mut(rows * strips))
            .zip(self.payloads.chunks(margin * cells, rows * cells));
        let band = move |(top, (strips, payloads))| Rows {
            index: Index { top, ..index },
            strips,
            payloads,
        };
        (0..).step_by(rows).zip(bands).map(band)
    }
}

impl<Strips: AsRef<[u16]>, Words: Deref<Target = [u32]>> Rows<Strips, Words> {
    /// Reads a cell's bit of a plane.
    #[inline(always)]
    fn bits(&self, x: i32, y: i32) -> impl Fn(usize) -> u32 {
        // Narrowed, so that the compiler can see that one check of the bounds serves eight planes.
        let (at, pitch) = (self.index.strip(x, y), self.index.pitch as u32 as usize);
        let strips = &self.strips.as_ref()[at..];
        assert!(7 * pitch < strips.len());
        move |plane| u32::from(strips[plane * pitch]) >> (x as u32 % STRIP) & 1
    }

    #[inline(always)]
    pub fn id(&self, x: i32, y: i32) -> u32 {
        self.index.id(self.strips.as_ref(), x, y)
    }

    #[inline(always)]
    pub fn is_air(&self, x: i32, y: i32) -> bool {
        let (at, pitch) = (self.index.strip(x, y), self.index.pitch as u32 as usize);
        let strips = &self.strips.as_ref()[at..];
        let mut ids = 0;
        for first in [0, if self.index.layout.wide { ID_PLANES[4] } else { 0 }] {
            let strips = &strips[first * pitch..][..3 * pitch + 1];
            ids |= strips[0] | strips[pitch] | strips[2 * pitch] | strips[3 * pitch];
        }
        ids >> (x as u32 % STRIP) & 1 == 0
    }

    /// Whether a cell is marked as flying. While the cells in the grid move, displaced ones have that mark too.
    #[inline(always)]
    pub fn is_flying(&self, x: i32, y: i32) -> bool {
        let bit = self.bits(x, y);
        bit(FROM_LEFT) & bit(FROM_RIGHT) != 0
    }

    /// The heat of an unshifted block row, if the world stores any.
    #[inline(always)]
    pub fn heat_row(&self, x: i32, y: i32) -> Option<HeatRow> {
        let (array, cells) = (&self.payloads[HEAT], self.index.layout.width as i32 - x);
        (!array.is_empty()).then(|| row_in(array, self.index.cell(x, y), cells))
    }

    #[inline(always)]
    pub fn grain(&self, x: i32, y: i32) -> Grain {
        let bit = self.bits(x, y);
        Grain {
            id: self.id(x, y),
            heading: bit(FROM_RIGHT) | bit(FROM_LEFT) << 1,
            payload: self.payloads.get(self.index.cell(x, y), bit(CARRIES) != 0),
        }
    }
}

impl OwnRows<'_> {
    /// Replaces the `old` cell, and sets the flags. The acted plane stays as it is.
    #[inline(always)]
    pub fn replace(&mut self, flags: &Flags, x: i32, y: i32, old: Grain, new: Grain) {
        self.put(x, y, old, new);
        flags.repaint(x, y, 1);
        flags.stir(x, y);
    }

    /// The air of an unshifted block row.
    #[inline(always)]
    pub fn air(&self, x: i32, y: i32) -> u32 {
        self.index.layout.inside(x, y)
            & empty(&self.index.ids(0, self.strips, self.index.strip(x, y)))
    }

    /// Overwrites some `cells` of such a row, and sets no flags. Returns those whose id or heading changed.
    #[inline(always)]
    pub fn fill(&mut self, x: i32, y: i32, cells: u32, new: Grain) -> u32 {
        let (index, at) = (self.index, self.index.strip(x, y));
        let mut fill = |plane: usize, bit: u32| {
            let old: u32 = index.read(0, self.strips, at, plane);
            let flips = (old ^ (bit & 1).wrapping_neg()) & cells;
            index.write(self.strips, at, plane, old ^ flips);
            flips
        };
        let mut changed = fill(FROM_RIGHT, new.heading) | fill(FROM_LEFT, new.heading >> 1);
        for (bit, &plane) in ID_PLANES[..index.layout.planes() - 4].iter().enumerate() {
            changed |= fill(plane, new.id >> bit);
        }
        let carries = new.payload[SIDECAR] != 0;
        let carried = fill(CARRIES, carries.into()) ^ if carries { cells } else { 0 };
        self.payloads.fill(index.cell(x, y), cells, new.payload, carried);
        changed
    }

    /// Turns the plugs of some unshifted block rows to air that has acted.
    #[inline(always)]
    pub fn unplug<W: Word>(&mut self, w: W, rules: &Rules, x: i32, y: i32) {
        let (index, at) = (self.index, self.index.strip(x, y));
        let mut plugs = index.read(w, self.strips, at, FROM_RIGHT);
        if rules.plug == 0 || !plugs.any() {
            return;
        }
        for (bit, plane) in index.ids(w, self.strips, at).into_iter().enumerate() {
            plugs = plugs & (plane ^ w.splat((rules.plug >> bit & 1).wrapping_sub(1)));
        }
        for plane in ones(rules.plug).map(|bit| ID_PLANES[bit as usize]).chain([FROM_RIGHT]) {
            index.write(self.strips, at, plane, index.read(w, self.strips, at, plane) & !plugs);
        }
        index.write(self.strips, at, ACTED, index.read(w, self.strips, at, ACTED) | plugs);
    }

    /// Replaces the grain `old` with `new`, and sets no flags. The caller must see to those.
    #[inline(always)]
    pub fn put(&mut self, x: i32, y: i32, old: Grain, new: Grain) {
        let (strips, pitch) =
            (&mut self.strips[self.index.strip(x, y)..], self.index.pitch as u32 as usize);
        assert!(7 * pitch < strips.len());
        let bit = 1 << (x as u32 % STRIP);
        let mut flip =
            |plane: usize, set: u32| strips[plane * pitch] ^= bit & (set as u16 & 1).wrapping_neg();
        let (id, heading) = (old.id ^ new.id, old.heading ^ new.heading);
        // Every plane, since a loop over just those that change would be mispredicted.
        for plane in 0..4 {
            flip(plane, id >> plane);
        }
        if id >= 16 {
            (4..8).for_each(|plane| flip(ID_PLANES[plane], id >> plane));
        }
        flip(FROM_RIGHT, heading);
        flip(FROM_LEFT, heading >> 1);
        for word in 0..PAYLOAD_WORDS {
            let (old, new) = (old.payload[word], new.payload[word]);
            if old != new {
                if word == SIDECAR {
                    flip(CARRIES, u32::from((old == 0) != (new == 0)));
                }
                self.payloads[word][self.index.cell(x, y)] = new;
            }
        }
    }
}
