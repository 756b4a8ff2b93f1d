//! What a character is like, and what its player asks of it.

use crate::base::error::check_range;
use crate::{MaterialSet, Result};

/// What a character is like. Speeds are in cells a tick. Write it with `..Default::default()`, as it may gain fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CharacterOptions {
    /// The width of its box, from 2 to 24 cells, and the height, from 2 to 64.
    pub size: [u32; 2],
    /// How fast it walks, up to 4.
    pub speed: f32,
    /// In cells, up to 100.
    pub jump_height: f32,
    /// The highest step that it walks up, up to 16 cells.
    pub step_height: u32,
    /// The steepest slope that it walks up, as rise over run, up to 4. Sand lies at 1.
    pub max_slope: f32,
    /// From 0.1 to 10. Below 1, it floats in water.
    pub density: f32,
    /// How fast it swims, up to 4.
    pub swim_speed: f32,
    /// How fast it [digs](Controls::dig) through sand, up to 1.
    pub dig_speed: f32,
    /// How hard it pushes bodies, in its own weights, up to 100.
    pub strength: f32,
    /// How fast it rises while [`up`](Controls::up) is held in the air, as with a jetpack, up to 4. At 0 it only jumps.
    pub fly_speed: f32,
    /// The solid materials that it walks through, such as leaves. It still [touches](super::Contacts::touches) them.
    pub passes_through: MaterialSet,
}

impl Default for CharacterOptions {
    fn default() -> Self {
        Self {
            size: [6, 14],
            speed: 0.9,
            jump_height: 18.0,
            step_height: 3,
            max_slope: 1.5,
            density: 0.8,
            swim_speed: 0.6,
            dig_speed: 0.12,
            strength: 2.5,
            fly_speed: 0.0,
            passes_through: MaterialSet::NONE,
        }
    }
}

impl CharacterOptions {
    pub(super) fn check(&self) -> Result<()> {
        check_range("a character's width", self.size[0], 2..=24)?;
        check_range("a character's height", self.size[1], 2..=64)?;
        check_range("speed", self.speed, 0.0..=4.0)?;
        check_range("jump_height", self.jump_height, 0.0..=100.0)?;
        check_range("step_height", self.step_height, 0..=16)?;
        check_range("max_slope", self.max_slope, 0.0..=4.0)?;
        check_range("density", self.density, 0.1..=10.0)?;
        check_range("swim_speed", self.swim_speed, 0.0..=4.0)?;
        check_range("dig_speed", self.dig_speed, 0.0..=1.0)?;
        check_range("fly_speed", self.fly_speed, 0.0..=4.0)?;
        check_range("strength", self.strength, 0.0..=100.0)
    }

    /// A cell of water has mass 1.
    pub(super) fn mass(&self) -> f32 {
        (self.size[0] * self.size[1]) as f32 * self.density
    }
}

/// What a player is holding down. Write it with `..Default::default()`, as it may gain fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// From −1, for left at full speed, to 1.
    pub walk: f32,
    /// Jumps, flies, swims up, climbs out of the water at a bank, or digs up.
    pub up: bool,
    /// Dives, or digs down.
    pub down: bool,
    /// Works its way through the sand that it is in, in the direction of the other controls.
    pub dig: bool,
}

impl Controls {
    /// `walk` is clamped, and rounded to a byte. A character goes by that on every machine.
    pub(crate) fn to_bits(self) -> u16 {
        let buttons = u8::from(self.up) | u8::from(self.down) << 1 | u8::from(self.dig) << 2;
        u16::from_le_bytes([(self.walk.clamp(-1.0, 1.0) * 127.0).round() as i8 as u8, buttons])
    }

    pub(crate) fn from_bits(bits: u16) -> Self {
        let [walk, buttons] = bits.to_le_bytes();
        let [up, down, dig] = [1, 2, 4].map(|bit| buttons & bit != 0);
        Self { walk: (f32::from(walk as i8) / 127.0).max(-1.0), up, down, dig }
    }

    /// −1 for up and 1 for down.
    pub(super) fn vertical(self) -> f32 {
        f32::from(self.down) - f32::from(self.up)
    }
}
