//! Where a body is, in fixed point.

use super::constants::cos_sin;
use crate::base::error::check_range;
use crate::base::fixed::ONE;
use crate::base::limits::MAX_BODY_COORDINATE;
use crate::{CellPos, Error, Result};
use std::f64::consts::TAU;

/// The steps in a whole turn.
const TURN: f64 = 65_536.0;

/// Where the top left corner of a body's cells is, and how far they are turned about it.
///
/// It is rounded to 1/1024 of a cell and 1/65,536 of a turn, so it is the same on every machine. A
/// [`CellPos`] converts into an unturned one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pose {
    /// In steps of 1/[`ONE`].
    pub(crate) at: [i64; 2],
    pub(crate) turn: u16,
}

impl Pose {
    /// A pose from a position in cells, and an angle in radians, clockwise on screen.
    ///
    /// # Errors
    /// If a number is not finite, or the position is past [`MAX_BODY_COORDINATE`].
    pub fn new(position: [f64; 2], angle: f32) -> Result<Self> {
        if !angle.is_finite() {
            return Err(Error::out_of_range("angle", angle, "finite"));
        }
        position.into_iter().try_for_each(check_coordinate)?;
        let turn = ((f64::from(angle) / TAU).rem_euclid(1.0) * TURN).round() as u32 as u16;
        Ok(Self { at: position.map(|along| (along * f64::from(ONE)).round() as i64), turn })
    }

    /// In cells.
    pub fn position(self) -> [f64; 2] {
        self.at.map(|along| along as f64 / f64::from(ONE))
    }

    /// In radians, from −π to π.
    pub fn angle(self) -> f32 {
        (f64::from(self.turn as i16) / TURN * TAU) as f32
    }

    /// Where in the world a point of the body is. Both are in cells.
    pub fn to_world(self, [x, y]: [f32; 2]) -> [f64; 2] {
        let ([left, top], [x, y]) = (self.position(), [x, y].map(f64::from));
        let [cos, sin] = cos_sin(self.turn).map(|part| f64::from(part) / 65_536.0);
        [left + cos * x - sin * y, top + sin * x + cos * y]
    }

    /// The reverse of [`to_world`](Self::to_world).
    pub fn to_body(self, [x, y]: [f64; 2]) -> [f32; 2] {
        let [x, y] = [x - self.position()[0], y - self.position()[1]];
        let [cos, sin] = cos_sin(self.turn).map(|part| f64::from(part) / 65_536.0);
        [cos * x + sin * y, cos * y - sin * x].map(|along| along as f32)
    }

    /// The pose of a part of the body, whose own top left cell is `corner`.
    pub(crate) fn of_part(self, corner: CellPos) -> Self {
        let ([cos, sin], x, y) = (cos_sin(self.turn), corner.x, corner.y);
        let offset = [cos * x - sin * y, sin * x + cos * y];
        Self { at: [0, 1].map(|axis| self.at[axis] + i64::from((offset[axis] + 32) >> 6)), ..self }
    }

    /// The pose relative to `corner`. A distant one is clamped, which keeps the passes' sums within 32 bits and
    /// still leaves it well outside any world.
    pub(crate) fn counted_from(self, corner: CellPos) -> Self {
        let (corner, most) = (Self::from(corner).at, 500_000 * i64::from(ONE));
        Self { at: [0, 1].map(|axis| (self.at[axis] - corner[axis]).clamp(-most, most)), ..self }
    }

    pub(crate) fn check(self) -> Result<()> {
        self.position().into_iter().try_for_each(check_coordinate)
    }
}

impl From<CellPos> for Pose {
    fn from(corner: CellPos) -> Self {
        Self { at: [corner.x, corner.y].map(|along| i64::from(along) * i64::from(ONE)), turn: 0 }
    }
}

fn check_coordinate(along: f64) -> Result<()> {
    let most = f64::from(MAX_BODY_COORDINATE);
    check_range("a body's coordinate", along, -most..=most)
}
