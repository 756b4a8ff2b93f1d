//! Chance is a hash of the seed, the tick and a position, so it does not matter who asks first.

use super::grid::Pos;

/// Each value is a salt, which keeps one use of chance independent of the others.
#[derive(Clone, Copy)]
pub enum Purpose {
    ReactionOrder = 0x7ed5_5d16,
    ReactionBeside = 0x2c1b_3c6d,
    ReactionBelow = 0x5836_78da,
    Decay = 0x297a_2d39,
}

/// The key of one tick.
#[derive(Clone, Copy)]
pub struct Chance(pub u32);

impl Chance {
    pub fn new(seed: u64, tick: u32) -> Self {
        let words = [seed as u32, (seed >> 32) as u32, tick, 0];
        Self(words.iter().fold(0x9e37_79b9, |key, word| mix(key ^ word).wrapping_add(0x9e37_79b9)))
    }

    /// Ties in movement fall the same way whatever the world's seed.
    pub fn for_movement(tick: u32) -> Self {
        Self::new(u64::MAX, tick)
    }

    pub fn of(self, purpose: Purpose) -> Self {
        Self(self.0 ^ purpose as u32)
    }

    pub fn number(self, at: Pos) -> u32 {
        mix(mix(self.0 ^ at.y as u32).wrapping_add(at.x as u32))
    }

    pub fn happens(self, at: Pos, chance: f64) -> bool {
        f64::from(self.number(at) / 256) / 2f64.powi(24) < chance
    }
}

/// Independent tosses from one number.
pub fn coins<const N: usize>(number: u32) -> [bool; N] {
    std::array::from_fn(|digit| number / 2u32.pow(digit as u32) % 2 == 1)
}

pub fn mix(mut number: u32) -> u32 {
    number = (number ^ number >> 16).wrapping_mul(0x7feb_352d);
    number = (number ^ number >> 15).wrapping_mul(0x846c_a68b);
    number ^ number >> 16
}
