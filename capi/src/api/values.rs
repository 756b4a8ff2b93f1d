//! The handles and small values that the other sections share.

use crate::boundary::error::{Result, invalid};
use grainfall as gf;

/// Files in memory, from which levels can be loaded.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LoaderId {
    pub(crate) generation: u64,
}

/// A world's whole state, standing still: a scene, a save or a snapshot.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LevelId {
    pub(crate) generation: u64,
}

/// A running world, with its bodies and characters.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WorldId {
    pub(crate) generation: u64,
}

/// A rigid body made of cells.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct BodyId {
    pub world: WorldId,
    /// It is the same after a save is loaded, and on a client.
    pub number: u64,
}

/// An upright box that walks, jumps, swims and digs.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct CharacterId {
    pub world: WorldId,
    /// It is the same on a client. A player's character has that player's number.
    pub number: u64,
}

/// A material's number in its world. 0 is air.
pub type MaterialId = u8;

/// A point, a size or a velocity. Cell (0, 0) spans 0 to 1 on both axes.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Vec2 {
    pub x: f64,
    pub y: f64,
}

/// A column and a row.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct CellPos {
    pub x: i32,
    pub y: i32,
}

/// A rectangle of cells, from its top left one.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct CellRect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

/// A colour in sRGB. Where a colour is optional, an `a` of 0 means none.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct Rgba {
    pub r: u8,
    pub g: u8,
    pub b: u8,
    pub a: u8,
}

/// C's numbers are signed, so that a negative one is an error here instead of a huge one there.
pub(crate) fn narrow<T: TryFrom<i32>>(number: i32, what: &str) -> Result<T> {
    T::try_from(number).map_err(|_| invalid(format!("{what} cannot be {number}")))
}

impl WorldId {
    pub(crate) fn body(self, body: Option<gf::bodies::BodyId>) -> BodyId {
        body.map_or_else(BodyId::default, |body| BodyId { world: self, number: body.to_bits() })
    }
}

impl From<[f64; 2]> for Vec2 {
    fn from([x, y]: [f64; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Vec2> for [f64; 2] {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        [x, y]
    }
}

impl From<gf::Velocity> for Vec2 {
    fn from(gf::Velocity { x, y }: gf::Velocity) -> Self {
        Self { x: x.into(), y: y.into() }
    }
}

impl From<Vec2> for gf::Velocity {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self::new(x as f32, y as f32)
    }
}

impl From<gf::CellPos> for CellPos {
    fn from(gf::CellPos { x, y }: gf::CellPos) -> Self {
        Self { x, y }
    }
}

impl From<CellPos> for gf::CellPos {
    fn from(CellPos { x, y }: CellPos) -> Self {
        Self { x, y }
    }
}

impl From<gf::Rect> for CellRect {
    fn from(gf::Rect { x, y, width, height }: gf::Rect) -> Self {
        Self { x, y, width: width as i32, height: height as i32 }
    }
}

impl CellRect {
    pub(crate) fn checked(self) -> Result<gf::Rect> {
        let (width, height) = (narrow(self.width, "a width")?, narrow(self.height, "a height")?);
        Ok(gf::Rect::new(self.x, self.y, width, height))
    }
}

impl From<[u8; 3]> for Rgba {
    fn from([r, g, b]: [u8; 3]) -> Self {
        Self { r, g, b, a: 255 }
    }
}

impl Rgba {
    pub(crate) fn rgb(self) -> Option<[u8; 3]> {
        (self.a > 0).then_some([self.r, self.g, self.b])
    }
}
