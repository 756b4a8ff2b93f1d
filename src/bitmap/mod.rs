//! The bitmap: a world's cells, on the CPU.

pub mod apply;
pub mod art;
pub mod digest;
pub mod flight;
pub mod heat;
pub mod mirror;
pub mod rematch;
pub mod snapshot;

use crate::layout::{Layout, TILE};
use crate::sim::bodies::motion::Body;
use crate::sim::bodies::{Bodies, Surroundings};
use crate::sim::flight::Flight;
use crate::storage::Storage;
use crate::storage::bits::BitGrid;
use crate::{
    Cell, CellPos, ChunkPos, Edges, Edit, Error, Grid, Mass, MaterialId, Materials, Rect, Result,
    Stamp,
};

/// A world's cells at one tick, with its materials and its chunks' flags.
///
/// Build a level in one and hand it to a [`World`](crate::World) to run it. A running world shows
/// its cells through [`World::mirror`](crate::World::mirror).
#[derive(Clone)]
pub struct Bitmap {
    pub(crate) storage: Storage,
    pub(crate) flight: Flight,
    pub(crate) bodies: Bodies,
}

impl Bitmap {
    /// A world of air at tick 0, with seed 0.
    pub fn new(grid: Grid, materials: Materials) -> Self {
        let storage = Storage::new(grid, materials);
        Self { flight: Flight::new(storage.layout()), bodies: Bodies::new(grid.origin()), storage }
    }

    /// The same world with these edges open, and walls at the others. What falls, rises, flows or flies
    /// through an open edge is [lost](Self::lost).
    #[must_use]
    pub fn with_open_edges(mut self, open: Edges) -> Self {
        self.storage.set_open_edges(open);
        self
    }

    /// The same world, in which terrain that an edit, a fire or a reaction cuts loose becomes a body, if `rapier::Bodies`
    /// runs it. This is off by default, since levels have floating islands.
    #[must_use]
    pub fn with_collapse(mut self, collapse: bool) -> Self {
        self.storage.collapse = collapse;
        self
    }

    /// Whether terrain that is cut loose [is to become a body](Self::with_collapse).
    pub fn collapses(&self) -> bool {
        self.storage.collapse
    }

    /// The edges that are open. By default none is.
    pub fn open_edges(&self) -> Edges {
        self.storage.open_edges()
    }

