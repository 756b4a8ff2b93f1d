//! Rigid bodies that stand among the cells.
//!
//! A body is a small bitmap of static materials, with a pose that you or your physics engine set. Its
//! cells hold up sand, keep water in or out, burn, react and are carved, and what it moves into is pushed
//! aside. Adding, moving and removing one are [edits](crate::Edit::add_body), so replays stay exact.
//!
//! A [`Tracker`] brings back what the cells do to the bodies, for any physics engine. With the `rapier`
//! feature, `colliders::rapier::Bodies` does it all in one call a frame.
//!
//! ```
//! use grainfall::bodies::{Pose, Tracker};
//! use grainfall::{Bitmap, CellPos, Edit, Grid, MaterialId, Materials, Rect, Stamp, World};
//!
//! let mut level = Bitmap::new(Grid::new(96, 96)?, Materials::default());
//! level.apply(&Edit::paint(Rect::new(0, 60, 96, 36), MaterialId::WATER))?;
//! let (mut world, mut tracker) = (World::on_cpu(level)?, Tracker::new());
//! let cells = Stamp::from_fn(20, 10, |_| MaterialId::WOOD)?;
//! let raft = tracker.add(&mut world, cells, CellPos::new(38, 40))?;
//!
//! // A physics engine for one body, which only rises and falls.
//! let (mass, mut y, mut speed) = (120.0, 40.0, 0.0);
//! for _ in 0..300 {
//!     tracker.update(&mut world)?;
//!     let push = tracker.push(&world, raft, [0.0, speed], 0.0).unwrap_or_default();
//!     speed += world.mirror().gravity() + push.force[1] / mass;
//!     y += f64::from(speed);
//!     tracker.place(&mut world, [(raft, Pose::new([38.0, y], 0.0)?)])?;
//!     world.step(None, 1)?;
//! }
//! assert!((51.0..55.0).contains(&y) && speed.abs() < 0.01);
//! # Ok::<(), grainfall::Error>(())
//! ```

mod form;
mod grip;
mod motions;
mod news;
pub(crate) mod pieces;
mod pose;
mod tracker;

pub use form::Form;
pub(crate) use motions::Motions;
pub use news::{Event, Push};
pub use pose::Pose;
pub use tracker::Tracker;

use crate::{Error, Result, Stamp, Velocity};

/// In cells. A physics engine's tolerances should be made for things of about this size.
pub const TYPICAL_BODY_SIZE: f32 = 20.0;

/// Names a body for as long as it exists: across saves, and while it is parked outside a window.
///
/// A world never hands out an id twice, so a stale one names nothing. It never hands out one that
/// [`new`](Self::new) can make, either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub(crate) u64);

impl BodyId {
    /// The first that a world hands out.
    pub(crate) const FIRST_ISSUED: Self = Self(1 << 16);
    /// For a body that has yet to be given an id, or that exists only within one edit.
    pub(crate) const UNNAMED: Self = Self(u64::MAX);

    /// An id of your own choice, for a body that you [add](crate::Edit::add_body) and move by script. A
    /// scene's bodies have these too, counting from 0.
    pub const fn new(number: u16) -> Self {
        Self(number as u64)
    }

    /// The id as a number, to keep in your own saves and messages.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The reverse of [`to_bits`](Self::to_bits).
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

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
}

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Drive {
    /// Gravity, and whatever it meets.
    #[default]
    Free,
    /// The same, but it can only turn about its centre of mass.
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
    /// The same for its spin, in radians a tick.
    pub const MAX_SPIN: f32 = 0.5;

    /// That of a free body at rest.
    pub fn new(body: BodyId) -> Self {
        let (velocity, spin, drive, checked_cells) = Default::default();
        Self { body, velocity, spin, drive, checked_cells }
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.velocity.check()?;
        if self.spin.is_finite() {
            Ok(())
        } else {
            Err(Error::out_of_range("spin", self.spin, "finite"))
        }
    }
}
