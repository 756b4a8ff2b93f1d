//! Keeps a [`rapier2d`] world in step with a grainfall world: [`Terrain`] for the static cells alone,
//! and [`Bodies`] for those and for bodies that stand among the cells.

mod anchor;
mod bodies;
mod fastenings;
mod follow;
mod link;
mod push;
mod terrain;
mod units;

pub use bodies::Bodies;
pub use rapier2d;
pub use terrain::Terrain;
