//! The values that a game gives to, and reads from, cells in flight.

use super::fixed::{ONE, TOP_SPEED};
use crate::{Cell, Error, Result};

/// In cells a tick, with x to the right and y downward.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Velocity {
    /// To the right.
    pub x: f32,
    /// Downward.
    pub y: f32,
}

impl Velocity {
    /// A velocity from its two parts.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub(crate) fn check(self) -> Result<()> {
        if self.x.is_finite() && self.y.is_finite() {
            return Ok(());
        }
        let value = format!("[{}, {}]", self.x, self.y);
        Err(Error::out_of_range("velocity", value, "two finite numbers"))
    }

    /// In the engine's units, shortened to the top speed with its direction kept.
    pub(crate) fn fixed(self) -> [i32; 2] {
        let parts = [self.x, self.y].map(|part| f64::from(part) * f64::from(ONE));
        let excess = (parts[0].abs().max(parts[1].abs()) / f64::from(TOP_SPEED)).max(1.0);
        parts.map(|part| (part / excess).round() as i32)
    }
}

impl From<[f32; 2]> for Velocity {
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<(f32, f32)> for Velocity {
    fn from((x, y): (f32, f32)) -> Self {
        Self { x, y }
    }
}

/// A cell in flight, from [`Bitmap::flying_cells`](crate::Bitmap::flying_cells).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlyingCell {
    /// Its material and sidecars.
    pub cell: Cell,
    /// Where its centre is, in cells. That of cell (0, 0) is at (0.5, 0.5).
    pub position: [f64; 2],
    /// How it is moving.
    pub velocity: Velocity,
}
