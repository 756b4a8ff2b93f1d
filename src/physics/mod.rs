//! What a physics engine needs of a world: outlines, loose pieces and the forces on bodies.

pub mod bodies;
pub mod characters;
pub mod colliders;
pub mod islands;
