//! What a game can set and read about a bitmap's cells in flight.

use crate::{Bitmap, FlyingCell, Result};

impl Bitmap {
    /// The same world with another gravity for cells in flight, in cells a tick². The default is 1/8.
    /// It is rounded to a step of 1/1024.
    ///
    /// # Errors
    /// If it is not from [`MIN_GRAVITY`](crate::limits::MIN_GRAVITY) to [`MAX_GRAVITY`](crate::limits::MAX_GRAVITY).
    pub fn with_gravity(mut self, gravity: f32) -> Result<Self> {
        self.flight.set_gravity(gravity).map(|()| self)
    }

    /// The same world with another budget of cells in flight. While that many fly, others stay in
    /// the grid. The default is 262,144, or the number of cells in a smaller world.
    ///
    /// # Errors
    /// If it is above [`MAX_FLYING`](crate::limits::MAX_FLYING), or more than that are flying now.
    pub fn with_max_flying(mut self, max_flying: u32) -> Result<Self> {
        self.flight.set_max_flying(max_flying).map(|()| self)
    }

    /// The gravity for cells in flight, in cells a tick².
    pub fn gravity(&self) -> f32 {
        self.flight.gravity_in_cells()
    }

    /// How many cells may be in flight at once.
    pub fn max_flying(&self) -> u32 {
        self.flight.budget
    }

    /// Every cell in flight, in the order that they took off.
    pub fn flying_cells(&self) -> impl ExactSizeIterator<Item = FlyingCell> + '_ {
        self.flight.cells(&self.storage)
    }
}
