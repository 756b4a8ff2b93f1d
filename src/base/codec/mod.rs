//! The binary form that saves and stores share. docs/formats.md describes it.

#[macro_use]
pub mod record;

pub mod bytes;
pub mod compact;
pub mod envelope;
