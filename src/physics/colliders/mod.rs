//! Colliders for the static cells, chunk by chunk, for any physics engine.
//!
//! [`Colliders`] follows a world's dirty chunks and says which outlines changed. With the `rapier`
//! feature, `rapier::Terrain` also puts them into a rapier2d world.
//!
//! ```
//! use grainfall::colliders::Colliders;
//! use grainfall::{Bitmap, Edit, Grid, MaterialId, Materials, Rect, World};
//!
//! let mut world = World::on_cpu(Bitmap::new(Grid::new(256, 128)?, Materials::default()))?;
//! let mut colliders = Colliders::new();
//! world.edit(Edit::paint(Rect::new(10, 100, 40, 8), MaterialId::STONE))?;
//! for chunk in colliders.update(&mut world) {
//!     // Replace this chunk's shapes in the physics engine.
//!     assert_eq!(colliders.outline(chunk).triangles().len(), 2);
//! }
//! # Ok::<(), grainfall::Error>(())
//! ```

mod outline;
#[cfg(feature = "rapier")]
pub mod rapier;
mod rim;
mod simplify;
mod trace;

pub use outline::{Chain, Outline};

use crate::layout::ones;
use crate::sim::paint::mask::Mask;
use crate::storage::scan::{Scan, block_rows};
use crate::storage::shift::Shift;
use crate::{CellPos, ChunkPos, Edges, Grid, MaterialSet, Mirror, Rect, World};
use rim::{Rim, area_of, chunk_at};
use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::num::NonZeroUsize;

/// Larger chunks are outlined in squares of this side, which keeps each chain local and each
/// polygon quick to triangulate.
const PATCH: u32 = 64;

/// The outlines of one world's static cells. Outside the world counts as open space.
///
/// Whatever the budget, the outlines always fit together without a gap.
///
/// In a [window](Grid::window_at) the outermost chunks have none, since an outline depends on the cells
/// around it. So a move makes new outlines only for the chunks that it brings into [that area](Self::area).
#[derive(Clone)]
pub struct Colliders {
    materials: MaterialSet,
    budget: usize,
    /// `None` until the first update.
    grid: Option<Grid>,
    /// The mirror's epoch in the last update, which shows a restore or another world.
    epoch: u64,
    /// Each chunk's solid cells as of its last turn. Outlines come from here and not from the
    /// bitmap, so that a chunk still waiting for its turn agrees with its neighbours.
    solid: Mask,
    /// The outlines of the chunks that are not empty.
    outlines: BTreeMap<ChunkPos, Outline>,
    /// Dirty chunks, the longest waiting first.
    queue: VecDeque<ChunkPos>,
    queued: HashSet<ChunkPos>,
    rim: Rim,
}

impl Default for Colliders {
    fn default() -> Self {
        Self::new()
    }
}

impl Colliders {
    /// For every static material, with no budget.
    pub fn new() -> Self {
        Self {
            materials: MaterialSet::ALL,
            budget: usize::MAX,
            grid: None,
            epoch: 0,
            solid: Mask::new(0, 0),
            outlines: BTreeMap::new(),
            queue: VecDeque::new(),
            queued: HashSet::new(),
            rim: Rim::default(),
        }
    }

    /// Outlines only these materials, of the static ones.
    #[must_use]
    pub fn with_materials(self, materials: impl Into<MaterialSet>) -> Self {
        Self { materials: materials.into(), grid: None, ..self }
    }

    /// Takes at most this many dirty chunks in one update, those that have waited longest. Chunks
    /// that touch their changed cells are rebuilt with them, on top of the budget.
    ///
    /// After a window's move, later updates each outline as many chunks that entered, and drop as many that left.
    ///
    /// The first update has no budget, and nor has that after a jump, so that no body starts without its ground.
    #[must_use]
    pub fn with_budget(self, chunks: NonZeroUsize) -> Self {
        Self { budget: chunks.get(), ..self }
    }

    /// Takes the world's dirty chunks, rebuilds from its mirror, and returns the chunks whose
    /// outline changed, in row-major order. Those that became empty are among them.
    ///
    /// The first update outlines the whole world, whatever is flagged, and so does the first after a
    /// restore or with another world.
    pub fn update(&mut self, world: &mut World) -> Vec<ChunkPos> {
        let dirty = world.take_dirty_chunks();
        self.update_from(world.mirror(), dirty)
    }

