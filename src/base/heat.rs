//! The units of heat, and the word in which a cell keeps it.

use super::limits::{MAX_TEMPERATURE, MIN_TEMPERATURE};
use std::ops::RangeInclusive;

/// Steps of temperature in a kelvin. A temperature of 0 steps is 0 °C.
pub const KELVIN: i32 = 16;
/// The temperatures that a cell can have, in °C.
pub const TEMPERATURES: RangeInclusive<f64> = MIN_TEMPERATURE..=MAX_TEMPERATURE;
/// The kelvins that an edit or a reaction can add.
pub const WARMINGS: RangeInclusive<f64> =
    MIN_TEMPERATURE - MAX_TEMPERATURE..=MAX_TEMPERATURE - MIN_TEMPERATURE;
pub const COLDEST: i32 = steps(MIN_TEMPERATURE);
pub const HOTTEST: i32 = steps(MAX_TEMPERATURE);

/// The bits of a [`Heat`] that hold its remainder.
pub const REMAINDER_BITS: u32 = 13;
/// More than the magnitude of any [`Heat::rise`]. Adding it makes a sum of heat unsigned.
pub const RISE_BIAS: u32 = 1 << (31 - REMAINDER_BITS);

pub const fn steps(kelvins: f64) -> i32 {
    (kelvins * KELVIN as f64).round() as i32
}

/// How much warmer a cell is than its material's own temperature, latent heat included. So a fresh cell has 0.
///
/// The upper bits are that *rise*, in steps of temperature. A cell's *content* is its rise times its steps of mass,
/// plus the remainder in the lower bits. Conduction and movement work on contents, and so lose nothing to rounding.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Heat(pub u32);

impl Heat {
    #[inline(always)]
    pub fn of_rise(rise: i32) -> Self {
        Self((rise as u32) << REMAINDER_BITS)
    }

    /// The heat of a cell with this content and this mass, which is not zero.
    #[inline(always)]
    pub fn of_content(content: i32, mass: u32) -> Self {
        let biased = (content as u32).wrapping_add(RISE_BIAS.wrapping_mul(mass));
        Self((biased / mass).wrapping_sub(RISE_BIAS) << REMAINDER_BITS | (biased % mass))
    }

    #[inline(always)]
    pub fn rise(self) -> i32 {
        self.0 as i32 >> REMAINDER_BITS
    }

    /// An edit can take a cell's mass and leave its remainder, so that counts only up to a limit.
    #[inline(always)]
    fn remainder(self, mass: u32) -> u32 {
        (self.0 & ((1 << REMAINDER_BITS) - 1)).min(2 * mass - 1)
    }

    #[inline(always)]
    pub fn content(self, mass: u32) -> i32 {
        self.rise() * mass as i32 + self.remainder(mass) as i32
    }

    /// The content that goes with `amount` of a cell's `mass`.
    #[inline(always)]
    pub fn portion(self, mass: u32, amount: u32) -> i32 {
        self.rise() * amount as i32 + (self.remainder(mass) * amount / mass) as i32
    }
}
