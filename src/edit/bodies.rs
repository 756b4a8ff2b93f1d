//! The edits that add, move and take away bodies.

use super::Action;
use crate::base::ids::BodyId;
use crate::sim::bodies::edit::BodyEdit;
use crate::sim::bodies::pose::Pose;
use crate::{CellPos, Edit, Stamp};
use std::collections::BTreeMap;

/// Edits of [bodies](crate::bodies). They take no filter, fill or velocity.
///
/// One that names a body that is not there, or adds one whose id is taken or for which there is no
/// room, is refused. If it was scheduled, its step returns [`Error::EditRefused`](crate::Error::EditRefused).
impl Edit {
    /// Adds a body of static materials. It pushes aside the sand, liquid and gas where it appears.
    pub fn add_body(body: BodyId, cells: Stamp, pose: impl Into<Pose>) -> Self {
        Self::of_body(BodyEdit::Add { body, cells, pose: pose.into() })
    }

    /// Adds a body with no cells of its own, for a character: a box with round ends. It kicks up the
    /// sand and liquid that it moves into, floats and feels drag. It holds nothing back, is not drawn,
    /// and takes no damage and no shove from currents or blasts.
    pub fn add_wader(body: BodyId, width: u32, height: u32, pose: impl Into<Pose>) -> Self {
        Self::of_body(BodyEdit::AddWader { body, size: [width, height], pose: pose.into() })
    }

    /// Moves some bodies at once, which costs far less than an edit for each. The move is their
    /// velocity in the next tick. One of more than 12 cells is a jump, and carries nothing along.
    pub fn move_bodies(poses: impl IntoIterator<Item = (BodyId, Pose)>) -> Self {
        Self::of_body(BodyEdit::Move(BTreeMap::from_iter(poses).into_iter().collect()))
    }

    /// Takes a body away, with its cells.
    pub fn remove_body(body: BodyId) -> Self {
        Self::of_body(BodyEdit::Remove(body))
    }

    /// Takes a body away, and leaves as terrain the cells that it shows.
    pub fn fix_body(body: BodyId) -> Self {
        Self::of_body(BodyEdit::Fix(body))
    }

    /// Takes from a body the cells under a mask, whose top left lies on the body's cell `corner`.
    /// They become the body `into`, where they are, or else vanish.
    pub fn split_body(
        body: BodyId,
        corner: impl Into<CellPos>,
        mask: Stamp,
        into: Option<BodyId>,
    ) -> Self {
        Self::of_body(BodyEdit::Split { body, corner: corner.into(), mask, into })
    }

    pub(crate) fn of_body(edit: BodyEdit) -> Self {
        Self::new(Action::Body(edit))
    }

    pub(crate) fn body_edit(&self) -> Option<&BodyEdit> {
        if let Action::Body(edit) = &self.action { Some(edit) } else { None }
    }
}
