//! The sections of the header, in its order. Each uses only the C types of those before it.
//!
//! The `///` comments of public items are copied into the bindings. An `unsafe` function needs its pointers to be null
//! or as long as they are said to be, which the header states once for all.

#![allow(clippy::missing_safety_doc)]

/// Errors
pub mod status;

/// Handles and plain values
pub mod values;

/// Levels: scenes, packs and saves
pub mod levels;

/// Worlds
pub mod worlds;

/// Materials
pub mod materials;

/// Edits
pub mod edits;

/// Queries
pub mod queries;

/// Pixels
pub mod pixels;

/// Outlines for colliders
pub mod outlines;

/// Bodies
pub mod bodies;

/// Characters
pub mod characters;

/// Events
pub mod events;

/// Multiplayer
pub mod net;
