//! Shapes, and the strokes with which edits write cells into the grid.

pub mod apply;
pub mod gpu;
pub mod mask;
pub mod measure;
pub mod shape;
pub mod stamp;
pub mod stroke;
