//! Stairs, by which a flood is joined to the thin tongue that runs downhill ahead of it.
//!
//! A sheet one cell deep on a slope touches itself only at corners, in *stairs*. Joined there, it is
//! fed right to its tip, and a flood advances as a wedge instead of a wall. But a river joined that
//! way would empty its lake in gulps, so stairs count only in a lake that has one under a deep head.

/// A member of the bed, and a member of the same material diagonally ahead of it.
pub type Stair = [(i32, i32); 2];
