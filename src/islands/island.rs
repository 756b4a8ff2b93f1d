//! One loose piece, and the edits that take it out of a world and put it back.

use crate::colliders::Outline;
use crate::colliders::mask::{Mask, Piece};
use crate::query::finite;
use crate::{Bitmap, CellPos, Edit, Error, MaterialId, MaterialSet, Result, Shape, Stamp};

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
    /// Of the world that it came from.
    statics: MaterialSet,
}

impl Island {
    pub(super) fn cut_from(bitmap: &Bitmap, piece: &Piece) -> Result<Self> {
        let cells = piece.cut(|at| (bitmap.material(at), bitmap.color(at)))?;
        let (mask, mut outline) = (Mask::of_stamp(&cells), Outline::default());
        outline.add_patch(&mask, mask.bounds());
        Ok(Self {
            origin: CellPos::new(piece.bounds.x, piece.bounds.y),
            cells,
            cell_count: piece.count(),
            outline,
            statics: bitmap.materials().statics(),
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
    /// It spares static cells, and **deletes the liquid, sand and gas under it**: nothing is pushed
    /// aside. Make it [`reported`](Edit::reported) to learn how much, and paint that back elsewhere;
    /// or make it [`only_air`](Edit::only_air), to lose those cells of the piece instead.
    ///
    /// A turned piece is sampled anew, and may gain or lose a few cells along its edge.
    ///
    /// # Errors
    /// If a number is not finite, or the turned piece is too large for a stamp.
    pub fn place(&self, position: [f32; 2], angle: f32) -> Result<Edit> {
        self.place_exact(position.map(f64::from), angle)
    }

    /// [`place`](Self::place) for a position of any size.
    ///
    /// # Errors
    /// As for [`place`](Self::place).
    pub fn place_exact(&self, position: [f64; 2], angle: f32) -> Result<Edit> {
        if !angle.is_finite() {
            return Err(Error::out_of_range("angle", angle, "finite"));
        }
        let position = finite(position)?;
        let (sin, cos) = f64::from(angle).sin_cos();
        let [width, height] = [self.cells.width(), self.cells.height()].map(f64::from);
        // For each axis: the first cell of the turned box, its side, and the first cell's centre as
        // seen from `position`.
        let extent = |position: f64, sides: [f64; 2]| {
            let (whole, part) = (position.floor(), position - position.floor());
            let low = (part + sides[0].min(0.0) + sides[1].min(0.0)).floor();
            let high = (part + sides[0].max(0.0) + sides[1].max(0.0)).ceil();
            ((whole + low) as i32, (high - low) as u32, low + 0.5 - part)
        };
        let (left, across, first_x) = extent(position[0], [width * cos, -height * sin]);
        let (top, down, first_y) = extent(position[1], [width * sin, height * cos]);
        let source = |at: CellPos| {
            let (x, y) = (first_x + f64::from(at.x), first_y + f64::from(at.y));
            let [x, y] = [x * cos + y * sin, y * cos - x * sin].map(|v| v.floor() as i32);
            CellPos::new(x, y)
        };
        let turned = Stamp::from_fn(across, down, |at| self.cells.material(source(at)))?
            .with_colors(|at| self.cells.color(source(at)));
        Ok(Edit::stamp((left, top), turned).replacing(!self.statics))
    }
}
