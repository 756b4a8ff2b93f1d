//! The largest inputs that grainfall accepts. Anything past them is an error.
//!
//! Later releases may raise these numbers, and never lower them; the least gravity may only fall.

/// Cells along either side of a world.
pub const MAX_SIDE: u32 = 32_768;
/// Cells in a world: 2²⁸, or 2²⁵ in WebAssembly's 4 GB. A device's buffer limits may allow fewer.
pub const MAX_CELLS: u64 = if cfg!(target_family = "wasm") { 1 << 25 } else { 1 << 28 };
/// Cells along the side of a chunk.
pub const MAX_CHUNK_SIZE: u32 = 1024;
/// Registered materials, air aside.
pub const MAX_MATERIALS: usize = 255;
/// Reactions in a registry.
pub const MAX_REACTIONS: usize = 32_896;
/// Reactions that count for one pair of materials.
pub const MAX_REACTIONS_PER_PAIR: usize = 16;
/// Different values of [`near`](crate::Reaction::near) among the reactions in which one material is the first.
pub const MAX_NEARS: usize = 3;
/// Different ranks among the liquids and gases that displace.
pub const MAX_DISPLACING_RANKS: usize = 14;
/// Corners of a polygon.
pub const MAX_POLYGON_CORNERS: usize = 4096;
/// Cells in the box of a stamp or mask.
pub const MAX_STAMP_CELLS: u64 = 1 << 22;
/// Magnitude of a coordinate or radius in a circle, line or polygon.
pub const MAX_COORDINATE: u32 = 1_000_000_000;
/// Edits that are scheduled, or waiting for a step, or whose report has not been taken.
pub const MAX_PENDING_EDITS: usize = 1 << 20;
/// Ticks that one step records on the GPU. Those of a world known to be at rest do not count.
pub const MAX_TICKS_PER_STEP: u64 = 1 << 16;
/// The least gravity, in cells a tick².
pub const MIN_GRAVITY: f32 = 1.0 / 64.0;
/// The greatest gravity.
pub const MAX_GRAVITY: f32 = 0.5;
/// A world's budget of cells in flight.
pub const MAX_FLYING: u32 = 1 << 21;
/// The radius of an [`Edit::blast`](crate::Edit::blast).
pub const MAX_BLAST_RADIUS: u32 = 256;
/// The radius of a material's [`Explosion`](crate::Explosion).
pub const MAX_EXPLOSION_RADIUS: u32 = 32;
/// Regions watched at once.
pub const MAX_WATCHED_REGIONS: usize = 64;
/// Bodies in a world. Their ids are below this.
pub const MAX_BODIES: usize = 4096;
/// Cells along either side of a body.
pub const MAX_BODY_SIDE: u32 = 512;
/// The squares of 32×32 cells that it takes to cover all of a world's bodies, each by itself.
pub const MAX_BODY_SQUARES: u32 = 8192;
/// Magnitude of a coordinate of a body's pose.
pub const MAX_BODY_COORDINATE: u32 = 1_100_000_000;
/// Magnitude of a coordinate of a [window's](crate::Grid::window_at) top left cell.
pub const MAX_WINDOW_COORDINATE: u32 = 1 << 30;
/// Bytes of a game's own in the save of an endless world.
pub const MAX_NOTES_BYTES: usize = 1 << 28;
/// Tags of one material.
pub const MAX_TAGS: usize = 16;
/// Pixels along either side of a material's texture.
pub const MAX_TEXTURE_SIDE: u32 = 1024;
/// Pixels in all of a world's textures.
pub const MAX_TEXTURE_PIXELS: usize = 1 << 24;
/// Cells along either side of the shape of an edit that [takes](crate::Edit::take) or gives an amount.
pub const MAX_MEASURED_SIDE: u32 = 128;
/// The lowest temperature, in °C.
pub const MIN_TEMPERATURE: f64 = -270.0;
/// The highest temperature, in °C.
pub const MAX_TEMPERATURE: f64 = 3500.0;
/// The [latent heat](crate::PhaseChange::latent) of a phase change, in kelvins' worth.
pub const MAX_LATENT: f64 = 3000.0;
/// The [events](crate::Event) of one step.
pub const MAX_EVENTS: usize = 168;
/// The explosions of materials that one step on the GPU [reports](crate::World::take_blasts).
pub const MAX_REPORTED_EXPLOSIONS: usize = 256;
/// The [characters](crate::characters) in a world.
pub const MAX_CHARACTERS: usize = 256;
/// The bytes that the stamps, materials and cells of an edit may unpack to, if it is to be sent as bytes.
pub const MAX_EDIT_BYTES: usize = 1 << 25;
/// How far a game's own [light](crate::render::Light) may reach, in cells.
pub const MAX_LIGHT_REACH: f32 = 120.0;
