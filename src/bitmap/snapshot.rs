//! Everything that a world needs to start, or to carry on.

use crate::base::ids::BodyId;
use crate::sim::bodies::edit::BodyEdit;
use crate::sim::bodies::motion::Motion;
use crate::{Bitmap, EditId, Rect, ScheduledEdit};
use std::collections::BTreeSet;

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
    /// How the bodies that a physics engine runs are moving. A body with no motion stays where edits put it.
    pub motions: Vec<Motion>,
    /// The runs of terrain that are gone, and have not been searched for the pieces that they held up.
    pub(crate) cuts: Vec<Rect>,
    /// The id that its world was to give next, which tells a recording the edits of this tick that it holds.
    pub(crate) next_edit: EditId,
}

impl Snapshot {
    /// The motions that a physics engine is to take over. A replay has none, since its edits move the bodies.
    pub(crate) fn live_motions(&self) -> &[Motion] {
        let simulated = BTreeSet::from_iter(self.motions.iter().map(|motion| motion.body));
        let replayed = |body| simulated.contains(&body) || body >= BodyId::FIRST_ISSUED;
        let is_replay = self.edits.iter().any(|scheduled| match scheduled.edit.body_edit() {
            Some(BodyEdit::Move(poses)) => poses.iter().any(|&(body, _)| replayed(body)),
            _ => false,
        });
        if is_replay { &[] } else { &self.motions }
    }
}

impl From<Bitmap> for Snapshot {
    fn from(bitmap: Bitmap) -> Self {
        let (edits, motions, cuts) = Default::default();
        Self { bitmap, edits, motions, cuts, next_edit: EditId::FIRST }
    }
}
