//! Where a world is, and how it is cut into chunks.

use super::error::check_range;
use super::limits::{MAX_CELLS, MAX_CHUNK_SIZE, MAX_SIDE, MAX_WINDOW_COORDINATE};
use crate::{CellPos, ChunkPos, Error, Rect, Result};

/// Cells along the side of a *region*: the step by which a window moves, and the unit that is stored.
pub(crate) const REGION: u32 = 64;

/// A world's size, its place, and its division into square chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    width: u32,
    height: u32,
    chunk_size: u32,
    /// A window's top left cell.
    corner: Option<CellPos>,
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
        Ok(Self { width, height, chunk_size: 64, corner: None })
    }

    /// The same world in chunks of another size. Chunks have no effect on the simulation.
    ///
    /// # Errors
    /// Unless the size is from 1 to 1024, and in a [window](Self::window_at) divides 64.
    pub fn with_chunk_size(self, chunk_size: u32) -> Result<Self> {
        check_range("chunk_size", chunk_size, 1..=MAX_CHUNK_SIZE)?;
        let grid = Self { chunk_size, ..self };
        self.corner.map_or(Ok(grid), |corner| grid.window_at(corner))
    }

    /// A *window* of this size on a plane without end, with its top left cell at `corner`. The `endless`
    /// module moves one. All its cells and chunks go by the plane's coordinates.
    ///
    /// # Errors
    /// Unless its sides and coordinates are multiples of 64, the size of its chunks divides 64, and it is
    /// within [`MAX_WINDOW_COORDINATE`].
    pub fn window_at(self, corner: impl Into<CellPos>) -> Result<Self> {
        let (corner, most) = (corner.into(), MAX_WINDOW_COORDINATE as i32);
        for (what, value) in [
            ("a window's width", self.width as i32),
            ("a window's height", self.height as i32),
            ("a window's x", corner.x),
            ("a window's y", corner.y),
        ] {
            check_range(what, value, -most..=most)?;
            if value % REGION as i32 != 0 {
                return Err(Error::out_of_range(what, value, "a multiple of 64"));
            }
        }
        if !REGION.is_multiple_of(self.chunk_size) {
            let allowed = "1, 2, 4, 8, 16, 32 or 64 in a window";
            return Err(Error::out_of_range("chunk_size", self.chunk_size, allowed));
        }
        Ok(Self { corner: Some(corner), ..self })
    }

    /// Whether it is a [window](Self::window_at).
    pub const fn is_window(self) -> bool {
        self.corner.is_some()
    }

    /// Its top left cell.
    #[inline(always)]
    pub(crate) const fn origin(self) -> CellPos {
        if let Some(corner) = self.corner { corner } else { CellPos::new(0, 0) }
    }

    /// The same window at a corner that has been checked.
    pub(crate) const fn moved_to(self, corner: CellPos) -> Self {
        Self { corner: Some(corner), ..self }
    }

    /// The same but for its place, as the arrays and the shaders know it.
    pub(crate) const fn unplaced(self) -> Self {
        Self { corner: None, ..self }
    }

    /// Whether it is the same, or the same window somewhere else.
    pub(crate) fn is_like(self, other: Self) -> bool {
        self.unplaced() == other.unplaced() && self.is_window() == other.is_window()
    }

    /// Its chunks' positions.
    pub(crate) fn chunk_bounds(self) -> Rect {
        self.bounds().in_units_of(self.chunk_size)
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

    /// The whole world, or all that is in a window.
    pub const fn bounds(self) -> Rect {
        Rect::new(self.origin().x, self.origin().y, self.width, self.height)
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
        self.chunk_bounds().cells().map(|at| ChunkPos::new(at.x, at.y))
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
