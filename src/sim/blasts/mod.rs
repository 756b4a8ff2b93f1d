//! Pushes, blasts and explosions: which cells they reach, and how they throw cells and shove bodies.

pub mod aim;
pub mod blast;
pub mod explode;
pub mod passes;
pub mod report;
