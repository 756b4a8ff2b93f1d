//! The bitmap: a world's cells, on the CPU.

mod aim;
mod apply;
mod apply_flyers;
mod bits;
pub(crate) mod blast;
pub(crate) mod bodies;
mod colors;
mod digest;
pub(crate) mod events;
mod flags;
mod flight;
pub(crate) mod flyers;
pub(crate) mod grain;
mod kick;
mod launch;
pub(crate) mod lookouts;
mod measure;
mod mirror;
pub(crate) mod planes;
pub(crate) mod single;
mod slab;
pub(crate) mod throw;
mod window;

pub(crate) use bits::BitGrid;
pub use digest::StateHash;
pub(crate) use flags::Flags;
pub use mirror::Mirror;
pub(crate) use slab::Slab;

use crate::layout::{Layout, TILE};
use crate::rules::{Rules, STATIC};
use crate::{
    Cell, CellPos, ChunkPos, Edges, Edit, Error, Grid, Mass, MaterialId, Materials, Rect, Result,
    Stamp,
};
use bodies::Bodies;
use flyers::Flight;
use planes::Planes;
use std::sync::Arc;

/// A world's cells at one tick, with its materials and its chunks' flags.
///
/// Build a level in one and hand it to a [`World`](crate::World) to run it. A running world shows
/// its cells through [`World::mirror`](crate::World::mirror).
#[derive(Clone)]
pub struct Bitmap {
    grid: Grid,
    pub(crate) materials: Materials,
    pub(crate) rules: Arc<Rules>,
    pub(crate) planes: Planes,
    pub(crate) flags: Flags,
    pub(crate) flight: Flight,
    pub(crate) bodies: Bodies,
    /// How many tiles around a stirred one are awake.
    pub(crate) reach: u32,
    pub(crate) tick: u64,
    seed: u64,
    open: Edges,
}

impl Bitmap {
    /// A world of air at tick 0, with seed 0.
    pub fn new(grid: Grid, materials: Materials) -> Self {
        let rules = Arc::new(Rules::new(&materials));
        let layout = Layout::new(grid, materials.count());
        let (mut planes, flags) = (Planes::new(layout), Flags::new(grid, layout));
        if rules.textures.iter().any(Option::is_some) {
            planes.provide_colors();
        }
        flags.visual.set_all();
        let (flight, bodies, open) = (Flight::new(layout), Bodies::new(grid.origin()), Edges::NONE);
        Self {
            grid,
            materials,
            rules,
            planes,
            flags,
            flight,
            bodies,
            reach: 1,
            tick: 0,
            seed: 0,
            open,
        }
    }

    /// The same world with these edges open, and walls at the others. What falls, rises, flows or flies
    /// through an open edge is [lost](Self::lost).
    #[must_use]
    pub fn with_open_edges(mut self, open: Edges) -> Self {
        self.set_open_edges(open);
        self
    }

    pub(crate) fn set_open_edges(&mut self, open: Edges) {
        let mut lost = self.flags.events.lost();
        lost.0.resize(self.materials.count(), [0; 2]);
        self.flags.events.set_lost(&lost);
        self.open = open;
    }

    /// The edges that are open. By default none is.
    pub fn open_edges(&self) -> Edges {
        self.open
    }

    /// The same world with another seed for fills, reactions and decay.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The size, and the chunks.
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The material registry.
    pub fn materials(&self) -> &Materials {
        &self.materials
    }

    /// How many ticks had run when the cells were like this.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The seed for fills, reactions and decay.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// A cell with its sidecars. Outside the world it is air, with mass 0. A cell in flight shows
    /// where its place is otherwise air, gas or fire.
    pub fn cell(&self, at: impl Into<CellPos>) -> Cell {
        let Some(at) = self.stored_at(at.into()) else { return Cell::default() };
        let cell = self.planes.cell(at);
        let in_body =
            cell.flow_source.is_some() && self.rules.entry(cell.material.0.into()).is(STATIC);
        if in_body { Cell { in_body, flow_source: None, ..cell } } else { cell }
    }

    /// A cell's material. Outside the world it is air.
    pub fn material(&self, at: impl Into<CellPos>) -> MaterialId {
        self.stored_at(at.into()).map_or(MaterialId::AIR, |at| self.planes.material(at))
    }

    /// The same for a place that counts from the top left of the arrays.
    pub(crate) fn stored_material(&self, at: impl Into<CellPos>) -> MaterialId {
        self.material(self.in_plane(at.into()))
    }

