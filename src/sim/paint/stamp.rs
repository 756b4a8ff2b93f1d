//! Small pictures of cells, to write into a world or to use as a mask.

use crate::base::color::{Color, color_of, color_word};
use crate::base::error::check_range;
use crate::base::heat::Heat;
use crate::base::limits::{MAX_SIDE, MAX_STAMP_CELLS};
use crate::{CellPos, Mass, MaterialId, MaterialSet, Rect, Result};
use std::sync::Arc;

/// A rectangle of materials in which air is transparent. Clones are cheap.
///
/// Write it with [`Edit::stamp`](crate::Edit::stamp), or use its outline with
/// [`Shape::mask`](crate::Shape::mask). [`Bitmap::copy`](crate::Bitmap::copy) cuts one from a bitmap.
#[derive(Clone, PartialEq, Eq)]
pub struct Stamp {
    width: u32,
    height: u32,
    /// Row-major.
    pub(crate) cells: Arc<[(MaterialId, Mass)]>,
    /// One for each cell, or none if no cell has one.
    pub(crate) colors: Arc<[Color]>,
    /// Likewise. Only a body's cells and an island's have any, and only a body takes it from a stamp.
    pub(crate) heat: Arc<[u32]>,
}

impl Stamp {
    /// A stamp of full cells, whose materials come from `material` in row-major order.
    ///
    /// # Errors
    /// If the size is past the [`limits`](crate::limits).
    pub fn from_fn(
        width: u32,
        height: u32,
        mut material: impl FnMut(CellPos) -> MaterialId,
    ) -> Result<Self> {
        Self::with_masses(width, height, |at| (material(at), Mass::FULL))
    }

    pub(crate) fn with_masses(
        width: u32,
        height: u32,
        cell: impl FnMut(CellPos) -> (MaterialId, Mass),
    ) -> Result<Self> {
        check_range("a stamp's side", width.max(height), 0..=MAX_SIDE)?;
        let area = u64::from(width) * u64::from(height);
        check_range("the number of cells in a stamp", area, 0..=MAX_STAMP_CELLS)?;
        let cells = Rect::new(0, 0, width, height).cells().map(cell);
        let cells =
            cells.map(|(id, mass)| (id, if id == MaterialId::AIR { Mass::ZERO } else { mass }));
        Ok(Self::of_cells(width, height, cells.collect()))
    }

    /// Makes a stamp without checking its size, which must be within the limits.
    pub(crate) fn of_cells(width: u32, height: u32, cells: Arc<[(MaterialId, Mass)]>) -> Self {
        Self { width, height, cells, colors: Arc::default(), heat: Arc::default() }
    }

    /// The same cells, with the [colours](crate::Cell::color) that `color` gives those that are not air.
    #[must_use]
    pub fn with_colors(self, mut color: impl FnMut(CellPos) -> Option<[u8; 3]>) -> Self {
        Self { colors: self.words(|at| color_word(color(at))), ..self }
    }

    pub(crate) fn with_heat(self, mut heat: impl FnMut(CellPos) -> Heat) -> Self {
        Self { heat: self.words(|at| heat(at).0), ..self }
    }

    /// A word for each cell, which is 0 for air, or none if all are 0.
    fn words(&self, mut word: impl FnMut(CellPos) -> u32) -> Arc<[u32]> {
        let places = self.placed_at(CellPos::default()).cells().zip(self.cells.iter());
        let word = |(at, &(id, _)): (_, &(MaterialId, _))| {
            if id == MaterialId::AIR { 0 } else { word(at) }
        };
        let words: Arc<[u32]> = places.map(word).collect();
        if words.iter().any(|&word| word != 0) { words } else { Arc::default() }
    }

    /// The heat at a position within the stamp.
    pub(crate) fn heat(&self, at: CellPos) -> Heat {
        Heat(
            self.heat
                .get(at.y as usize * self.width as usize + at.x as usize)
                .copied()
                .unwrap_or(0),
        )
    }

    /// The colour at a position counted from the stamp's top left, if it has one there.
    pub fn color(&self, at: impl Into<CellPos>) -> Option<[u8; 3]> {
        let at = Some(at.into()).filter(|&at| self.placed_at(CellPos::default()).contains(at))?;
        color_of(*self.colors.get(at.y as usize * self.width as usize + at.x as usize)?)
    }

    /// The width in cells.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The height in cells.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The material at a position counted from the stamp's top left; air outside it.
    pub fn material(&self, at: impl Into<CellPos>) -> MaterialId {
        let at = at.into();
        if !self.placed_at(CellPos::default()).contains(at) {
            return MaterialId::AIR;
        }
        self.cell(CellPos::default(), at).0
    }

    pub(crate) fn placed_at(&self, origin: CellPos) -> Rect {
        Rect::new(origin.x, origin.y, self.width, self.height)
    }

    /// What the stamp, placed at `origin`, holds for the cell `at`, which it covers.
    pub(crate) fn cell(&self, origin: CellPos, at: CellPos) -> (MaterialId, Mass) {
        self.cells[(at.y - origin.y) as usize * self.width as usize + (at.x - origin.x) as usize]
    }

    pub(crate) fn materials(&self) -> MaterialSet {
        self.cells.iter().map(|&(id, _)| id).collect()
    }
}

impl std::fmt::Debug for Stamp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Stamp({}×{} of {:?})", self.width, self.height, self.materials())
    }
}
