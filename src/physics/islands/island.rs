//! One loose piece, and the edits that take it out of a world and put it back.

use crate::physics::colliders::Outline;
use crate::sim::bodies::edit::BodyEdit;
use crate::sim::bodies::pose::Pose;
use crate::sim::paint::mask::{Mask, Piece};
use crate::{Bitmap, CellPos, Edit, MaterialId, Rect, Result, Shape, Stamp};

/// A piece of static cells with no anchor.
///
/// Its cells and outline count from the top left corner of the box around it. A body that starts at
/// [`origin`](Self::origin), unturned, lies where the piece was.
#[derive(Clone, Debug)]
pub struct Island {
    origin: CellPos,
    cells: Stamp,
    cell_count: u64,
    outline: Outline,
}

impl Island {
    pub(super) fn cut_from(bitmap: &Bitmap, piece: &Piece) -> Result<Self> {
        let cells = piece.cut(|at| (bitmap.material(at), bitmap.color(at)))?;
        let Rect { x, y, .. } = piece.bounds;
        let cells = cells.with_heat(|at| bitmap.cell((x + at.x, y + at.y)).heat);
        let (mask, mut outline) = (Mask::of_stamp(&cells), Outline::default());
        outline.add_patch(&mask, mask.bounds());
        Ok(Self {
            origin: CellPos::new(piece.bounds.x, piece.bounds.y),
            cells,
            cell_count: piece.count(),
            outline,
        })
    }

    /// Where in the world the top left corner of its box was.
    pub fn origin(&self) -> CellPos {
        self.origin
    }

    /// Its cells, with air for the rest of its box.
    pub fn cells(&self) -> &Stamp {
        &self.cells
    }

    /// How many cells it has.
    pub fn cell_count(&self) -> u64 {
        self.cell_count
    }

    /// Its shape. Every chain is closed.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// The edit that takes it out of the world, whatever its hardness, and leaves all else.
    pub fn lift(&self) -> Edit {
        Edit::paint(Shape::mask(self.origin, self.cells.clone()), MaterialId::AIR)
            .replacing(self.cells.materials())
    }

    /// The edit that puts it back, with its origin at `position` and turned about that by `angle`
    /// radians, clockwise on screen.
    ///
    /// It pushes aside the sand, liquid and gas there, as a new body does, and spares static cells. A turned
    /// piece is sampled anew, and may gain or lose a few cells along its edge.
    ///
    /// # Errors
    /// As for [`Pose::new`].
    pub fn place(&self, position: [f64; 2], angle: f32) -> Result<Edit> {
        let (cells, pose) = (self.cells.clone(), Pose::new(position, angle)?);
        Ok(Edit::of_body(BodyEdit::Place { cells, pose }))
    }
}
