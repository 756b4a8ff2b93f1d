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
//! assert!((54.0..56.0).contains(&y) && speed.abs() < 0.01);
//! # Ok::<(), grainfall::Error>(())
//! ```

mod blows;
mod forces;
mod form;
mod impacts;
mod news;
pub(crate) mod pieces;
mod shards;
mod tracker;

pub use crate::base::ids::BodyId;
pub use crate::sim::bodies::motion::{Body, Drive, Motion};
pub use crate::sim::bodies::pose::Pose;
pub use form::Form;
pub use impacts::Impact;
pub use news::{Event, Push};
pub use tracker::Tracker;

/// The size of a typical body, in cells. A physics engine's tolerances should suit things of about this size.
pub const TYPICAL_BODY_SIZE: f32 = 20.0;
