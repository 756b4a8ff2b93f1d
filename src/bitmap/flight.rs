//! What a game can set and read about a bitmap's cells in flight.

use super::Bitmap;
use super::flyers::Flyer;
use super::grain::{FLYING, Grain};
use crate::error::check_range;
use crate::layout::{FROM_LEFT, FROM_RIGHT, ones};
use crate::limits::{MAX_FLYING, MAX_GRAVITY, MIN_GRAVITY};
use crate::parts::{pack, unpack};
use crate::rules::flight::{ONE, SHOWN};
use crate::{Cell, FlyingCell, MaterialId, Result, Velocity};

impl Bitmap {
    /// The same world with another gravity for cells in flight, in cells a tick². The default is 1/8.
    /// It is rounded to a step of 1/1024.
    ///
    /// # Errors
    /// If it is not from [`MIN_GRAVITY`] to [`MAX_GRAVITY`].
    pub fn with_gravity(mut self, gravity: f32) -> Result<Self> {
        self.set_gravity(gravity).map(|()| self)
    }

    pub(crate) fn set_gravity(&mut self, gravity: f32) -> Result<()> {
        check_range("gravity", gravity, MIN_GRAVITY..=MAX_GRAVITY)?;
        self.flight.gravity = (gravity * ONE as f32).round() as i32;
        Ok(())
    }

    /// The same world with another budget of cells in flight. While that many fly, others stay in
    /// the grid. The default is 262,144, or the number of cells in a smaller world.
    ///
    /// # Errors
    /// If it is above [`MAX_FLYING`], or more than that are flying now.
    pub fn with_max_flying(mut self, max_flying: u32) -> Result<Self> {
        self.set_max_flying(max_flying).map(|()| self)
    }

    pub(crate) fn set_max_flying(&mut self, max_flying: u32) -> Result<()> {
        check_range("max_flying", max_flying, self.flight.count() as u32..=MAX_FLYING)?;
        self.flight.budget = max_flying;
        Ok(())
    }

    /// The gravity for cells in flight, in cells a tick².
    pub fn gravity(&self) -> f32 {
        self.flight.gravity as f32 / ONE as f32
    }

    /// How many cells may be in flight at once.
    pub fn max_flying(&self) -> u32 {
        self.flight.budget
    }

    /// Every cell in flight, in the order that they took off.
    pub fn flying_cells(&self) -> impl ExactSizeIterator<Item = FlyingCell> + '_ {
        self.flight.by_name().into_iter().map(|flyer| {
            let ([x, y], [across, down]) = (flyer.place(), flyer.velocity);
            let origin = self.grid.origin();
            let cell = if flyer.is(SHOWN) {
                self.cell((origin.x + x, origin.y + y))
            } else {
                flyer.cell()
            };
            FlyingCell {
                cell: Cell { flying: true, ..cell },
                position: [0, 1]
                    .map(|k| origin.to_point()[k] + f64::from(flyer.at[k]) / f64::from(ONE)),
                velocity: Velocity::new(across as f32 / ONE as f32, down as f32 / ONE as f32),
            }
        })
    }

    /// Marks the places of the flyers that are shown, and no others. A copy of a mirror has marks
    /// without their flyers, and cells that were read from a file have no marks.
    pub(crate) fn mark_flyers(&mut self) {
        for (x, y) in self.planes.block_rows() {
            let marked = self.planes.plane(x, y, FROM_LEFT) & self.planes.plane(x, y, FROM_RIGHT);
            for x in ones(marked).map(|bit| x + bit as i32) {
                let old = self.planes.rows().grain(x, y);
                self.planes.own_rows().put(x, y, old, Grain { heading: 0, ..old });
            }
        }
        for [x, y] in self.flight.iter().filter(|flyer| flyer.is(SHOWN)).map(Flyer::place) {
            let old = self.planes.rows().grain(x, y);
            self.planes.own_rows().put(x, y, old, Grain { heading: FLYING, ..old });
        }
    }
}

impl Flyer {
    /// What the record holds.
    pub fn cell(&self) -> Cell {
        unpack(self.payload, Cell::fresh(MaterialId(self.id)))
    }

    pub fn hold_cell(&mut self, cell: Cell) {
        (self.id, self.payload) = (cell.material.0, pack(&cell));
    }
}
