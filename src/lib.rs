//! Deterministic falling-sand worlds in wgpu compute shaders, with a bit-identical CPU twin.
//!
//! Build a level in a [`Bitmap`] with [`Edit`]s, and run it as a [`World`], on your own wgpu device
//! or on the CPU. [`render`] draws it in your render pass; [`query`], [`colliders`] and [`islands`]
//! work on its [mirror](World::mirror).
//!
//! ```
//! use grainfall::{Bitmap, Edit, Gpu, Grid, MaterialId, Materials, Rect, World};
//!
//! let mut level = Bitmap::new(Grid::new(256, 128)?, Materials::default());
//! level.apply(&Edit::paint(Rect::new(0, 64, 64, 64), MaterialId::WATER))?;
//!
//! let mut world = match Gpu::wait_open() {
//!     Ok(gpu) => World::on_gpu(&gpu.device, &gpu.queue, level)?,
//!     Err(_) => World::on_cpu(level)?,
//! };
//! world.step(None, 2000)?;
//!
//! let end = world.wait_snapshot()?.bitmap;
//! assert!(end.is_at_rest());
//! assert_eq!(end.material((255, 114)), MaterialId::WATER);
//! # Ok::<(), grainfall::Error>(())
//! ```
//!
//! | feature | adds |
//! | --- | --- |
//! | `scene` | scene files and levels from PNG, in `files`, and `Materials::nature` |
//! | `save` | `.grain` saves, in `files`, and edits as bytes |
//! | `endless` (default) | worlds without end, and their stores, in `endless`; not in a browser |
//! | `net` (default) | a host and clients for multiplayer, in `net` |
//! | `renet` | a UDP transport for those, in `net::udp`; not in a browser |
//! | `desktop` | a window and a loop for a game with no engine, in `desktop`; not in a browser |
//! | `threads` | the CPU backend on every core, through rayon |
//! | `rapier` | a rapier2d world kept in step with the terrain, in `colliders::rapier` |
//! | `cli` (default) | the `grainfall` command, with `scene`, `save`, `desktop`, `threads` and `rapier`; games should turn it off |

#[cfg_attr(feature = "save", macro_use)]
mod base;
mod bitmap;
#[cfg(all(feature = "desktop", not(target_family = "wasm")))]
pub mod desktop;
mod edit;
#[cfg(all(feature = "endless", not(target_family = "wasm")))]
pub mod endless;
mod engine;
#[cfg(any(feature = "scene", feature = "save"))]
pub mod files;
mod layout;
mod materials;
#[cfg(feature = "net")]
pub mod net;
mod physics;
pub mod query;
pub mod render;
mod rules;
mod sim;
mod storage;
mod world;

pub use base::cell::{Amount, Cell, Mass, Side};
pub use base::edges::Edges;
pub use base::error::{Error, Result};
pub use base::events::{BlastEvent, Event, EventKind};
pub use base::geometry::{CellPos, ChunkPos, Rect};
pub use base::grid::Grid;
pub use base::ids::MaterialId;
pub use base::limits;
pub use base::velocity::{FlyingCell, Velocity};
pub use bitmap::Bitmap;
pub use bitmap::digest::StateHash;
pub use bitmap::heat::Temperatures;
pub use bitmap::mirror::Mirror;
pub use bitmap::snapshot::Snapshot;
pub use edit::{Edit, EditId, ScheduledEdit};
pub use engine::gpu::open::Gpu;
pub use materials::{
    Direction, Explosion, Kind, Look, Material, MaterialSet, Materials, MaterialsBuilder,
    PhaseChange, Reaction, Texture,
};
pub use physics::{bodies, characters, colliders, islands};
pub use rules::RULES_VERSION;
pub use sim::paint::shape::Shape;
pub use sim::paint::stamp::Stamp;
pub use wgpu;
pub use world::{Checksum, PassTime, Removal, Shaders, Stats, World, WorldOptions, WorldView};

// Games keep these in resources and hand them between threads. In a browser wgpu's own types cannot.
#[cfg(not(target_family = "wasm"))]
const _: () = {
    const fn send_and_sync<T: Send + Sync>() {}
    send_and_sync::<(World, WorldView, WorldOptions, Shaders, Gpu, Error)>();
    send_and_sync::<(Bitmap, Snapshot, Materials, Edit, ScheduledEdit, Removal)>();
    send_and_sync::<(render::Renderer, render::CellReader, render::Photographer, render::Picture)>(
    );
    send_and_sync::<(colliders::Colliders, islands::Search, islands::Island)>();
    send_and_sync::<characters::Character>();
    #[cfg(feature = "net")]
    send_and_sync::<(net::Host, net::Client, net::NetError)>();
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
    #[doc = include_str!("../docs/light.md")]
    mod light {}
    #[doc = include_str!("../docs/editing.md")]
    mod editing {}
    #[doc = include_str!("../docs/colliders.md")]
    mod colliders {}
    #[doc = include_str!("../docs/saving.md")]
    mod saving {}
    #[doc = include_str!("../docs/bodies.md")]
    mod bodies {}
    #[doc = include_str!("../docs/characters.md")]
    mod characters {}
    #[cfg(feature = "net")]
    #[doc = include_str!("../docs/multiplayer.md")]
    mod multiplayer {}
    #[doc = include_str!("../docs/content.md")]
    mod content {}
    #[cfg(feature = "scene")]
    #[doc = include_str!("../docs/heat.md")]
    mod heat {}
    #[doc = include_str!("../docs/web.md")]
    mod web {}
    #[cfg(feature = "endless")]
    #[doc = include_str!("../docs/endless.md")]
    mod endless {}
}
