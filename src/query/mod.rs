//! Questions about the cells of a level or a running world.
//!
//! The queries are methods of both [`Mirror`] and [`Bitmap`](crate::Bitmap):
//!
//! | question | method |
//! | --- | --- |
//! | What is at this point? | [`material_at`](Mirror::material_at) |
//! | Which body is this cell part of? | [`body_at`](Mirror::body_at) |
//! | What does this ray hit? | [`cast_ray`](Mirror::cast_ray) |
//! | Where is the ground? | [`ground_below`](Mirror::ground_below) |
//! | How much is in this rectangle? | [`count`](Mirror::count), [`amounts`](Mirror::amounts) |
//! | How far can this box move? | [`cast_box`](Mirror::cast_box) |
//!
//! Points are `[x, y]` in cells, with y downward; cell (0, 0) spans 0 to 1 on both axes. Each query
//! sees only what passes its [`Filter`], and nothing outside the world.
//!
//! ```
//! use grainfall::{Bitmap, Edit, Grid, MaterialId, Materials, Rect};
//!
//! let mut level = Bitmap::new(Grid::new(100, 100)?, Materials::default());
//! level.apply(&Edit::paint(Rect::new(0, 80, 100, 20), MaterialId::STONE))?;
//! let ground = level.ground_below([50.5, 10.0], level.materials().statics())?.unwrap();
//! assert_eq!((ground.point, ground.normal), ([50.5, 80.0], [0.0, -1.0]));
//! # Ok::<(), grainfall::Error>(())
//! ```

mod of_bitmap;
mod ray;
mod sweep;

use crate::base::cell::Tally;
use crate::base::geometry::length;
use crate::base::ids::BodyId;
use crate::layout::{CARRIES, bits_below, ones};
use crate::storage::planes::by_material;
use crate::storage::scan::Scan;
use crate::{Amount, CellPos, Error, Mass, MaterialId, MaterialSet, Mirror, Rect, Result};

/// The cells that a query sees: those of some materials, whether in the grid or in a body.
///
/// One [`MaterialId`], an array of them and a [`MaterialSet`] each convert into a filter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    materials: MaterialSet,
    bodies: bool,
}

impl Filter {
    /// These materials, but not where they are part of a body.
    pub fn without_bodies(materials: impl Into<MaterialSet>) -> Self {
        Self { materials: materials.into(), bodies: false }
    }
}

impl<T: Into<MaterialSet>> From<T> for Filter {
    fn from(materials: T) -> Self {
        Self { materials: materials.into(), bodies: true }
    }
}

/// Where a ray or a moving box first meets a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The cell.
    pub cell: CellPos,
    /// Its material.
    pub material: MaterialId,
    /// The body that it is part of, if any.
    pub body: Option<BodyId>,
    /// Where the ray, or the box's top left corner, stops.
    pub point: [f64; 2],
    /// The outward unit normal of the cell's side that was hit. Zero if the cast began inside it.
    pub normal: [f64; 2],
    /// From the start to `point`, in cells.
    pub distance: f64,
}