    /// The same world with another seed for fills, reactions and decay.
    #[must_use]
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.storage.seed = seed;
        self
    }

    /// The size, and the chunks.
    pub fn grid(&self) -> Grid {
        self.storage.grid()
    }

    /// The material registry.
    pub fn materials(&self) -> &Materials {
        self.storage.materials()
    }

    /// How many ticks had run when the cells were like this.
    pub fn tick(&self) -> u64 {
        self.storage.tick
    }

    /// The seed for fills, reactions and decay.
    pub fn seed(&self) -> u64 {
        self.storage.seed
    }

    /// A cell with its sidecars. Outside the world it is air, with mass 0. A cell in flight shows
    /// where its place is otherwise air, gas or fire.
    pub fn cell(&self, at: impl Into<CellPos>) -> Cell {
        self.storage.cell(at)
    }

    /// A cell's material. Outside the world it is air.
    pub fn material(&self, at: impl Into<CellPos>) -> MaterialId {
        self.storage.material(at)
    }

    /// Writes a cell. Writing the material already there changes nothing; a real change resets the
    /// sidecars, flags the chunk and wakes the surroundings.
    ///
    /// # Errors
    /// Outside the world, or if the material is not registered.
    pub fn set(&mut self, at: impl Into<CellPos>, material: MaterialId) -> Result<()> {
        let at = self.check_inside(at.into())?;
        self.storage.materials.check_id(material)?;
        let flight = !self.flight.bands[at.y as usize / TILE as usize].is_empty();
        if flight || self.bodies.owners.stamped(at.x, at.y) != 0 {
            self.apply_checked(&Edit::paint(self.storage.in_plane(at), material));
        } else if self.storage.planes.material(at) != material {
            let bit = at.x as u32 % TILE;
            self.storage.overwrite(
                at.x - bit as i32,
                at.y,
                1 << bit,
                self.storage.planes.material(at),
                Cell::fresh(material),
            );
        }
        Ok(())
    }

    /// Writes a mass. Zero makes air; otherwise the cell keeps its material, or takes `if_air`.
    /// A material that is not mass-tracked stays full.
    ///
    /// # Errors
    /// Outside the world, or if `if_air` is not registered.
    pub fn set_mass(
        &mut self,
        at: impl Into<CellPos>,
        mass: Mass,
        if_air: MaterialId,
    ) -> Result<()> {
        let at = self.storage.in_plane(self.check_inside(at.into())?);
        self.apply(&Edit::set_mass(at, mass, if_air)).map(drop)
    }

    /// Wakes the tiles around a cell. Ignored outside the world.
    ///
    /// A new world finds for itself what can move. For a running one, there is [`Edit::wake`].
    pub fn wake(&mut self, at: impl Into<CellPos>) {
        if let Ok(at) = self.check_inside(at.into()) {
            self.storage.flags.stir(at.x, at.y);
        }
    }

    /// The materials, masses and colours in a rectangle, as a stamp.
    ///
    /// # Errors
    /// If the rectangle is larger than a stamp may be.
    pub fn copy(&self, rect: Rect) -> Result<Stamp> {
        let place = |at: CellPos| (rect.x.saturating_add(at.x), rect.y.saturating_add(at.y));
        let stamp = Stamp::with_masses(rect.width, rect.height, |at| {
            let cell = self.cell(place(at));
            (cell.material, cell.mass)
        })?;
        Ok(stamp.with_colors(|at| self.color(place(at))))
    }

    /// The tiles that the next tick will visit, in row-major order. Their size may change between
    /// releases.
    pub fn awake_tiles(&self) -> impl Iterator<Item = Rect> + use<> {
        let layout = self.layout();
        let awake = self.storage.flags.awake(self.storage.reach);
        let tiles: Vec<Rect> = awake.iter().map(|(x, y)| layout.tile_rect(x, y)).collect();
        let origin = self.storage.grid.origin();
        tiles.into_iter().filter(|tile| !tile.is_empty()).map(move |tile| tile.moved_by(origin))
    }

    /// Whether no tile is awake.
    pub fn is_at_rest(&self) -> bool {
        self.storage.is_at_rest()
    }

    /// The chunks in which a static cell appeared, vanished or changed, in row-major order.
    pub fn dirty_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        chunks(self.storage.grid, &self.storage.flags.dirty)
    }

    /// The chunks in which any cell's material, mass, colour or heat changed, in row-major order.
    pub fn visual_dirty_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        chunks(self.storage.grid, &self.storage.flags.visual)
    }

    /// Clears the dirty flags alone, and returns the chunks that had one, in row-major order.
    pub fn take_dirty_chunks(&mut self) -> Vec<ChunkPos> {
        let taken = self.dirty_chunks().collect();
        self.storage.flags.dirty.clear();
        taken
    }

    /// Clears the visual dirty flags alone, and returns the chunks that had one, in row-major order.
    pub fn take_visual_dirty_chunks(&mut self) -> Vec<ChunkPos> {
        let taken = self.visual_dirty_chunks().collect();
        self.storage.flags.visual.clear();
        taken
    }

    /// Clears one chunk's dirty flag.
    pub fn clear_dirty(&mut self, chunk: ChunkPos) {
        unflag(self.storage.grid, &mut self.storage.flags.dirty, chunk);
    }

    /// Clears one chunk's visual dirty flag.
    pub fn clear_visual_dirty(&mut self, chunk: ChunkPos) {
        unflag(self.storage.grid, &mut self.storage.flags.visual, chunk);
    }

    pub(crate) fn layout(&self) -> Layout {
        self.storage.layout()
    }

    /// The bodies in the world.
    pub fn bodies(&self) -> impl Iterator<Item = Body> + '_ {
        self.bodies.iter().map(|(slot, cells)| cells.to_body(slot))
    }

    pub(crate) fn surroundings(&self) -> Surroundings<'_> {
        Surroundings { storage: &self.storage, bodies: &self.bodies }
    }

    /// Checks that a cell is in the world, and returns its position in the arrays.
    fn check_inside(&self, cell: CellPos) -> Result<CellPos> {
        let (width, height) = (self.storage.grid.width(), self.storage.grid.height());
        self.storage.stored_at(cell).ok_or(Error::OutsideWorld { cell, width, height })
    }
}

fn chunks(grid: Grid, flags: &BitGrid) -> impl Iterator<Item = ChunkPos> {
    let first = grid.chunk_bounds();
    flags.iter().map(move |(x, y)| ChunkPos::new(first.x + x as i32, first.y + y as i32))
}

fn unflag(grid: Grid, flags: &mut BitGrid, chunk: ChunkPos) {
    let at = CellPos::new(chunk.x, chunk.y).counted_from(grid.chunk_bounds().corner());
    flags.unset(at.x as u32, at.y as u32);
}

impl std::fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Bitmap")
            .field("grid", &self.storage.grid)
            .field("tick", &self.storage.tick)
            .finish_non_exhaustive()
    }
}
