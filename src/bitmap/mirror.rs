//! The read-only view that a game has of a running world.

use crate::layout::TILE;
use crate::storage::bits::BitGrid;
use crate::{
    Bitmap, Cell, CellPos, ChunkPos, Edges, Grid, MaterialId, Materials, Rect, Result, Stamp,
};

/// What the CPU knows of a running world's cells, from [`World::mirror`](crate::World::mirror). It answers
/// the same [queries](crate::query) as a [`Bitmap`], and a reference to a bitmap converts into one.
///
/// On the GPU it has the terrain and the bodies everywhere, but sand, liquids, gas and fire only in the
/// [watched](crate::World::watch) regions. So it cannot be hashed, totalled or saved; a
/// [snapshot](crate::World::request_snapshot) can.
///
/// ```compile_fail
/// fn save(world: &grainfall::World) -> grainfall::Snapshot {
///     world.mirror().clone().into()
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Mirror<'a> {
    pub(crate) bitmap: &'a Bitmap,
    /// The tiles of which it has every cell, unless that is all of them.
    pub(crate) whole_tiles: Option<&'a BitGrid>,
    /// Differs between worlds, and after each restore. A plain bitmap's is 0.
    pub(crate) epoch: u64,
}

impl<'a> From<&'a Bitmap> for Mirror<'a> {
    fn from(bitmap: &'a Bitmap) -> Self {
        Self { bitmap, whole_tiles: None, epoch: 0 }
    }
}

impl<'a> From<&'a mut Bitmap> for Mirror<'a> {
    fn from(bitmap: &'a mut Bitmap) -> Self {
        Self::from(&*bitmap)
    }
}

impl<'a> Mirror<'a> {
    /// Whether it has every cell of a rectangle. Where it does not, sand, liquids, gas and fire read as air.
    pub fn is_whole(self, rect: Rect) -> bool {
        let world = self.grid().bounds();
        let rect = rect.intersection(world);
        let mut tiles = rect.counted_from(world.corner()).in_units_of(TILE).cells();
        let has = |whole: &BitGrid| tiles.all(|at| whole.get(at.x as u32, at.y as u32));
        rect.is_empty() || self.whole_tiles.is_none_or(has)
    }

    /// The size, and the chunks.
    pub fn grid(self) -> Grid {
        self.bitmap.grid()
    }

    /// The material registry.
    pub fn materials(self) -> &'a Materials {
        self.bitmap.materials()
    }

    /// How many ticks had run when the cells were like this.
    pub fn tick(self) -> u64 {
        self.bitmap.tick()
    }

    /// As [`Bitmap::seed`].
    pub fn seed(self) -> u64 {
        self.bitmap.seed()
    }

    /// As [`Bitmap::gravity`].
    pub fn gravity(self) -> f32 {
        self.bitmap.gravity()
    }

    /// As [`Bitmap::max_flying`].
    pub fn max_flying(self) -> u32 {
        self.bitmap.max_flying()
    }

    /// As [`Bitmap::open_edges`].
    pub fn open_edges(self) -> Edges {
        self.bitmap.open_edges()
    }

    /// As [`Bitmap::cell`].
    pub fn cell(self, at: impl Into<CellPos>) -> Cell {
        self.bitmap.cell(at)
    }

    /// As [`Bitmap::material`].
    pub fn material(self, at: impl Into<CellPos>) -> MaterialId {
        self.bitmap.material(at)
    }

    /// As [`Bitmap::color`].
    pub fn color(self, at: impl Into<CellPos>) -> Option<[u8; 3]> {
        self.bitmap.color(at)
    }

    /// As [`Bitmap::temperature`], or `None` where the mirror is not [whole](Self::is_whole).
    pub fn temperature(self, at: impl Into<CellPos>) -> Option<f64> {
        let at = at.into();
        self.is_whole(Rect::new(at.x, at.y, 1, 1)).then(|| self.bitmap.temperature(at))
    }

    /// As [`Bitmap::copy`].
    ///
    /// # Errors
    /// If the rectangle is larger than a stamp may be.
    pub fn copy(self, rect: Rect) -> Result<Stamp> {
        self.bitmap.copy(rect)
    }

    /// As [`Bitmap::awake_tiles`].
    pub fn awake_tiles(self) -> impl Iterator<Item = Rect> + use<> {
        self.bitmap.awake_tiles()
    }

    /// Whether no tile is awake.
    pub fn is_at_rest(self) -> bool {
        self.bitmap.is_at_rest()
    }

    /// As [`Bitmap::dirty_chunks`].
    pub fn dirty_chunks(self) -> impl Iterator<Item = ChunkPos> {
        self.bitmap.dirty_chunks()
    }

    /// As [`Bitmap::visual_dirty_chunks`].
    pub fn visual_dirty_chunks(self) -> impl Iterator<Item = ChunkPos> {
        self.bitmap.visual_dirty_chunks()
    }
}

impl std::fmt::Debug for Mirror<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("Mirror");
        fields.field("grid", &self.grid()).field("tick", &self.tick()).finish_non_exhaustive()
    }
}
