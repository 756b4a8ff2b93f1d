//! One cell as a game reads it.

use super::heat::Heat;
use crate::{Error, MaterialId, Result};

/// How full a cell is, in steps of 1/4096.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Mass(pub(crate) u16);

impl Mass {
    /// The mass of air.
    pub const ZERO: Self = Self(0);
    /// A full cell, 1.0.
    pub const FULL: Self = Self(4096);
    /// The most that a cell holds, 1.02.
    pub const MAX: Self = Self(4178);

    /// The nearest step. 0 or less is [`Mass::ZERO`], and anything positive is at least one step.
    ///
    /// # Errors
    /// If `mass` is above 1.02 or not finite.
    pub fn new(mass: f32) -> Result<Self> {
        if !mass.is_finite() || mass > Self::MAX.to_f32() {
            return Err(Error::out_of_range("mass", mass, "a finite number up to 1.02"));
        }
        let steps = (mass * f32::from(Self::FULL.0)).round() as u16;
        Ok(if mass > 0.0 { Self(steps.max(1)) } else { Self::ZERO })
    }

    /// The exact value, where 1.0 is full.
    pub fn to_f32(self) -> f32 {
        f32::from(self.0) / f32::from(Self::FULL.0)
    }
}

/// A side of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Toward lower x.
    Left,
    /// Toward higher x.
    Right,
}

/// A cell's material and sidecars. The default is air.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cell {
    /// What it holds.
    pub material: MaterialId,
    /// In ticks: its age if it burns or has a lifetime, or how long it has lain still if it settles.
    pub timer: u16,
    /// The side that a liquid or gas came from on its last sideways move.
    pub flow_source: Option<Side>,
    /// Zero for air, and full for any material that is not mass-tracked.
    pub mass: Mass,
    /// Whether it is in flight, and only passing through this place.
    pub flying: bool,
    /// Whether it belongs to a [body](crate::bodies), and not to the terrain.
    pub in_body: bool,
    /// Its own colour, in sRGB, which it keeps until its material changes. It never affects a tick.
    pub color: Option<[u8; 3]>,
    /// [`Materials::temperature`](crate::Materials::temperature) reads it.
    pub(crate) heat: Heat,
}

impl Cell {
    /// A cell just written: full unless it is air, with no history.
    pub(crate) fn fresh(material: MaterialId) -> Self {
        let mass = if material == MaterialId::AIR { Mass::ZERO } else { Mass::FULL };
        Self { material, mass, ..Self::default() }
    }
}

/// A quantity of one material.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Amount {
    /// The material.
    pub material: MaterialId,
    /// How many cells.
    pub cells: u64,
    /// Their mass, exactly, where a full cell is 1.0.
    pub mass: f64,
}

/// Cells and steps of mass, by material id.
#[derive(Clone, Debug)]
pub(crate) struct Tally(pub Vec<[u64; 2]>);

impl Tally {
    pub fn new(materials: usize) -> Self {
        Self(vec![[0; 2]; materials])
    }

    pub fn add(&mut self, material: MaterialId, cells: u32, each: Mass) {
        let [count, steps] = &mut self.0[usize::from(material.0)];
        *count += u64::from(cells);
        *steps += u64::from(cells) * u64::from(each.0);
    }

    /// Counts mass that came or went in a cell that stayed.
    pub fn add_mass(&mut self, material: MaterialId, steps: u32) {
        self.0[usize::from(material.0)][1] += u64::from(steps);
    }

    /// The materials counted at least once, air left out.
    pub fn amounts(&self) -> Vec<Amount> {
        let counted = self.0.iter().enumerate().skip(1).filter(|(_, [_, steps])| *steps > 0);
        let amount = |(id, &[cells, steps]): (usize, &[u64; 2])| Amount {
            material: MaterialId(id as u8),
            cells,
            mass: steps as f64 / f64::from(Mass::FULL.0),
        };
        counted.map(amount).collect()
    }
}

/// What an edit has done.
#[derive(Clone, Debug)]
pub(crate) struct Turnover {
    pub removed: Tally,
    pub written: Tally,
}

impl Turnover {
    pub fn new(materials: usize) -> Self {
        Self { removed: Tally::new(materials), written: Tally::new(materials) }
    }

    /// Counts a change of mass, from and to some steps, in a cell that kept its material.
    pub fn refill(&mut self, material: MaterialId, from: u32, to: u32) {
        self.removed.add_mass(material, from.saturating_sub(to));
        self.written.add_mass(material, to.saturating_sub(from));
    }
}
