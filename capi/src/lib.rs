//! grainfall as a C library.
//!
//! `api` is all that C sees, and `generate` turns it into the header and the C# bindings. `boundary` has what every
//! function of it shares, and `game` what a world's handle stands for.

mod api;
mod boundary;
mod game;