impl<'a> Mirror<'a> {
    /// The material at a point, if it passes `filter`.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn material_at(
        self,
        point: [f64; 2],
        filter: impl Into<Filter>,
    ) -> Result<Option<MaterialId>> {
        let (cell, Filter { materials, bodies }) = (CellPos::containing(point)?, filter.into());
        let found = self.grid().bounds().contains(cell).then(|| self.cell(cell));
        let found = found.filter(|cell| bodies || !cell.in_body).map(|cell| cell.material);
        Ok(found.filter(|&material| materials.contains(material)))
    }

    /// The body that a cell is part of.
    pub fn body_at(self, cell: impl Into<CellPos>) -> Option<BodyId> {
        let at = cell.into();
        self.cell(at).in_body.then(|| self.bitmap.bodies.owner_of(at))?
    }

    /// How many cells of a rectangle pass `filter`.
    pub fn count(self, rect: Rect, filter: impl Into<Filter>) -> u64 {
        let scan = self.scan(filter);
        scan.rows(rect).map(|(_, _, cells)| u64::from(cells.count_ones())).sum()
    }

    /// The cells and mass in a rectangle of each material that passes `filter`, in order of id. Air and the
    /// materials that are not there are left out.
    pub fn amounts(self, rect: Rect, filter: impl Into<Filter>) -> Vec<Amount> {
        let (scan, planes) = (self.scan(filter), &self.bitmap.storage.planes);
        let mut tally = Tally::new(self.materials().count());
        for (x, y, cells) in scan.rows(rect) {
            let CellPos { x, y } = CellPos::new(x, y).counted_from(self.grid().origin());
            let carries = planes.plane(x, y, CARRIES);
            for (material, alike) in by_material(planes.ids(x, y), cells & !carries) {
                tally.add(material, alike.count_ones(), Mass::FULL);
            }
            for cell in ones(cells & carries).map(|bit| planes.cell((x + bit as i32, y).into())) {
                tally.add(cell.material, 1, cell.mass);
            }
        }
        tally.amounts()
    }

    fn scan(self, filter: impl Into<Filter>) -> Scan<'a> {
        let Filter { materials, bodies } = filter.into();
        Scan::new(&self.bitmap.storage, materials, bodies)
    }

    /// A point of the plane as casts count it, which is from the world's top left.
    fn stored_point(self, point: [f64; 2]) -> Result<[f64; 2]> {
        let (point, origin) = (finite(point)?, self.grid().origin().to_point());
        Ok([point[0] - origin[0], point[1] - origin[1]])
    }

    fn hit(self, cell: CellPos, start: [f64; 2], point: [f64; 2], normal: [f64; 2]) -> Hit {
        let (cell, origin) = (self.bitmap.storage.in_plane(cell), self.grid().origin().to_point());
        Hit {
            cell,
            material: self.material(cell),
            body: self.body_at(cell),
            point: [point[0] + origin[0], point[1] + origin[1]],
            normal,
            distance: length([point[0] - start[0], point[1] - start[1]]),
        }
    }
}

/// The numbers from `from` to `to`, in that order and both included, that lie in `0..count`.
fn walk(from: i32, to: i32, count: u32) -> impl Iterator<Item = i32> {
    let (low, high) = (from.min(to).max(0), from.max(to).min(count as i32 - 1));
    (low..=high).map(move |at| if from <= to { at } else { low + high - at })
}

/// The cell that something at `at` is in or about to enter, as it moves along `heading`.
fn cell_ahead(at: f64, heading: f64) -> i32 {
    (if heading < 0.0 { at.ceil() - 1.0 } else { at.floor() }) as i32
}

/// The coordinate of the side by which something that moves along `heading` enters `cell`.
fn near_side(cell: i32, heading: f64) -> f64 {
    f64::from(cell) + f64::from(heading < 0.0)
}

/// Refuses a number past the range of an `f32`, so that no product can overflow.
fn finite(point: [f64; 2]) -> Result<[f64; 2]> {
    match point.into_iter().find(|&along| !(along as f32).is_finite()) {
        Some(bad) => Err(Error::out_of_range("a coordinate", bad, "finite, and within ±10³⁸")),
        None => Ok(point),
    }
}

impl Scan<'_> {
    /// The first column of row `y` that passes on the way from column `from` to `to`, both included. All
    /// count from the world's top left.
    fn first_in_row(&self, y: i32, from: i32, to: i32) -> Option<i32> {
        let width = self.grid().width();
        let (left, right) = (from.min(to).max(0), from.max(to).min(width as i32 - 1));
        walk(from / 32, to / 32, width.div_ceil(32)).find_map(|word| {
            let x = word * 32;
            let wanted = bits_below(right.saturating_sub(x) + 1) & !bits_below(left - x);
            let at = self.storage.in_plane(CellPos::new(x, y));
            let cells = self.row(at.x, at.y) & wanted;
            let bit = if from <= to { ones(cells).next() } else { cells.checked_ilog2() };
            bit.map(|bit| x + bit as i32)
        })
    }
}
