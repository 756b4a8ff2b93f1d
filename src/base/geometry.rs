//! Positions and rectangles. x runs to the right and y downward.

use crate::{Error, Result};
use std::cmp::Ordering;

/// A cell's position, which may lie outside the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CellPos {
    /// The column.
    pub x: i32,
    /// The row, counted from the top.
    pub y: i32,
}

impl CellPos {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell that holds a point. Cell (0, 0) spans 0 to 1 on both axes.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn containing([x, y]: [f64; 2]) -> Result<Self> {
        match [x, y].into_iter().find(|v| !v.is_finite()) {
            Some(bad) => Err(Error::out_of_range("a coordinate", bad, "finite")),
            None => Ok(Self::new(x.floor() as i32, y.floor() as i32)),
        }
    }

    /// It wraps, so a far cell is never mistaken for one within a window's size of `corner`.
    #[inline(always)]
    pub(crate) const fn counted_from(self, corner: Self) -> Self {
        Self::new(self.x.wrapping_sub(corner.x), self.y.wrapping_sub(corner.y))
    }

    /// The reverse: the place that is this far from it.
    #[inline(always)]
    pub(crate) const fn plus(self, x: i32, y: i32) -> [i32; 2] {
        [self.x.wrapping_add(x), self.y.wrapping_add(y)]
    }

    /// The point at its top left corner.
    pub fn to_point(self) -> [f64; 2] {
        [self.x.into(), self.y.into()]
    }
}

impl From<(i32, i32)> for CellPos {
    fn from((x, y): (i32, i32)) -> Self {
        Self { x, y }
    }
}

/// A chunk's position, in chunks. Chunks sort in row-major order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ChunkPos {
    /// The column of chunks.
    pub x: i32,
    /// The row of chunks.
    pub y: i32,
}

impl ChunkPos {
    /// The chunk in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }
}

impl Ord for ChunkPos {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.y, self.x).cmp(&(other.y, other.x))
    }
}

impl PartialOrd for ChunkPos {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// The leftmost column.
    pub x: i32,
    /// The top row.
    pub y: i32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl Rect {
    /// A rectangle from its top left cell and its size.
    pub const fn new(x: i32, y: i32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    /// Whether it holds no cell.
    pub const fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// Whether it holds `cell`.
    pub fn contains(self, cell: impl Into<CellPos>) -> bool {
        let CellPos { x, y } = cell.into();
        x >= self.x && y >= self.y && i64::from(x) < self.right() && i64::from(y) < self.bottom()
    }

    /// The cells that are in both rectangles, which may be none.
    pub fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let width = (self.right().min(other.right()) - i64::from(x)).max(0);
        let height = (self.bottom().min(other.bottom()) - i64::from(y)).max(0);
        Self::new(x, y, width as u32, height as u32)
    }

    /// Its cells, in row-major order.
    pub fn cells(self) -> impl Iterator<Item = CellPos> {
        self.rows().flat_map(move |y| self.columns().map(move |x| CellPos::new(x, y)))
    }

    pub(crate) const fn corner(self) -> CellPos {
        CellPos::new(self.x, self.y)
    }

    /// For one near `corner`.
    pub(crate) const fn counted_from(self, corner: CellPos) -> Self {
        let CellPos { x, y } = self.corner().counted_from(corner);
        Self { x, y, ..self }
    }

    pub(crate) const fn moved_by(self, by: CellPos) -> Self {
        let [x, y] = by.plus(self.x, self.y);
        Self { x, y, ..self }
    }

    /// Without `margin` cells on every side.
    pub(crate) const fn shrunk(self, margin: u32) -> Self {
        let [width, height] =
            [self.width.saturating_sub(2 * margin), self.height.saturating_sub(2 * margin)];
        Self::new(self.x + margin as i32, self.y + margin as i32, width, height)
    }

    /// Its cells that are not in `other`, in row-major order, and in time that goes by their number.
    pub(crate) fn cells_outside(self, other: Self) -> impl Iterator<Item = CellPos> {
        let (both, all) = (self.intersection(other), self.columns());
        self.rows().flat_map(move |y| {
            let gap = match !both.is_empty() && both.rows().contains(&y) {
                true => both.columns(),
                false => all.end..all.end,
            };
            (all.start..gap.start).chain(gap.end..all.end).map(move |x| CellPos::new(x, y))
        })
    }

    pub(crate) fn rows(self) -> std::ops::Range<i32> {
        self.y..self.y.saturating_add_unsigned(self.height)
    }

    pub(crate) fn columns(self) -> std::ops::Range<i32> {
        self.x..self.x.saturating_add_unsigned(self.width)
    }

    /// One past the last column.
    pub(crate) fn right(self) -> i64 {
        i64::from(self.x) + i64::from(self.width)
    }

    /// One past the last row.
    pub(crate) fn bottom(self) -> i64 {
        i64::from(self.y) + i64::from(self.height)
    }

    /// The smallest rectangle that holds two in the world, neither of them empty.
    pub(crate) fn hull(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let width = self.right().max(other.right()) - i64::from(x);
        let height = self.bottom().max(other.bottom()) - i64::from(y);
        Self::new(x, y, width as u32, height as u32)
    }

    /// With `margin` more cells on every side. It must be within the limits of coordinates.
    pub(crate) const fn grown(self, margin: u32) -> Self {
        let (x, y) = (self.x - margin as i32, self.y - margin as i32);
        Self::new(x, y, self.width + 2 * margin, self.height + 2 * margin)
    }

    /// The cells of `world` within `margin`, at most a world's side, of a rectangle in or next to it.
    pub(crate) fn grown_within(self, margin: u32, world: Self) -> Self {
        self.grown(margin).intersection(world)
    }

    /// The squares of side `side` that this rectangle, which lies in the world, overlaps.
    pub(crate) fn in_units_of(self, side: u32) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        let ends = [self.x, self.y, self.columns().end - 1, self.rows().end - 1];
        let [x, y, right, bottom] = ends.map(|along| along.div_euclid(side as i32));
        Self::new(x, y, right.abs_diff(x) + 1, bottom.abs_diff(y) + 1)
    }
}

/// The length of a vector. `hypot` differs between platforms in its last bit, and a square root does not.
pub(crate) fn length([x, y]: [f64; 2]) -> f64 {
    (x * x + y * y).sqrt()
}
