//! Cells that move in the grid: falling, sliding, flowing, settling and leaving by an open edge.

pub mod drain;
pub mod fall;
pub mod finish;
pub mod flow;
pub mod passes;
pub mod relay;
pub mod settle;
pub mod slide;
