//! Questions about the cells of a bitmap, such as a world's [mirror](crate::World::mirror).
//!
//! The queries are methods of [`Bitmap`]:
//!
//! | question | method |
//! | --- | --- |
//! | What is at this point? | [`material_at`](Bitmap::material_at) |
//! | What does this ray hit? | [`cast_ray`](Bitmap::cast_ray) |
//! | Where is the ground? | [`ground_below`](Bitmap::ground_below) |
//! | How much is in this rectangle? | [`count`](Bitmap::count), [`amounts`](Bitmap::amounts) |
//! | How far can this box move? | [`cast_box`](Bitmap::cast_box) |
//!
//! Points are `[x, y]` in cells, with y downward; cell (0, 0) spans 0 to 1 on both axes. Each query
//! sees only the materials in its filter, and nothing outside the world. An `f32` is too coarse far out on
//! an endless plane, so each cast has a twin that ends in `_exact`, whose points are `f64`.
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

mod ray;
mod sweep;

use crate::bitmap::planes::by_material;
use crate::cell::Tally;
use crate::layout::{CARRIES, bits_below, ones};
use crate::rules::Selector;
use crate::{Amount, Bitmap, CellPos, Mass, MaterialId, MaterialSet, Rect, Result};

/// Where a ray or a moving box first meets a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<Coordinate = f32> {
    /// The cell.
    pub cell: CellPos,
    /// Its material.
    pub material: MaterialId,
    /// Where the ray, or the box's top left corner, stops.
    pub point: [Coordinate; 2],
    /// The outward unit normal of the cell's side that was hit. Zero if the cast began inside it.
    pub normal: [f32; 2],
    /// From the start to `point`, in cells.
    pub distance: f32,
}

impl Hit<f64> {
    fn rounded(self) -> Hit {
        let Self { cell, material, point, normal, distance } = self;
        Hit { cell, material, point: point.map(|v| v as f32), normal, distance }
    }
}

impl Bitmap {
    /// The material at a point, if it is in `filter`.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn material_at(
        &self,
        point: [f32; 2],
        filter: impl Into<MaterialSet>,
    ) -> Result<Option<MaterialId>> {
        let cell = CellPos::containing(point)?;
        let found = self.grid().bounds().contains(cell).then(|| self.cell(cell));
        let found = found.filter(|cell| !cell.in_body).map(|cell| cell.material);
        Ok(found.filter(|&material| filter.into().contains(material)))
    }

    /// How many cells of a rectangle hold a material in `filter`.
    pub fn count(&self, rect: Rect, filter: impl Into<MaterialSet>) -> u64 {
        let selector = self.selector(filter.into());
        self.selected(&selector, rect).map(|(_, _, cells)| u64::from(cells.count_ones())).sum()
    }

    /// The cells and mass in a rectangle of each material in `filter`, in order of id. Air and the
    /// materials that are not there are left out.
    pub fn amounts(&self, rect: Rect, filter: impl Into<MaterialSet>) -> Vec<Amount> {
        let selector = self.selector(filter.into());
        let mut tally = Tally::new(self.materials().count());
        for (x, y, cells) in self.selected(&selector, rect) {
            let CellPos { x, y } = CellPos::new(x, y).counted_from(self.grid().origin());
            let carries = self.planes.plane(x, y, CARRIES);
            for (material, alike) in by_material(self.planes.ids(x, y), cells & !carries) {
                tally.add(material, alike.count_ones(), Mass::FULL);
            }
            for cell in
                ones(cells & carries).map(|bit| self.planes.cell((x + bit as i32, y).into()))
            {
                tally.add(cell.material, 1, cell.mass);
            }
        }
        tally.amounts()
    }

    /// The block rows that hold selected cells of `rect`, as x, y and those cells, row-major.
    pub(crate) fn selected<'a>(
        &'a self,
        selector: &'a Selector,
        rect: Rect,
    ) -> impl Iterator<Item = (i32, i32, u32)> + 'a {
        block_rows(rect.intersection(self.grid().bounds()))
            .map(|(x, y, cells)| (x, y, cells & self.row_bits(selector, x, y)))
            .filter(|&(_, _, cells)| cells != 0)
    }

    /// The first selected column of row `y` on the way from column `from` to `to`, both included. Casts
    /// count from the world's top left.
    fn first_in_row(&self, selector: &Selector, y: i32, from: i32, to: i32) -> Option<i32> {
        let (left, right) = (from.min(to).max(0), from.max(to).min(self.grid().width() as i32 - 1));
        walk(from / 32, to / 32, self.grid().width().div_ceil(32)).find_map(|word| {
            let x = word * 32;
            let wanted = bits_below(right.saturating_sub(x) + 1) & !bits_below(left - x);
            let at = self.in_plane(CellPos::new(x, y));
            let cells = self.row_bits(selector, at.x, at.y) & wanted;
            let bit = if from <= to { ones(cells).next() } else { cells.checked_ilog2() };
            bit.map(|bit| x + bit as i32)
        })
    }

    /// A point of the plane, as casts count it.
    fn stored_point(&self, point: [f64; 2]) -> Result<[f64; 2]> {
        let (point, origin) = (finite(point)?, self.grid().origin().to_point());
        Ok([point[0] - origin[0], point[1] - origin[1]])
    }

    fn hit(&self, cell: CellPos, start: [f64; 2], point: [f64; 2], normal: [f64; 2]) -> Hit<f64> {
        let (cell, origin) = (self.in_plane(cell), self.grid().origin().to_point());
        let distance = (point[0] - start[0]).hypot(point[1] - start[1]);
        Hit {
            cell,
            material: self.material(cell),
            point: [point[0] + origin[0], point[1] + origin[1]],
            normal: normal.map(|v| v as f32),
            distance: (distance as f32).min(f32::MAX),
        }
    }
}

/// The aligned runs of 32 cells that a rectangle in the world overlaps: x, y and its cells there.
pub(crate) fn block_rows(rect: Rect) -> impl Iterator<Item = (i32, i32, u32)> {
    let columns = rect.columns();
    let rows = if rect.is_empty() { 0..0 } else { rect.rows() };
    rows.flat_map(move |y| {
        (columns.start & !31..columns.end)
            .step_by(32)
            .map(move |x| (x, y, bits_below(columns.end - x) & !bits_below(columns.start - x)))
    })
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

/// Within the range of an `f32`, so that no product can overflow.
pub(crate) fn finite(point: [f64; 2]) -> Result<[f64; 2]> {
    CellPos::containing(point.map(|v| v as f32)).map(|_| point)
}
