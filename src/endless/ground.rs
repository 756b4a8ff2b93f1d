//! What has left a window, or come from the generator, cut up as the store keeps it.

use crate::base::fixed::ONE;
use crate::base::grid::REGION;
use crate::base::ids::BodyId;
use crate::edit::Action;
use crate::layout::TILE;
use crate::sim::bodies::motion::Motion;
use crate::sim::bodies::table::Table;
use crate::sim::flight::constants::SHOWN;
use crate::sim::flight::flyers::Flyer;
use crate::sim::window::parked::{ParkedBody, ParkedFlyer};
use crate::sim::window::{Departure, Move};
use crate::{Bitmap, Cell, CellPos, Edit, Rect};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// Cells along the side of an *area*, whose parked things share a record. No body's box is as wide.
pub const AREA: u32 = 1024;

/// The top left cell of the square with this side that holds a cell.
pub fn corner_of(cell: CellPos, side: u32) -> CellPos {
    CellPos::new(cell.x & -(side as i32), cell.y & -(side as i32))
}

/// The top left cells of the squares with this side that overlap `cells` and not `but`.
pub fn corners(cells: Rect, but: Rect, side: u32) -> impl Iterator<Item = CellPos> {
    let squares = cells.in_units_of(side).cells_outside(but.in_units_of(side));
    squares.map(move |at| CellPos::new(at.x * side as i32, at.y * side as i32))
}

/// Bodies and flying cells, outside any window.
#[derive(Default)]
pub struct Parked {
    pub flyers: Vec<ParkedFlyer>,
    pub bodies: Vec<ParkedBody>,
}

impl Parked {
    pub fn is_empty(&self) -> bool {
        self.flyers.is_empty() && self.bodies.is_empty()
    }

    pub fn add(&mut self, other: Self) {
        self.flyers.extend(other.flyers);
        self.bodies.extend(other.bodies);
    }

    /// Takes out what is at least partly in a window.
    pub fn take_within(&mut self, window: Rect) -> Self {
        let inside = |body: &mut ParkedBody| !body.bounds().intersection(window).is_empty();
        Self {
            flyers: self.flyers.extract_if(.., |flyer| window.contains(flyer.place)).collect(),
            bodies: self.bodies.extract_if(.., inside).collect(),
        }
    }

    /// Adds each flyer and body to its area's entry, which is keyed by the area's top left cell.
    pub fn file(self, areas: &mut HashMap<CellPos, Self>) {
        for flyer in self.flyers {
            areas.entry(corner_of(flyer.place, AREA)).or_default().flyers.push(flyer);
        }
        for body in self.bodies {
            areas.entry(corner_of(body.bounds().corner(), AREA)).or_default().bodies.push(body);
        }
    }

    /// The flyers, with positions counted from a cell above and left of them. They lose their names, but keep their
    /// order.
    pub fn flyers_from(&self, corner: CellPos) -> Vec<Flyer> {
        let counted = |&ParkedFlyer { place, flyer }: &ParkedFlyer| {
            let CellPos { x, y } = place.counted_from(corner);
            Flyer { at: [flyer.at[0] + x * ONE, flyer.at[1] + y * ONE], name: 0, ..flyer }
        };
        self.flyers.iter().map(counted).collect()
    }
}

#[derive(Default)]
pub struct Ground {
    /// Each region's cells in row-major order, keyed by its top left cell. No cell shows a flyer or a body.
    pub regions: HashMap<CellPos, Vec<Cell>>,
    pub parked: Parked,
}

impl Ground {
    pub fn of(departure: Departure, motion: impl Fn(BodyId) -> Option<Motion>) -> Self {
        let Departure { materials, tiles, mut flyers, mut bodies, refused } = departure;
        bodies.iter_mut().for_each(|body| body.motion = motion(body.id));
        bodies.extend(refused);
        let (statics, mut regions) = (materials.statics(), HashMap::new());
        for tile in tiles {
            let region = regions.entry(corner_of(tile.corner, REGION));
            let region = region.or_insert_with(|| vec![Cell::default(); REGION.pow(2) as usize]);
            let rows = region[index_of(tile.corner)..].chunks_mut(REGION as usize);
            for (row, cells) in rows.zip(tile.to_cells().chunks(TILE as usize)) {
                for (to, &cell) in row.iter_mut().zip(cells) {
                    let of_a_body = cell.flow_source.is_some() && statics.contains(cell.material);
                    *to = if of_a_body { Cell::default() } else { cell };
                }
            }
        }
        // A flyer trades places back, so that its region and it can return at different times.
        for ParkedFlyer { place, flyer } in
            flyers.iter_mut().filter(|parked| parked.flyer.is(SHOWN))
        {
            if let Some(region) = regions.get_mut(&corner_of(*place, REGION)) {
                flyer.hold_cell(std::mem::replace(&mut region[index_of(*place)], flyer.cell()));
                flyer.set(SHOWN, false);
            }
        }
        Self { regions, parked: Parked { flyers, bodies } }
    }

    /// A cell, if its region is here.
    pub fn cell_mut(&mut self, place: CellPos) -> Option<&mut Cell> {
        self.regions.get_mut(&corner_of(place, REGION)).map(|region| &mut region[index_of(place)])
    }

    /// All that is in a window, but for waders.
    pub fn take_all(window: &mut Bitmap, motion: impl Fn(BodyId) -> Option<Motion>) -> Self {
        let from = window.grid().origin();
        let change = Move::new([from, far_from(from)], [], Vec::new(), Vec::new());
        Self::of(window.move_window(&change, true), motion)
    }

    /// The edit that brings it into a window, which moves between two corners.
    pub fn into_edit(self, [from, to]: [CellPos; 2]) -> Edit {
        let mut regions = Vec::from_iter(self.regions);
        regions.sort_unstable_by_key(|(corner, _)| (corner.y, corner.x));
        let tiles = regions.iter().flat_map(|(corner, cells)| {
            corners(Rect::new(corner.x, corner.y, REGION, REGION), Rect::default(), TILE).map(
                |corner| {
                    let rows =
                        cells[index_of(corner)..].chunks(REGION as usize).take(TILE as usize);
                    (corner, Vec::from_iter(rows.map(|row| &row[..TILE as usize])).concat())
                },
            )
        });
        let flyers = self.parked.flyers_from(to);
        Edit::new(Action::Window(Move::new([from, to], tiles, flyers, self.parked.bodies).into()))
    }
}

/// A corner on the plane from which a window has nothing in common with one at `corner`, not even a body.
pub fn far_from(corner: CellPos) -> CellPos {
    CellPos::new(corner.x + if corner.x > 0 { -1 << 29 } else { 1 << 29 }, corner.y)
}

/// Where a cell is in its region.
fn index_of(cell: CellPos) -> usize {
    let CellPos { x, y } = cell.counted_from(corner_of(cell, REGION));
    (y * REGION as i32 + x) as usize
}

impl Edit {
    /// For a move: gives a new id to each entering body that has none, or whose id is taken in `table`.
    pub(super) fn name_entering_bodies(&mut self, table: &Table) {
        let Action::Window(change) = &mut self.action else { return };
        let (change, mut table, mut taken) = (Arc::make_mut(change), table.clone(), HashSet::new());
        change.bodies.iter().for_each(|body| table.reserve(body.id));
        for body in &mut change.bodies {
            if body.id == BodyId::UNNAMED || table.get(body.id).is_some() || !taken.insert(body.id)
            {
                body.id = table.next_id();
                table.reserve(body.id);
            }
        }
    }
}
