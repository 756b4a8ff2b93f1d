//! What a game can read of a bitmap's heat.

use crate::layout::ones;
use crate::layout::parts::unpack;
use crate::rules::traits::empty;
use crate::sim::bodies::constants::WADER;
use crate::{Bitmap, Cell, CellPos, MaterialId};

/// The temperatures of one material's cells, in °C.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Temperatures {
    /// The material.
    pub material: MaterialId,
    /// That of the coldest cell.
    pub min: f64,
    /// The mean, in which each cell counts by its mass.
    pub mean: f64,
    /// That of the hottest cell.
    pub max: f64,
}

impl Bitmap {
    /// Whether the world has heat: a material, a reaction or an edit has named a temperature or the like.
    pub fn has_heat(&self) -> bool {
        self.storage.planes.has_heat()
    }

    /// A cell's temperature in °C. Air, and whatever is outside the world, is at the
    /// [ambient](crate::Materials::ambient) temperature.
    pub fn temperature(&self, at: impl Into<CellPos>) -> f64 {
        self.materials().temperature(self.cell(at))
    }

    /// The temperatures of each material that [`totals`](Self::totals) lists, or none if the world has no heat.
    pub fn temperatures(&self) -> Vec<Temperatures> {
        // By id: the least, the sum by mass, the greatest, and the mass.
        let mut sums = vec![[f64::INFINITY, 0.0, f64::NEG_INFINITY, 0.0]; self.materials().count()];
        for cell in self.every_cell().take_while(|_| self.has_heat()) {
            let (celsius, own) = (self.materials().temperature(cell), f64::from(cell.mass.0));
            let [min, sum, max, mass] = &mut sums[usize::from(cell.material.0)];
            (*min, *max) = (min.min(celsius), max.max(celsius));
            (*sum, *mass) = (*sum + celsius * own, *mass + own);
        }
        let present = self.materials().iter().zip(sums).filter(|(_, [.., mass])| *mass > 0.0);
        let each = |((material, _), [min, sum, max, mass]): ((_, _), [f64; 4])| Temperatures {
            material,
            min,
            mean: sum / mass,
            max,
        };
        present.map(each).collect()
    }

    /// The cells of the grid, of flight and of the bodies, each once. Some are air.
    fn every_cell(&self) -> impl Iterator<Item = Cell> {
        let planes = &self.storage.planes;
        let in_grid = planes.block_rows().flat_map(move |(x, y)| {
            let cells = !(empty(&planes.ids(x, y)) | self.bodies.owners.stamped(x, y));
            ones(cells).map(move |bit| planes.cell(CellPos::new(x + bit as i32, y)))
        });
        let solid = self.bodies.iter().filter(|(slot, _)| !slot.placed.is(WADER));
        let in_bodies = (solid.flat_map(|(_, cells)| cells.grains()))
            .map(|grain| unpack(grain.payload, Cell::fresh(MaterialId(grain.id as u8))));
        in_grid.chain(self.flight.held_cells().map(|(_, cell)| cell)).chain(in_bodies)
    }
}
