//! The features of the simulation. Each folder has one feature's state, the twins of its shaders, its rows of
//! the table of passes (`passes.rs`), its share of the GPU (`gpu.rs`) and its section of a save (`save.rs`).

pub mod blasts;
pub mod bodies;
pub mod chemistry;
pub mod flight;
pub mod heat;
pub mod movement;
pub mod paint;
pub mod pools;
pub mod window;
