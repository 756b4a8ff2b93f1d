//! Reactions, fire and lifetimes.

pub mod burn;
pub mod ignite;
pub mod kindle;
pub mod passes;
pub mod react;
pub mod sense;