    /// Where the arrays have a cell of the plane, if they do.
    pub(crate) fn stored_at(&self, at: CellPos) -> Option<CellPos> {
        self.grid.bounds().contains(at).then(|| at.counted_from(self.grid.origin()))
    }

    pub(crate) fn in_plane(&self, stored: CellPos) -> CellPos {
        let [x, y] = self.grid.origin().plus(stored.x, stored.y);
        CellPos::new(x, y)
    }

    /// Writes a cell. Writing the material already there changes nothing; a real change resets the
    /// sidecars, flags the chunk and wakes the surroundings.
    ///
    /// # Errors
    /// Outside the world, or if the material is not registered.
    pub fn set(&mut self, at: impl Into<CellPos>, material: MaterialId) -> Result<()> {
        let at = self.check_inside(at.into())?;
        self.materials.check_id(material)?;
        let flight = !self.flight.bands[at.y as usize / TILE as usize].is_empty();
        if flight || self.bodies.owners.stamped(at.x, at.y) != 0 {
            self.apply_checked(&Edit::paint(self.in_plane(at), material));
        } else if self.planes.material(at) != material {
            let bit = at.x as u32 % TILE;
            self.overwrite(
                at.x - bit as i32,
                at.y,
                1 << bit,
                self.planes.material(at),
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
        let at = self.in_plane(self.check_inside(at.into())?);
        self.apply(&Edit::set_mass(at, mass, if_air)).map(drop)
    }

    /// Wakes the tiles around a cell. Ignored outside the world.
    ///
    /// A new world finds for itself what can move. For a running one, there is [`Edit::wake`].
    pub fn wake(&mut self, at: impl Into<CellPos>) {
        if let Ok(at) = self.check_inside(at.into()) {
            self.flags.stir(at.x, at.y);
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
        let awake = self.flags.awake(self.reach);
        let tiles: Vec<Rect> = awake.iter().map(|(x, y)| layout.tile_rect(x, y)).collect();
        let origin = self.grid.origin();
        tiles.into_iter().filter(|tile| !tile.is_empty()).map(move |tile| tile.moved_by(origin))
    }

    /// Whether no tile is awake.
    pub fn is_at_rest(&self) -> bool {
        self.flags.stirred.iter().all(BitGrid::is_clear)
    }

    /// The chunks in which a static cell appeared, vanished or changed, in row-major order.
    pub fn dirty_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        chunks(self.grid, &self.flags.dirty)
    }

    /// The chunks in which any cell's material, mass or colour changed, in row-major order.
    pub fn visual_dirty_chunks(&self) -> impl Iterator<Item = ChunkPos> {
        chunks(self.grid, &self.flags.visual)
    }

    /// Clears the dirty flags alone, and returns the chunks that had one, in row-major order.
    pub fn take_dirty_chunks(&mut self) -> Vec<ChunkPos> {
        let taken = self.dirty_chunks().collect();
        self.flags.dirty.clear();
        taken
    }

    /// Clears the visual dirty flags alone, and returns the chunks that had one, in row-major order.
    pub fn take_visual_dirty_chunks(&mut self) -> Vec<ChunkPos> {
        let taken = self.visual_dirty_chunks().collect();
        self.flags.visual.clear();
        taken
    }

    /// Clears one chunk's dirty flag.
    pub fn clear_dirty(&mut self, chunk: ChunkPos) {
        unflag(self.grid, &mut self.flags.dirty, chunk);
    }

    /// Clears one chunk's visual dirty flag.
    pub fn clear_visual_dirty(&mut self, chunk: ChunkPos) {
        unflag(self.grid, &mut self.flags.visual, chunk);
    }

    /// The same world with other cells, and no flyers or bodies.
    pub(crate) fn with_planes(&self, planes: Planes) -> Self {
        let (materials, rules, flags) =
            (self.materials.clone(), self.rules.clone(), self.flags.clone());
        let (flight, bodies) = (self.flight.emptied(), Bodies::new(self.grid.origin()));
        Self { materials, rules, planes, flags, flight, bodies, ..*self }
    }

    pub(crate) fn layout(&self) -> Layout {
        self.planes.index.layout
    }

    /// Returns where the arrays have it.
    fn check_inside(&self, cell: CellPos) -> Result<CellPos> {
        let (width, height) = (self.grid.width(), self.grid.height());
        self.stored_at(cell).ok_or(Error::OutsideWorld { cell, width, height })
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
            .field("grid", &self.grid)
            .field("tick", &self.tick)
            .finish_non_exhaustive()
    }
}
