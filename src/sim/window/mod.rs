//! A move of a window over the plane: what enters with it, and what leaves.
//!
//! The arrays stay the same size, and every pass goes on counting cells from their top left. A move takes
//! out the tiles that leave, slides the rest, and puts in those that enter.

pub mod bodies;
pub mod cpu;
pub mod gpu;
pub mod gpu_departure;
pub mod gpu_slide;
pub mod parked;
#[cfg(feature = "save")]
pub mod save;
pub mod tile;

use super::bodies::edit::BodyEdit;
use super::flight::flyers::Flyer;
use crate::layout::parts::{Column, SIDECARS, pack};
use crate::layout::payload::WordSet;
use crate::layout::{Layout, TILE};
use crate::storage::shift::Shift;
use crate::{Cell, CellPos, Error, Grid, MaterialId, MaterialSet, Materials, Result};
use parked::{ParkedBody, ParkedFlyer};
use tile::Tile;

/// One move of a window. It holds all that enters, so a replay needs no store and no generator.
#[derive(Clone, PartialEq)]
pub struct Move {
    /// The window's top left cell, before and after.
    pub from: CellPos,
    pub to: CellPos,
    /// The tiles that enter. Any that are left out are air.
    pub tiles: Vec<Tile>,
    /// The flyers that enter, of which none is shown. Their positions count from `to`. They get their names, and
    /// what is left of the budget, in this order.
    pub flyers: Vec<Flyer>,
    pub bodies: Vec<ParkedBody>,
    pub holds: Holds,
}

/// A summary of a move's cells, so that the frame's thread need not look at each.
#[derive(Clone, Default, PartialEq)]
pub struct Holds {
    pub materials: MaterialSet,
    /// The dense words of their payloads that are not all zero.
    pub words: WordSet,
    in_bodies: MaterialSet,
    /// For each of the [`SIDECARS`], the materials with a cell in which it is not fresh.
    with_part: [MaterialSet; SIDECARS.len()],
}

impl Holds {
    fn add(&mut self, cells: &[Cell]) {
        for cell in cells.chunk_by(|a, b| a == b).map(|run| &run[0]) {
            self.materials.insert(cell.material);
            self.words = self.words | WordSet::of(pack(cell)).dense();
            for (part, set) in SIDECARS.iter().zip(&mut self.with_part) {
                if (part.get)(cell) != (part.get)(&Cell::fresh(cell.material)) {
                    set.insert(cell.material);
                }
            }
        }
    }
}

/// What has left a window, with whatever was to enter and found no room.
#[cfg_attr(not(all(feature = "endless", not(target_family = "wasm"))), expect(dead_code))]
pub struct Departure {
    /// The materials that the departure's ids refer to.
    pub materials: Materials,
    /// The tiles that left, as they stood, so they still show flyers and bodies.
    pub tiles: Vec<Tile>,
    /// The flyers that left, in the order that they took off.
    pub flyers: Vec<ParkedFlyer>,
    /// The bodies that left, which have yet to be given their motions.
    pub bodies: Vec<ParkedBody>,
    pub refused: Vec<ParkedBody>,
}

impl Move {
    /// `tiles` gives each one's top left cell, and its cells in row-major order.
    pub fn new(
        [from, to]: [CellPos; 2],
        tiles: impl IntoIterator<Item = (CellPos, Vec<Cell>)>,
        flyers: Vec<Flyer>,
        bodies: Vec<ParkedBody>,
    ) -> Self {
        let mut holds = Holds::default();
        bodies.iter().for_each(|body| holds.add(&body.to_cells()));
        holds.in_bodies = holds.materials & !MaterialSet::from(MaterialId::AIR);
        flyers.iter().for_each(|flyer| holds.add(&[flyer.cell()]));
        let filled =
            |(_, cells): &(_, Vec<Cell>)| cells.iter().any(|cell| *cell != Cell::default());
        let pack = |(corner, cells): (_, Vec<Cell>)| {
            holds.add(&cells);
            Tile::of_cells(corner, &cells)
        };
        let tiles = tiles.into_iter().filter(filled).map(pack).collect();
        Self { from, to, tiles, flyers, bodies, holds }
    }

