//! What a tracker tells a physics engine.

use crate::base::ids::BodyId;

/// What a [`Tracker`](super::Tracker) has learnt of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// It has a new [`Form`](super::Form), since it was damaged or a density has changed.
    Reshaped(BodyId),
    /// A piece has come off it, and is a new body. Start that with the velocity that the old one has
    /// at the piece's own centre.
    #[non_exhaustive]
    Split {
        /// The old body.
        from: BodyId,
        /// The new one.
        piece: BodyId,
    },
    /// Nothing is left of it, or an edit or a restore has taken it away.
    Gone(BodyId),
    /// It was asleep, and what bears on it would now move it.
    Woken(BodyId),
    /// A [window](crate::Grid::window_at) has moved off it.
    Parked(BodyId),
    /// It has come with a save, a scene or a restore, or a window has moved onto it.
    /// [`World::noted_motion`](crate::World::noted_motion) says how it was moving.
    Returned(BodyId),
}

/// What the cells do to a body in one tick. A cell of water has mass 1, and lengths are in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Push {
    /// The force on the body's centre of mass, with y downward. It leaves out the body's own weight.
    pub force: [f32; 2],
    /// The torque about that centre, clockwise on screen.
    pub torque: f32,
    /// How many ticks had run when the cells were measured.
    pub tick: u64,
}
