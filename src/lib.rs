//! Deterministic falling-sand worlds in wgpu compute shaders, with a bit-identical CPU twin.

mod bitmap;
mod cell;
pub mod colliders;
mod cpu;
mod edit;
mod error;
#[cfg(any(feature = "scene", feature = "save"))]
pub mod files;
mod geometry;
mod gpu;
pub mod islands;
mod layout;
pub mod limits;
mod materials;
pub mod query;
pub mod render;
mod rules;
mod snapshot;
mod world;

pub use bitmap::{Bitmap, StateHash};
pub use cell::{Amount, Cell, Mass, Side};
pub use edit::{Edit, ScheduledEdit, Shape, Stamp};
pub use error::{Error, Result};
pub use geometry::{CellPos, ChunkPos, Grid, Rect};
pub use gpu::Gpu;
pub use materials::{
    Kind, Material, MaterialId, MaterialSet, Materials, MaterialsBuilder, Reaction,
};
pub use rules::RULES_VERSION;
pub use snapshot::Snapshot;
pub use wgpu;
pub use world::{EditId, PassTime, Removal, Stats, World};
