//! What a material's kind and options mean for movement.

use super::grid::Way;
use grainfall::{Kind, Material};

/// The weight of air.
pub const AIR: u32 = 10;

pub trait Movement {
    /// Its rank, in tenths.
    fn weight(&self) -> u32;
    /// The way that it goes when it is free.
    fn way(&self) -> Way;
    /// Whether it moves by itself. Air and fire only make way.
    fn is_mobile(&self) -> bool;
    /// The most cells in one sideways move.
    fn stride(&self) -> usize;
    fn channel(&self) -> Channel;
}

impl Movement for Material {
    fn weight(&self) -> u32 {
        match (self.rank, self.kind) {
            (Some(rank), _) => (rank * 10.0).round() as u32,
            (None, Kind::Air) => AIR,
            (None, Kind::Fire) => 20,
            (None, Kind::Oil) => 30,
            (None, Kind::Water) => 40,
            (None, Kind::Sand) => 50,
            (None, _) => 0,
        }
    }

    fn way(&self) -> Way {
        let rises = self.weight() < AIR || (self.weight() == AIR && self.kind == Kind::Gas);
        if rises { Way::Up } else { Way::Down }
    }

    fn is_mobile(&self) -> bool {
        self.kind == Kind::Sand || self.kind.is_fluid()
    }

    fn stride(&self) -> usize {
        if self.kind.is_fluid() { self.flow_distance.unwrap_or(4) as usize } else { 0 }
    }

    fn channel(&self) -> Channel {
        Channel { way: self.way(), displaces: self.displaces.then(|| self.weight()) }
    }
}

/// All that decides where a material can go sideways.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Channel {
    pub way: Way,
    /// Its weight, if it displaces.
    pub displaces: Option<u32>,
}

impl Channel {
    pub fn enters(self, other: &Material) -> bool {
        other.kind == Kind::Air || (other.kind.is_fluid() && self.prevails_over(other))
    }

    /// No two materials prevail over each other, or they would trade places for ever.
    pub fn prevails_over(self, other: &Material) -> bool {
        self.displaces.is_some_and(|weight| match self.way {
            Way::Up => other.weight() > weight && other.way() == Way::Up,
            _ => other.weight() < weight,
        })
    }
}
