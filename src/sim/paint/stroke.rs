//! An edit cut into per-tile masks: the form in which both backends apply it.

use crate::base::color::Color;
use crate::base::fixed::{capped, scale_down};
use crate::layout::TILE;
use crate::rules::random;
use crate::{CellPos, Mass, MaterialId, MaterialSet};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Cells that hold the material already are left alone.
    Paint,
    /// Cells that hold the material already take the mass.
    PaintMass,
    /// Only air takes the material; every cell takes the mass.
    SetMass,
    Wake,
    /// Only the brush's [`Force`] acts.
    Force,
    /// Only the colour is written.
    Stain,
    /// Mass is removed, or added, until the brush's limit is reached.
    Take,
    Give,
    /// The brush's `temperature` is added to each cell's.
    Heat,
}

impl Mode {
    pub fn sets_mass(self) -> bool {
        matches!(self, Self::PaintMass | Self::SetMass)
    }

    pub fn is_measured(self) -> bool {
        matches!(self, Self::Take | Self::Give)
    }
}

/// How a stroke throws cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Force {
    Throw(Throw),
    Blast(Blast),
}

/// What a stroke does to each cell under its mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Brush {
    pub mode: Mode,
    pub material: MaterialId,
    /// The mass to write, which is never zero.
    pub mass: Mass,
    /// The materials that may be replaced: the edit's filter, less those that are too hard for it.
    pub replaces: MaterialSet,
    /// A [`random::threshold`].
    pub fill: u32,
    pub key: u32,
    pub force: Option<Force>,
    pub color: Color,
    /// In steps, for the cells that it writes or finds as it would write them.
    pub temperature: Option<i32>,
    /// The steps of mass that a whole edit may take or give.
    pub limit: u32,
    /// The world's top left cell, in the plane.
    pub origin: CellPos,
}

impl Brush {
    /// Whether it can change anything but air, and so a flyer or a body.
    pub fn overwrites(&self) -> bool {
        self.replaces & !MaterialSet::from(MaterialId::AIR) != MaterialSet::NONE
    }

    /// Whether its fill takes in a cell.
    pub fn reaches(&self, x: i32, y: i32) -> bool {
        random::roll(self.key, self.origin.plus(x, y), self.fill)
    }
}

/// The part of an edit that falls in one tile.
#[derive(Clone, Debug)]
pub struct Stroke {
    pub tile: [u32; 2],
    pub brush: Brush,
    pub rows: [u32; TILE as usize],
    /// A colour for each cell of the tile, which takes the place of the brush's.
    pub colors: Option<Arc<[Color]>>,
}

impl Stroke {
    pub fn color_at(&self, x: i32, y: i32) -> Color {
        let at = (y as u32 % TILE * TILE + x as u32 % TILE) as usize;
        self.colors.as_ref().map_or(self.brush.color, |colors| colors[at])
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Blast {
    pub center: [i32; 2],
    pub radius: i32,
    pub power: u32,
}

/// A velocity in steps of 1/128, and a byte whose meaning depends on the cause: an explosion's fire,
/// whether an edit is a blast, or else the cell's unrest. Zero is no throw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Throw(pub u32);

impl Throw {
    pub fn new(velocity: [i32; 2], note: u32) -> Self {
        let [x, y] = velocity.map(|speed| (scale_down(capped(speed), 3) + 2048) as u32);
        Self(x | y << 12 | note << 24)
    }

    pub fn is_none(self) -> bool {
        self.0 == 0
    }

    pub fn velocity(self) -> [i32; 2] {
        [self.0, self.0 >> 12].map(|bits| ((bits & 0xfff) as i32 - 2048) * 8)
    }

    pub fn note(self) -> u32 {
        self.0 >> 24
    }
}
