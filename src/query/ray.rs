//! Rays, followed a row at a time.

use super::{Filter, Hit, cell_ahead, near_side, walk};
use crate::{CellPos, Mirror, Result};

impl Mirror<'_> {
    /// The first cell that passes `filter` on the straight way from one point to another.
    ///
    /// A ray never slips between two cells that meet at a corner, since water does not either. One
    /// that starts on a surface and leads away from it does not hit it.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn cast_ray(
        self,
        from: [f64; 2],
        to: [f64; 2],
        filter: impl Into<Filter>,
    ) -> Result<Option<Hit>> {
        let (from, to) = (self.stored_point(from)?, self.stored_point(to)?);
        let scan = self.scan(filter);
        let [dx, dy] = [to[0] - from[0], to[1] - from[1]];
        // The line is dx·y − dy·x = offset, which stays precise however far away its ends are.
        let offset = from[1] * to[0] - to[1] * from[0];
        let between =
            |v: f64, axis: usize| v.clamp(from[axis].min(to[axis]), from[axis].max(to[axis]));
        let x_at = |y: f64| between((dx * y - offset) / dy, 0);
        let [first, last] = [from[1], to[1]].map(|y| cell_ahead(y, dy));
        Ok(walk(first, last, self.grid().height()).find_map(|y| {
            // The ray enters a row in the column where it left the last, so it takes no diagonal step.
            let side = near_side(y, dy);
            let entry = if y == first { from } else { [x_at(side), side] };
            let exit = if y == last { to[0] } else { x_at(side + dy.signum()) };
            let column = cell_ahead(entry[0], dx);
            let x = scan.first_in_row(y, column, cell_ahead(exit, dx))?;
            let wall = near_side(x, dx);
            let (point, normal) = if x != column {
                ([wall, between((dy * wall + offset) / dx, 1)], [-dx.signum(), 0.0])
            } else if dy != 0.0 && entry[1] == side {
                (entry, [0.0, -dy.signum()])
            } else if dx != 0.0 && entry[0] == wall {
                (entry, [-dx.signum(), 0.0])
            } else {
                (entry, [0.0; 2])
            };
            Some(self.hit(CellPos::new(x, y), from, point, normal))
        }))
    }

    /// The first cell that passes `filter` at or straight below a point.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn ground_below(self, point: [f64; 2], filter: impl Into<Filter>) -> Result<Option<Hit>> {
        self.cast_ray(point, [point[0], f32::MAX.into()], filter)
    }
}
