//! Reads and replaces single cells, with all that they carry.

use super::Flags;
use super::grain::Grain;
use super::planes::{Index, Planes};
use crate::layout::{
    ACTED, CARRIES, FROM_LEFT, FROM_RIGHT, ID_PLANES, MARGIN, STRIP, Sidecar, TILE, ones,
};
use crate::rules::{Rules, empty};

/// Some whole rows of cells, to read or, if they are borrowed mutably, to change.
#[derive(Clone, Copy)]
pub struct Rows<Strips, Sidecars> {
    index: Index,
    strips: Strips,
    sidecars: Sidecars,
    /// Empty in a world without them.
    colors: Sidecars,
}

pub type ReadRows<'a> = Rows<&'a [u16], &'a [Sidecar]>;
pub type OwnRows<'a> = Rows<&'a mut [u16], &'a mut [Sidecar]>;

impl Planes {
    pub fn rows(&self) -> ReadRows<'_> {
        let Self { index, strips, sidecars, colors, .. } = self;
        Rows { index: *index, strips, sidecars, colors }
    }

    pub fn own_rows(&mut self) -> OwnRows<'_> {
        let Self { index, strips, sidecars, colors, .. } = self;
        Rows { index: *index, strips, sidecars, colors }
    }

    /// Each row of tiles by itself, from the top.
    pub fn bands(&mut self) -> impl Iterator<Item = OwnRows<'_>> {
        let (index, margin, rows) = (self.index, MARGIN as usize, TILE as usize);
        let (strips, cells) = (index.strips_per_row(), index.layout.width as usize);
        let bands = (self.strips[margin * strips..].chunks_mut(rows * strips))
            .zip(self.sidecars[margin * cells..].chunks_mut(rows * cells));
        let mut colors =
            self.colors.get_mut(margin * cells..).unwrap_or_default().chunks_mut(rows * cells);
        (0..).step_by(rows).zip(bands).map(move |(top, (strips, sidecars))| Rows {
            index: Index { top, ..index },
            strips,
            sidecars,
            colors: colors.next().unwrap_or_default(),
        })
    }
}

impl<Strips: AsRef<[u16]>, Sidecars: AsRef<[Sidecar]>> Rows<Strips, Sidecars> {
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
        let bit = self.bits(x, y);
        let nibble = |first: usize| (0..4).fold(0, |id, i| id | bit(ID_PLANES[first + i]) << i);
        if self.index.layout.wide { nibble(0) | nibble(4) << 4 } else { nibble(0) }
    }

    #[inline(always)]
    pub fn grain(&self, x: i32, y: i32) -> Grain {
        let bit = self.bits(x, y);
        let carried = || self.sidecars.as_ref()[self.index.sidecar(x, y)];
        Grain {
            id: self.id(x, y),
            heading: bit(FROM_RIGHT) | bit(FROM_LEFT) << 1,
            sidecar: if bit(CARRIES) != 0 { carried() } else { 0 },
            color: self.colors.as_ref().get(self.index.sidecar(x, y)).copied().unwrap_or(0),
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

    #[inline(always)]
    pub fn is_colored(&self) -> bool {
        !self.colors.is_empty()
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
        let emptied = fill(CARRIES, (new.sidecar != 0).into());
        for bit in ones(if new.sidecar == 0 { emptied } else { cells }) {
            self.sidecars[index.sidecar(x + bit as i32, y)] = new.sidecar;
        }
        for bit in ones(if self.colors.is_empty() { 0 } else { cells }) {
            self.colors[index.sidecar(x + bit as i32, y)] = new.color;
        }
        changed
    }

    /// Turns the plugs of an unshifted block row to air that has acted.
    #[inline(always)]
    pub fn unplug(&mut self, rules: &Rules, x: i32, y: i32) {
        let (index, at) = (self.index, self.index.strip(x, y));
        let read = |strips: &[u16], plane| index.read(0u32, strips, at, plane);
        let marked = read(self.strips, FROM_RIGHT);
        if marked == 0 {
            return;
        }
        let plugs = marked & !rules.is.loose.of(&index.ids(0, self.strips, at));
        if plugs == 0 {
            return;
        }
        for plane in ones(rules.plug).map(|bit| ID_PLANES[bit as usize]).chain([FROM_RIGHT]) {
            let word = read(self.strips, plane) & !plugs;
            index.write(self.strips, at, plane, word);
        }
        let acted = read(self.strips, ACTED) | plugs;
        index.write(self.strips, at, ACTED, acted);
    }

    /// The same, for a caller that sees to the flags.
    #[inline(always)]
    pub fn put(&mut self, x: i32, y: i32, old: Grain, new: Grain) {
        let (strips, pitch) = (&mut self.strips[self.index.strip(x, y)..], self.index.pitch);
        let mut flip = |plane: usize, bit: u32| {
            strips[plane * pitch] ^= (bit as u16 & 1) << (x as u32 % STRIP);
        };
        let (id, heading) = (old.id ^ new.id, old.heading ^ new.heading);
        ones(id).for_each(|bit| flip(ID_PLANES[bit as usize & 7], 1));
        flip(FROM_RIGHT, heading);
        flip(FROM_LEFT, heading >> 1);
        if old.sidecar != new.sidecar {
            flip(CARRIES, u32::from((old.sidecar == 0) != (new.sidecar == 0)));
            self.sidecars[self.index.sidecar(x, y)] = new.sidecar;
        }
        if old.color != new.color {
            self.colors[self.index.sidecar(x, y)] = new.color;
        }
    }
}
