//! Deterministic falling-sand worlds in wgpu compute shaders, with a bit-identical CPU twin.
//!
//! Build a level in a [`Bitmap`] with [`Edit`]s, and run it as a [`World`], on your own wgpu device
//! or on the CPU. [`render`] draws it in your render pass; [`query`], [`colliders`] and [`islands`]
//! work on its [mirror](World::mirror).
//!
//! ```
//! use grainfall::{Bitmap, Edit, Gpu, Grid, MaterialId, Materials, Rect, World};
//!
//! let materials = Materials::builder().change("water", |water| water.mass_tracked = true).build()?;
//! let mut level = Bitmap::new(Grid::new(256, 128)?, materials);
//! level.apply(&Edit::paint(Rect::new(0, 64, 64, 64), MaterialId::WATER))?;
//!
//! let mut world = match Gpu::wait_open() {
//!     Ok(gpu) => World::on_gpu(&gpu.device, &gpu.queue, level)?,
//!     Err(_) => World::on_cpu(level)?,
//! };
//! world.step(None, 200)?;
//!
//! let end = world.wait_snapshot()?.bitmap;
//! assert!(end.is_at_rest());
//! assert_eq!(end.material((255, 112)), MaterialId::WATER);
//! # Ok::<(), grainfall::Error>(())
//! ```
//!
//! | feature | adds |
//! | --- | --- |
//! | `scene` | scene files and levels from PNG, in `files` |
//! | `save` | `.grain` saves, in `files` |
//! | `endless` (default) | worlds without end, and their stores, in `endless`; not in a browser |
//! | `threads` | the CPU backend on every core, through rayon |
//! | `rapier` | a rapier2d world kept in step with the terrain, in `colliders::rapier` |
//! | `cli` (default) | the `grainfall` command, with `scene`, `save`, `threads` and `rapier`; games should turn it off |

mod bitmap;
pub mod bodies;
mod cell;
pub mod colliders;
mod edges;
mod edit;
#[cfg(all(feature = "endless", not(target_family = "wasm")))]
pub mod endless;
mod error;
mod events;
#[cfg(any(feature = "scene", feature = "save"))]
pub mod files;
mod flight;
mod geometry;
mod gpu;
mod grid;
pub mod islands;
mod layout;
pub mod limits;
mod materials;
mod parts;
mod passes;
mod payload;
pub mod query;
pub mod render;
mod rules;
mod shader;
mod snapshot;
mod window;
mod world;

pub use bitmap::{Bitmap, Mirror, StateHash};
pub use cell::{Amount, Cell, Mass, Side};
pub use edges::Edges;
pub use edit::{Edit, ScheduledEdit, Shape, Stamp};
pub use error::{Error, Result};
pub use events::{Event, EventKind};
pub use flight::{FlyingCell, Velocity};
pub use geometry::{CellPos, ChunkPos, Rect};
pub use gpu::Gpu;
pub use grid::Grid;
pub use materials::{
    Explosion, Kind, Look, Material, MaterialId, MaterialSet, Materials, MaterialsBuilder,
    Reaction, Texture,
};
pub use rules::RULES_VERSION;
pub use snapshot::Snapshot;
pub use wgpu;
pub use world::{EditId, PassTime, Removal, Shaders, Stats, World, WorldOptions, WorldView};

// Games keep these in resources and hand them between threads. In a browser wgpu's own types cannot.
#[cfg(not(target_family = "wasm"))]
const _: () = {
    const fn send_and_sync<T: Send + Sync>() {}
    send_and_sync::<(World, WorldView, WorldOptions, Shaders, Gpu, Error)>();
    send_and_sync::<(Bitmap, Snapshot, Materials, Edit, ScheduledEdit, Removal)>();
    send_and_sync::<(render::Renderer, render::CellReader, render::Photographer, render::Picture)>(
    );
    send_and_sync::<(colliders::Colliders, islands::Search, islands::Island)>();
    #[cfg(feature = "endless")]
    send_and_sync::<(endless::Stream, endless::StreamError)>();
    #[cfg(feature = "rapier")]
    send_and_sync::<colliders::rapier::Terrain>();
};

/// Has the manual's examples tested.
#[cfg(all(doctest, feature = "rapier"))]
mod manual {
    #[doc = include_str!("../docs/first-game.md")]
    mod first_game {}
    #[doc = include_str!("../docs/embedding.md")]
    mod embedding {}
    #[doc = include_str!("../docs/bodies.md")]
    mod bodies {}
    #[doc = include_str!("../docs/content.md")]
    mod content {}
    #[doc = include_str!("../docs/web.md")]
    mod web {}
    #[cfg(feature = "endless")]
    #[doc = include_str!("../docs/endless.md")]
    mod endless {}
}
