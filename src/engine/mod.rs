//! What runs passes, on the CPU and on the GPU. It knows no rule of the simulation.

pub mod blocks;
pub mod cells;
pub mod feature;
pub mod gpu;
pub mod handoff;
pub mod mark;
pub mod moves;
pub mod needs;
pub mod params;
pub mod pass;
pub mod shader;
pub mod thread_pool;
pub mod transform;
pub mod vectors;
