//! Everything that a world needs to start, or to carry on.

pub(crate) mod rematch;
pub(crate) mod rows;

use crate::bodies::Motion;
use crate::{Bitmap, EditId, ScheduledEdit};

/// A world's whole state: what scenes and saves load as, and what a [`World`](crate::World) starts
/// from, on either backend. A [`Bitmap`] converts into one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Snapshot {
    /// The cells, with the materials, the tick and the seed.
    pub bitmap: Bitmap,
    /// The edits still to come. Those due before the same tick are applied in this order, after any
    /// given to [`World::edit`](crate::World::edit).
    pub edits: Vec<ScheduledEdit>,
    /// How its bodies are moving, for whatever runs their physics. No tick depends on
    /// these: scenes give them, saves keep them, and a window [keeps them](crate::World::note_motion) for its bodies.
    pub motions: Vec<Motion>,
    /// The id that its world was to give next, which tells a recording the edits of this tick that it holds.
    pub(crate) next_edit: EditId,
}

impl From<Bitmap> for Snapshot {
    fn from(bitmap: Bitmap) -> Self {
        Self { bitmap, edits: Vec::new(), motions: Vec::new(), next_edit: EditId::FIRST }
    }
}