    /// The same with each cell as `change` makes it.
    pub fn map_cells(&self, change: impl Fn(Cell) -> Result<Cell>) -> Result<Self> {
        let all = |cells: Vec<Cell>| cells.into_iter().map(&change).collect::<Result<Vec<_>>>();
        let tiles = self.tiles.iter().map(|tile| Ok((tile.corner, all(tile.to_cells())?)));
        let (mut flyers, mut bodies) = (self.flyers.clone(), self.bodies.clone());
        for flyer in &mut flyers {
            flyer.hold_cell(change(flyer.cell())?);
        }
        for body in &mut bodies {
            body.cells = ParkedBody::pack(&all(body.to_cells())?);
        }
        Ok(Self::new([self.from, self.to], tiles.collect::<Result<Vec<_>>>()?, flyers, bodies))
    }

    pub fn brings_flight(&self) -> bool {
        !self.flyers.is_empty()
    }

    /// Whether its cells suit a registry.
    pub fn check(&self, materials: &Materials) -> Result<()> {
        let Holds { materials: all, in_bodies, with_part, .. } = &self.holds;
        all.iter().try_for_each(|id| materials.check_id(id))?;
        in_bodies.iter().try_for_each(|id| BodyEdit::check_material(id, materials))?;
        for (part, set) in SIDECARS.iter().zip(with_part) {
            let column = Column::new(part, materials);
            let lacking = set.iter().find(|&id| column.values(id).is_none());
            if let Some(material) = lacking.and_then(|id| materials.get(id)) {
                let problem = format!("a cell that enters has a {}, which it cannot", part.name);
                return Err(Error::Material { name: material.name.clone(), key: "kind", problem });
            }
        }
        Ok(())
    }

    /// Fails unless `grid` is a window that stands where this move starts, and can go where it ends.
    pub fn check_start(&self, grid: Grid) -> Result<()> {
        if grid.is_window() && grid.origin() == self.from {
            return grid.window_at(self.to).map(drop);
        }
        let CellPos { x, y } = self.from;
        Err(Error::Unsupported(format!("this move is for a window whose corner is at ({x}, {y})")))
    }

    /// The flyers that were not among the first `admitted`.
    pub fn flyers_after(&self, admitted: usize) -> impl Iterator<Item = ParkedFlyer> {
        self.flyers.iter().skip(admitted).map(|&flyer| ParkedFlyer::new(self.to, flyer))
    }
}

impl std::fmt::Debug for Move {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Move")
            .field("from", &self.from)
            .field("to", &self.to)
            .finish_non_exhaustive()
    }
}

impl Shift {
    pub fn of(change: &Move, layout: Layout) -> Self {
        Self::new(change.from, change.to, layout)
    }

    /// Those of a move's tiles that do enter, each with its column and row.
    pub fn entering(self, change: &Move) -> impl Iterator<Item = ([u32; 2], &Tile)> {
        change.tiles.iter().filter_map(move |tile| {
            let at = tile.corner.counted_from(change.to);
            let enters = self.bounds.contains(at) && !self.kept().contains(at);
            enters.then_some(([at.x as u32 / TILE, at.y as u32 / TILE], tile))
        })
    }

    /// The flyers that are to be offered a place in a budget.
    pub fn offered(self, change: &Move, budget: u32) -> &[Flyer] {
        let inside = |flyer: &&Flyer| self.bounds.contains((flyer.place()[0], flyer.place()[1]));
        // The GPU counts them in 21 bits.
        let most = budget.min((1 << 21) - 1) as usize;
        &change.flyers[..change.flyers.iter().take(most).take_while(inside).count()]
    }
}
