//! What a game says about light.

use super::frame::{Frame, HORIZON};
use crate::base::error::check_range;
use crate::base::limits::MAX_LIGHT_REACH;
use crate::{CellPos, MaterialId, Materials, Result};
use std::f32::consts::TAU;

/// How a renderer lights a world. By default the levels are those of the world's air, which a scene
/// sets with `daylight` and `least_light`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Lighting {
    daylight: Option<f32>,
    least_light: Option<f32>,
    horizon: Option<i32>,
    pub(super) hides_blasts: bool,
}

impl Lighting {
    /// The least light where neither the renderer nor the world sets it.
    pub const DEFAULT_LEAST_LIGHT: f64 = 0.15;

    /// How bright the sky's light is, from 0 for night to 1.
    pub const fn with_daylight(self, level: f32) -> Self {
        Self { daylight: Some(level), ..self }
    }

    /// How bright a cell is that no light reaches, from 0 to 1. At 1 nothing is dark.
    pub const fn with_least_light(self, level: f32) -> Self {
        Self { least_light: Some(level), ..self }
    }

    /// For an endless world: the row of its lowest open ground. Daylight fades out in the 192 rows below
    /// that, and none enters a window whose top edge is lower.
    pub const fn with_horizon(self, y: i32) -> Self {
        Self { horizon: Some(y), ..self }
    }

    /// Draws no flash, smoke or scorch for blasts, for a game that has effects of its own.
    pub const fn without_blasts(self) -> Self {
        Self { hides_blasts: true, ..self }
    }

    /// The daylight and the least light.
    pub(super) fn levels(self, materials: &Materials) -> Result<[f32; 2]> {
        let air = materials.get(MaterialId::AIR);
        let level = |name, own: Option<f32>, of_air: Option<f64>, default| {
            let level = own.unwrap_or(of_air.unwrap_or(default) as f32);
            check_range(name, level, 0.0..=1.0).map(|()| level)
        };
        Ok([
            level("daylight", self.daylight, air.and_then(|air| air.daylight), 1.0)?,
            level(
                "least_light",
                self.least_light,
                air.and_then(|air| air.least_light),
                Self::DEFAULT_LEAST_LIGHT,
            )?,
        ])
    }

    pub(super) fn place_horizon(self, frame: &mut Frame) {
        // Further than any row of a world, but leaving room for the shader to subtract one.
        const FAR: i32 = 1 << 24;
        frame.horizon =
            self.horizon.map_or(FAR, |y| y.saturating_sub(frame.origin[1]).clamp(-FAR, FAR));
        frame.flags |= HORIZON * u32::from(self.horizon.is_some());
    }
}

/// A light of the game's own, such as a lamp. Solids cast its shadows, and liquids and gases tint it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Light {
    /// A world point.
    pub position: [f64; 2],
    /// Red, green and blue, in sRGB.
    pub color: [u8; 3],
    /// The distance at which it has faded to nothing, up to [`MAX_LIGHT_REACH`] cells.
    pub reach: f32,
    /// From 0 to 16. At 1, what is next to it looks much as it does by day.
    pub intensity: f32,
    /// The axis of its cone, of any length. With none, it shines all round.
    pub direction: [f32; 2],
    /// The whole angle of its cone, from 0 to 2π radians.
    pub angle: f32,
}

impl Light {
    /// A light that shines all round.
    pub const fn point(position: [f64; 2], color: [u8; 3], reach: f32) -> Self {
        Self { position, color, reach, intensity: 1.0, direction: [0.0; 2], angle: TAU }
    }

    /// Sets its [`intensity`](Self::intensity).
    pub const fn with_intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Narrows it to a cone that is `angle` radians wide.
    pub const fn with_cone(self, direction: [f32; 2], angle: f32) -> Self {
        Self { direction, angle, ..self }
    }

    /// Whether a renderer can draw it.
    ///
    /// # Errors
    /// If one of its numbers is out of range.
    pub fn check(&self) -> Result<()> {
        CellPos::containing(self.position)?;
        check_range("a light's reach", self.reach, 0.0..=MAX_LIGHT_REACH)?;
        check_range("a light's intensity", self.intensity, 0.0..=16.0)?;
        check_range("a light's angle", self.angle, 0.0..=TAU)?;
        self.direction
            .iter()
            .try_for_each(|&along| check_range("a light's direction", along, -1e9..=1e9))
    }
}
