//! Draws a world in a render pass.
