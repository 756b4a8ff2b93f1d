//! Moving boxes, followed a row at a time.

use super::{Filter, Hit, cell_ahead, finite, near_side, walk};
use crate::{CellPos, Error, Mirror, Result};

/// In cells: an overlap this small counts as touching. It covers the rounding of a game that keeps its positions in `f32`.
const SKIN: f64 = 1.0 / 256.0;

/// A box's extent and motion along one axis. Time runs from 0 to 1.
#[derive(Clone, Copy)]
struct Span {
    low: f64,
    size: f64,
    motion: f64,
}

impl Span {
    /// The low and high ends, less the skin.
    fn core(self) -> [f64; 2] {
        let skin = SKIN.min(self.size / 4.0);
        [self.low + skin, self.low + self.size - skin]
    }

    /// The trailing end less its skin, and the leading end.
    fn ends(self) -> [f64; 2] {
        let [low, high] = self.core();
        if self.motion < 0.0 { [high, self.low] } else { [low, self.low + self.size] }
    }

    /// The first and last cell overlapped at the start.
    fn overlapped(self) -> [i32; 2] {
        let [low, high] = self.core();
        let first = cell_ahead(low, 1.0);
        [first, cell_ahead(high, -1.0).max(first)]
    }

    /// The first and last cell met between two times.
    fn swept(self, from: f64, until: f64) -> [i32; 2] {
        if self.motion == 0.0 {
            return self.overlapped();
        }
        let [back, front] = self.ends();
        [back + from * self.motion, front + until * self.motion]
            .map(|at| cell_ahead(at, self.motion))
    }

    /// When it reaches one of its swept cells, if it is not in it already.
    fn reaches(self, cell: i32) -> Option<f64> {
        let [first, last] = self.overlapped();
        let gap = near_side(cell, self.motion) - self.ends()[1];
        (self.motion != 0.0 && !(first..=last).contains(&cell))
            .then(|| (gap / self.motion).clamp(0.0, 1.0))
    }

    /// When it has left one of its swept cells, or stops.
    fn leaves(self, cell: i32) -> f64 {
        let gap = near_side(cell, -self.motion) - self.ends()[0];
        if self.motion == 0.0 { 1.0 } else { (gap / self.motion).clamp(0.0, 1.0) }
    }

    /// Its low end as it touches `cell`.
    fn touching(self, cell: i32) -> f64 {
        near_side(cell, self.motion) - if self.motion < 0.0 { 0.0 } else { self.size }
    }
}

impl Mirror<'_> {
    /// The first cell that passes `filter` that stops an upright box, given by its top left `corner` and its
    /// `size`, as it moves by `motion`.
    ///
    /// A box slides along what it touches and moves freely away from it, so it can carry on from a
    /// hit's `point`. Overlaps of up to 1/256 of a cell count as touching. With no motion this tests
    /// for an overlap.
    ///
    /// # Errors
    /// If a number is not finite, or a side is not positive.
    pub fn cast_box(
        self,
        corner: [f64; 2],
        size: [f64; 2],
        motion: [f64; 2],
        filter: impl Into<Filter>,
    ) -> Result<Option<Hit>> {
        if let Some(side) =
            size.into_iter().find(|side| !((*side as f32).is_finite() && *side > 0.0))
        {
            return Err(Error::out_of_range("a box's side", side, "finite and above 0"));
        }
        let (corner, motion) = (self.stored_point(corner)?, finite(motion)?);
        let spans = [0, 1].map(|i| Span { low: corner[i], size: size[i], motion: motion[i] });
        let [across, down] = spans;
        let scan = self.scan(filter);
        let rows = |[first, last]: [i32; 2]| walk(first, last, self.grid().height());
        let find = |y, [first, last]: [i32; 2]| {
            scan.first_in_row(y, first, last).map(|x| CellPos::new(x, y))
        };
        if let Some(cell) = rows(down.overlapped()).find_map(|y| find(y, across.overlapped())) {
            return Ok(Some(self.hit(cell, corner, corner, [0.0; 2])));
        }
        let mut earliest: Option<(f64, usize, CellPos)> = None;
        for y in rows(down.swept(0.0, 1.0)) {
            let row_time = down.reaches(y);
            let from = row_time.unwrap_or(0.0);
            if earliest.is_some_and(|(time, ..)| time <= from) {
                break;
            }
            let Some(cell) = find(y, across.swept(from, down.leaves(y))) else { continue };
            // The side that is hit lies across the axis on which the box arrives last.
            let column_time = across.reaches(cell.x);
            let (time, axis) =
                if column_time > row_time { (column_time, 0) } else { (row_time, 1) };
            if let Some(time) = time.filter(|&time| earliest.is_none_or(|best| time < best.0)) {
                earliest = Some((time, axis, cell));
            }
        }
        Ok(earliest.map(|(time, axis, cell)| {
            let mut point = spans.map(|span| span.low + time * span.motion);
            point[axis] = spans[axis].touching([cell.x, cell.y][axis]);
            let mut normal = [0.0; 2];
            normal[axis] = -motion[axis].signum();
            self.hit(cell, corner, point, normal)
        }))
    }
}
