//! Positions, rectangles and the grid of chunks. x runs to the right and y downward.

use crate::error::check_range;
use crate::limits::{MAX_CELLS, MAX_CHUNK_SIZE, MAX_SIDE};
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
    pub fn containing([x, y]: [f32; 2]) -> Result<Self> {
        match [x, y].into_iter().find(|v| !v.is_finite()) {
            Some(bad) => Err(Error::out_of_range("a coordinate", bad, "finite")),
            None => Ok(Self::new(x.floor() as i32, y.floor() as i32)),
        }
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

    /// The cells of `world` within `margin`, at most a world's side, of a rectangle in or next to it.
    pub(crate) fn grown_within(self, margin: u32, world: Self) -> Self {
        let (x, y) = (self.x - margin as i32, self.y - margin as i32);
        Self::new(x, y, self.width + 2 * margin, self.height + 2 * margin).intersection(world)
    }

    /// The squares of side `side` that this rectangle, which lies in the world, overlaps.
    pub(crate) fn in_units_of(self, side: u32) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        let (x, y) = (self.x as u32 / side, self.y as u32 / side);
        let right = (self.right() as u32).div_ceil(side);
        let bottom = (self.bottom() as u32).div_ceil(side);
        Self::new(x as i32, y as i32, right - x, bottom - y)
    }
}

/// A world's size and its division into square chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    width: u32,
    height: u32,
    chunk_size: u32,
}

impl Grid {
    /// A world of `width` × `height` cells, in chunks of 64.
    ///
    /// # Errors
    /// If a side is 0, or the size is past the [`limits`](crate::limits).
    pub fn new(width: u32, height: u32) -> Result<Self> {
        check_range("width", width, 1..=MAX_SIDE)?;
        check_range("height", height, 1..=MAX_SIDE)?;
        if u64::from(width) * u64::from(height) > MAX_CELLS {
            let (size, allowed) =
                (format!("{width}×{height}"), format!("at most {MAX_CELLS} cells"));
            return Err(Error::out_of_range("the world's size", size, allowed));
        }
        Ok(Self { width, height, chunk_size: 64 })
    }

    /// The same world in chunks of another size. Chunks have no effect on the simulation.
    ///
    /// # Errors
    /// Unless the size is from 1 to 1024.
    pub fn with_chunk_size(self, chunk_size: u32) -> Result<Self> {
        check_range("chunk_size", chunk_size, 1..=MAX_CHUNK_SIZE)?;
        Ok(Self { chunk_size, ..self })
    }

    /// The width in cells.
    pub const fn width(self) -> u32 {
        self.width
    }

    /// The height in cells.
    pub const fn height(self) -> u32 {
        self.height
    }

    /// The side of a chunk in cells.
    pub const fn chunk_size(self) -> u32 {
        self.chunk_size
    }

    /// The whole world.
    pub const fn bounds(self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// Columns of chunks. The last may be partial.
    pub const fn chunks_across(self) -> u32 {
        self.width.div_ceil(self.chunk_size)
    }

    /// Rows of chunks. The last may be partial.
    pub const fn chunks_down(self) -> u32 {
        self.height.div_ceil(self.chunk_size)
    }

    /// Every chunk, in row-major order.
    pub fn chunks(self) -> impl Iterator<Item = ChunkPos> {
        let all = Rect::new(0, 0, self.chunks_across(), self.chunks_down());
        all.cells().map(|at| ChunkPos::new(at.x, at.y))
    }

    /// A chunk's cells, clipped to the world.
    pub fn chunk_rect(self, chunk: ChunkPos) -> Rect {
        let [x, y] = [chunk.x, chunk.y].map(|c| c.saturating_mul(self.chunk_size as i32));
        Rect::new(x, y, self.chunk_size, self.chunk_size).intersection(self.bounds())
    }

    /// The chunk that a cell falls in and its position there, also outside the world.
    pub fn locate(self, cell: impl Into<CellPos>) -> (ChunkPos, CellPos) {
        let (CellPos { x, y }, size) = (cell.into(), self.chunk_size as i32);
        let chunk = ChunkPos::new(x.div_euclid(size), y.div_euclid(size));
        (chunk, CellPos::new(x.rem_euclid(size), y.rem_euclid(size)))
    }
}
