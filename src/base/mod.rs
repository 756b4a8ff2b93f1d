//! Plain values that every other part uses.

pub mod cell;
#[cfg(feature = "save")]
#[macro_use]
pub mod codec;
pub mod color;
pub mod edges;
pub mod error;
pub mod events;
pub mod fixed;
pub mod geometry;
pub mod grid;
pub mod heat;
pub mod ids;
pub mod limits;
pub mod velocity;
