//! How the CPU stores a world's grid of cells.

pub mod bits;
pub mod colors;
pub mod events;
pub mod flags;
pub mod grain;
pub mod heat;
pub mod lookouts;
pub mod planes;
pub mod rows;
pub mod scan;
pub mod shift;
pub mod single;
pub mod slab;

use crate::layout::payload::{HEAT, WordSet};
use crate::layout::{FROM_LEFT, FROM_RIGHT, Layout, TILE};
use crate::rules::{Rules, STATIC};
use crate::{Cell, CellPos, Edges, Grid, MaterialId, Materials};
use bits::BitGrid;
use flags::Flags;
use planes::Planes;
use shift::Shift;
use std::sync::Arc;

/// The grid of a world at one tick, with its materials and flags. Features keep their own state beside it.
#[derive(Clone)]
pub struct Storage {
    pub grid: Grid,
    pub materials: Materials,
    pub rules: Arc<Rules>,
    pub planes: Planes,
    pub flags: Flags,
    /// How many tiles around a stirred one are awake.
    pub reach: u32,
    pub tick: u64,
    pub seed: u64,
    pub collapse: bool,
    open: Edges,
}

impl Storage {
    /// Makes a grid of air, at tick 0 and with seed 0.
    pub fn new(grid: Grid, materials: Materials) -> Self {
        let rules = Arc::new(Rules::new(&materials));
        let layout = Layout::new(grid, materials.count());
        let (mut planes, flags) = (Planes::new(layout), Flags::new(grid, layout));
        if rules.textures.iter().any(Option::is_some) {
            planes.provide_colors();
        }
        planes.provide(WordSet::default().with(HEAT, rules.has_heat));
        flags.visual.set_all();
        Self {
            grid,
            materials,
            rules,
            planes,
            flags,
            reach: 1,
            tick: 0,
            seed: 0,
            collapse: false,
            open: Edges::NONE,
        }
    }

    /// The same world with other cells.
    pub fn with_planes(&self, planes: Planes) -> Self {
        debug_assert_eq!(planes.index.layout, self.layout());
        let (materials, rules, flags) =
            (self.materials.clone(), self.rules.clone(), self.flags.clone());
        Self { materials, rules, planes, flags, ..*self }
    }

    /// Gives a window another place, with its flags, and leaves the cells to the caller.
    pub fn set_origin(&mut self, origin: CellPos) {
        if origin != self.grid.origin() {
            self.flags.slide(Shift::new(self.grid.origin(), origin, self.layout()));
            self.grid = self.grid.moved_to(origin);
        }
    }

    /// Goes over to materials whose rules [can follow](Rules::can_follow) the present ones.
    pub fn set_materials(&mut self, materials: Materials, rules: Arc<Rules>) {
        self.planes.provide(WordSet::default().with(HEAT, rules.has_heat));
        (self.materials, self.rules) = (materials, rules);
        if self.open != Edges::NONE {
            self.set_open_edges(self.open);
        }
    }

    pub fn set_open_edges(&mut self, open: Edges) {
        let mut lost = self.flags.events.lost();
        lost.0.resize(self.materials.count(), [0; 2]);
        self.flags.events.set_lost(&lost);
        self.open = open;
    }

    /// The material of a cell whose position counts from the top left of the arrays, and not from the plane's origin.
    pub fn stored_material(&self, at: impl Into<CellPos>) -> MaterialId {
        self.material(self.in_plane(at.into()))
    }

    /// Converts a cell of the plane to its position in the arrays, or gives `None` if it is outside the world.
    pub fn stored_at(&self, at: CellPos) -> Option<CellPos> {
        self.grid.bounds().contains(at).then(|| at.counted_from(self.grid.origin()))
    }

    pub fn in_plane(&self, stored: CellPos) -> CellPos {
        let [x, y] = self.grid.origin().plus(stored.x, stored.y);
        CellPos::new(x, y)
    }

    pub fn open_edges(&self) -> Edges {
        self.open
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    pub fn materials(&self) -> &Materials {
        &self.materials
    }

    pub fn cell(&self, at: impl Into<CellPos>) -> Cell {
        let Some(at) = self.stored_at(at.into()) else { return Cell::default() };
        let cell = self.planes.cell(at);
        let in_body =
            cell.flow_source.is_some() && self.rules.entry(cell.material.0.into()).is(STATIC);
        if in_body { Cell { in_body, flow_source: None, ..cell } } else { cell }
    }

    pub fn material(&self, at: impl Into<CellPos>) -> MaterialId {
        self.stored_at(at.into()).map_or(MaterialId::AIR, |at| self.planes.material(at))
    }

    pub fn is_at_rest(&self) -> bool {
        self.flags.stirred.iter().all(BitGrid::is_clear)
    }

    pub fn layout(&self) -> Layout {
        self.planes.index.layout
    }

    /// The cells of a block row that bear a body's mark.
    #[inline(always)]
    pub fn in_bodies(&self, x: i32, y: i32) -> u32 {
        match self.planes.plane(x, y, FROM_LEFT) & !self.planes.plane(x, y, FROM_RIGHT) {
            0 => 0,
            marked => marked & !self.rules.is.loose.of(&self.planes.ids(x, y)),
        }
    }

    pub fn stir_all(&self) {
        self.flags.stirred[0].set_rect(self.layout().bounds().in_units_of(TILE));
    }

    pub fn repaint_all(&self) {
        self.flags.visual.set_all();
    }
}
