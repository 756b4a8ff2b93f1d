//! Rays, followed a row at a time.

use super::{Hit, cell_ahead, near_side, walk};
use crate::{Bitmap, CellPos, MaterialSet, Result};

impl Bitmap {
    /// The first cell in `filter` on the straight way from one point to another.
    ///
    /// A ray never slips between two cells that meet at a corner, since water does not either. One
    /// that starts on a surface and leads away from it does not hit it.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn cast_ray(
        &self,
        from: [f32; 2],
        to: [f32; 2],
        filter: impl Into<MaterialSet>,
    ) -> Result<Option<Hit>> {
        Ok(self.cast_ray_exact(from.map(f64::from), to.map(f64::from), filter)?.map(Hit::rounded))
    }

    /// [`cast_ray`](Self::cast_ray) for points of any size.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn cast_ray_exact(
        &self,
        from: [f64; 2],
        to: [f64; 2],
        filter: impl Into<MaterialSet>,
    ) -> Result<Option<Hit<f64>>> {
        let (from, to) = (self.stored_point(from)?, self.stored_point(to)?);
        let selector = self.selector(filter.into());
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
            let x = self.first_in_row(&selector, y, column, cell_ahead(exit, dx))?;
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

    /// The first cell in `filter` at or straight below a point.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn ground_below(
        &self,
        point: [f32; 2],
        filter: impl Into<MaterialSet>,
    ) -> Result<Option<Hit>> {
        self.cast_ray(point, [point[0], f32::MAX], filter)
    }

    /// [`ground_below`](Self::ground_below) for a point of any size.
    ///
    /// # Errors
    /// If a coordinate is not finite.
    pub fn ground_below_exact(
        &self,
        point: [f64; 2],
        filter: impl Into<MaterialSet>,
    ) -> Result<Option<Hit<f64>>> {
        self.cast_ray_exact(point, [point[0], f32::MAX.into()], filter)
    }
}
