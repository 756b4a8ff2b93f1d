//! How a body is moving, and a body as a game reads it.

use super::pose::Pose;
use crate::base::ids::BodyId;
use crate::{Error, Result, Stamp, Velocity};

/// A body as a [`Bitmap`](crate::Bitmap::bodies) has it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Its id.
    pub id: BodyId,
    /// Where it is.
    pub pose: Pose,
    /// Its own cells, unturned. A wader's give only its shape.
    pub cells: Stamp,
    /// Whether it is a [wader](crate::Edit::add_wader).
    pub wader: bool,
}

/// How a body is moving: what scenes and saves hold for a physics engine.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// The body.
    pub body: BodyId,
    /// That of its centre of mass.
    pub velocity: Velocity,
    /// In radians a tick, clockwise on screen.
    pub spin: f32,
    /// What moves it.
    pub drive: Drive,
    /// How many cells the body had when a tracker last checked that it was in one piece. If it has another
    /// number after a load, the damage is still to be dealt with.
    pub(crate) checked_cells: Option<u64>,
    /// Where a pinned body turns, in its own cells, if damage has moved its centre of mass away from there.
    pub(crate) pin: Option<[f32; 2]>,
}

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Drive {
    /// Gravity, and whatever it meets.
    #[default]
    Free,
    /// The same, but it can only turn about the point where its centre of mass was when it was pinned.
    Pinned,
    /// It keeps its velocity and spin whatever it meets.
    Kinematic {
        /// The tick from which it stands still.
        until: Option<u64>,
    },
}

impl Motion {
    /// The speed along either axis, in cells a tick, to which a physics engine should limit a body. One
    /// that went much farther in a tick would jump over the cells in its way.
    pub const MAX_SPEED: f32 = 10.0;
    /// The spin, in radians a tick, to which a physics engine should limit a body.
    pub const MAX_SPIN: f32 = 0.5;

    /// The motion of a free body at rest.
    pub fn new(body: BodyId) -> Self {
        let (velocity, spin, drive, checked_cells, pin) = Default::default();
        Self { body, velocity, spin, drive, checked_cells, pin }
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.velocity.check()?;
        if let Some(along) =
            self.pin.into_iter().flatten().find(|along| !(-1024.0..=1024.0).contains(along))
        {
            return Err(Error::out_of_range("a pin's coordinate", along, "from -1024 to 1024"));
        }
        if self.spin.is_finite() {
            Ok(())
        } else {
            Err(Error::out_of_range("spin", self.spin, "finite"))
        }
    }
}