    /// Like [`update`](Self::update), for a caller that takes the dirty chunks itself or has no world.
    pub fn update_from<'a>(
        &mut self,
        cells: impl Into<Mirror<'a>>,
        dirty: impl IntoIterator<Item = ChunkPos>,
    ) -> Vec<ChunkPos> {
        let Mirror { bitmap, epoch, .. } = cells.into();
        let (grid, scan) = (bitmap.grid(), Scan::of_terrain(&bitmap.storage, self.materials));
        if std::mem::replace(&mut self.epoch, epoch) != epoch {
            self.grid = None;
        }
        let mut stale = BTreeSet::new();
        let near =
            |old: &Grid| !area_of(*old).intersection(area_of(grid)).is_empty() && old.is_like(grid);
        if let Some(old) = self.grid.replace(grid).filter(|old| *old == grid || near(old)) {
            // The frame in which a window moves has enough to do, so a budget lets the outlines wait for the next.
            let waits = old != grid && self.rim.pending() == 0 && self.budget != usize::MAX;
            if old != grid {
                self.solid.slide(Shift::new(old.origin(), grid.origin(), bitmap.layout()));
                self.rim.follow([old, grid]);
            }
            let known = dirty.into_iter().filter(|chunk| !self.rim.unread.contains(chunk));
            self.queue.extend(known.filter(|&chunk| self.queued.insert(chunk)));
            for chunk in self.queue.drain(..self.budget.min(self.queue.len())) {
                self.queued.remove(&chunk);
                stale.extend(copy_chunk(&mut self.solid, &scan, chunk));
            }
            let read = |chunk| self.solid.read(&scan, grid.chunk_rect(chunk));
            stale.extend(self.rim.take(if waits { 0 } else { self.budget }, read));
            stale.retain(|chunk| !self.rim.entered.contains(chunk));
        } else {
            self.rim = Rim::default();
            self.solid = Mask::new(grid.width(), grid.height());
            self.queue.clear();
            self.queued.clear();
            stale.extend(self.outlines.keys());
            for chunk in grid.chunks() {
                if copy_chunk(&mut self.solid, &scan, chunk).next().is_some() {
                    stale.insert(chunk);
                }
            }
        }
        stale.into_iter().filter(|&chunk| self.rebuild(grid, chunk)).collect()
    }

    /// A chunk's outline. It is empty if the chunk holds nothing solid.
    pub fn outline(&self, chunk: ChunkPos) -> &Outline {
        self.outlines.get(&chunk).unwrap_or(Outline::EMPTY)
    }

    /// Every outline that is not empty, in row-major order.
    pub fn outlines(&self) -> impl Iterator<Item = (ChunkPos, &Outline)> {
        self.outlines.iter().map(|(&chunk, outline)| (chunk, outline))
    }

    /// How many chunks the budget has left for later updates.
    pub fn pending(&self) -> usize {
        self.queue.len() + self.rim.pending()
    }

    /// The cells that get outlines, as of the last update: a whole world, or a window less its outermost
    /// chunks.
    pub fn area(&self) -> Rect {
        self.grid.map(area_of).unwrap_or_default()
    }

    /// Whether some cells are all in that area, and none is waiting for its first outline. A body anywhere
    /// else has no ground, and should stand still.
    pub fn covers(&self, cells: Rect) -> bool {
        let outlined = |grid: Grid| {
            let mut chunks = cells.in_units_of(grid.chunk_size()).cells();
            self.rim.entered.is_empty()
                || chunks.all(|at| !self.rim.entered.contains(&chunk_at(at)))
        };
        cells.intersection(self.area()) == cells && self.grid.is_some_and(outlined)
    }

    /// Returns whether the outline changed.
    fn rebuild(&mut self, grid: Grid, chunk: ChunkPos) -> bool {
        let placed = grid.chunk_rect(chunk).intersection(area_of(grid));
        let (rect, mut outline) = (placed.counted_from(grid.origin()), Outline::default());
        for y in rect.rows().step_by(PATCH as usize) {
            for x in rect.columns().step_by(PATCH as usize) {
                outline.add_patch(&self.solid, Rect::new(x, y, PATCH, PATCH).intersection(rect));
            }
        }
        if !outline.is_empty() {
            outline.move_to(rect.corner(), placed.corner());
        }
        let changed = outline != *self.outline(chunk);
        if outline.is_empty() {
            self.outlines.remove(&chunk);
        } else {
            self.outlines.insert(chunk, outline);
        }
        changed
    }
}

/// Thick walls for a physics engine, wherever the cells have one: at each edge that is not open. A window's
/// go round the [area](Colliders::area) that has outlines, and move with it.
pub fn walls(cells: Mirror<'_>) -> impl Iterator<Item = Rect> + use<> {
    /// The walls' thickness in cells, which no body crosses in a tick.
    const THICKNESS: u32 = 128;
    let (inner, open) = (area_of(cells.grid()), cells.open_edges());
    let (x, y) = (inner.x - THICKNESS as i32, inner.y - THICKNESS as i32);
    let (width, height) = (inner.width + 2 * THICKNESS, inner.height + 2 * THICKNESS);
    let all = [
        (Edges::LEFT, Rect::new(x, y, THICKNESS, height)),
        (Edges::RIGHT, Rect::new(inner.columns().end, y, THICKNESS, height)),
        (Edges::TOP, Rect::new(x, y, width, THICKNESS)),
        (Edges::BOTTOM, Rect::new(x, inner.rows().end, width, THICKNESS)),
    ];
    all.into_iter().filter(move |&(edge, _)| !open.includes(edge)).map(|(_, wall)| wall)
}

/// Brings a chunk of `solid` up to date, and returns the chunks that hold or touch a changed cell.
fn copy_chunk(
    solid: &mut Mask,
    scan: &Scan,
    chunk: ChunkPos,
) -> impl Iterator<Item = ChunkPos> + use<> {
    let grid = scan.grid();
    let changes = block_rows(grid.chunk_rect(chunk)).filter_map(|(x, y, cells)| {
        let at = CellPos::new(x, y).counted_from(grid.origin());
        let changed = solid.write(at.x, at.y, cells, scan.row(x, y));
        let (first, last) = (ones(changed).next()?, changed.ilog2());
        Some(Rect::new(x + first as i32, y, last - first + 1, 1))
    });
    let touched = changes.reduce(Rect::hull).map(|changed| changed.grown_within(1, grid.bounds()));
    let chunks = touched.unwrap_or_default().in_units_of(grid.chunk_size());
    chunks.cells().map(chunk_at)
}

impl std::fmt::Debug for Colliders {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Colliders")
            .field("outlines", &self.outlines.len())
            .field("pending", &self.pending())
            .finish_non_exhaustive()
    }
}
