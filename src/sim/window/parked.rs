//! Flyers and bodies that are outside the window, and stand still until it comes back.

use crate::base::fixed::ONE;
use crate::base::ids::BodyId;
use crate::layout::parts::{pack, unpack};
use crate::sim::bodies::atlas::Cells;
use crate::sim::bodies::motion::Motion;
use crate::sim::bodies::pose::Pose;
use crate::sim::bodies::table::Slot;
use crate::sim::flight::flyers::Flyer;
use crate::storage::grain::Grain;
use crate::{Cell, CellPos, MaterialId, Rect};

#[derive(Clone, Copy)]
#[cfg_attr(not(all(feature = "endless", not(target_family = "wasm"))), expect(dead_code))]
pub struct ParkedFlyer {
    /// The cell of the plane that it is in.
    pub place: CellPos,
    /// The flyer's record, whose position counts from `place`.
    pub flyer: Flyer,
}

impl ParkedFlyer {
    /// Parks a flyer whose position counts from `corner`.
    pub fn new(corner: CellPos, flyer: Flyer) -> Self {
        let [x, y] = corner.plus(flyer.place()[0], flyer.place()[1]);
        let at = flyer.at.map(|along| along & (ONE - 1));
        Self { place: CellPos::new(x, y), flyer: Flyer { at, ..flyer } }
    }
}

#[derive(Clone, PartialEq)]
pub struct ParkedBody {
    /// [`BodyId::UNNAMED`] if it has never been in the window.
    pub id: BodyId,
    /// Its last place in the table of bodies, which decides what shows where bodies overlap.
    pub index: Option<u16>,
    pub pose: Pose,
    pub size: [u32; 2],
    pub cells: Cells,
    pub motion: Option<Motion>,
}

impl ParkedBody {
    pub fn new(slot: &Slot, cells: Cells) -> Self {
        Self {
            id: slot.id,
            index: Some(slot.index),
            pose: slot.pose,
            size: slot.size(),
            cells,
            motion: None,
        }
    }

    /// Its box in the plane.
    pub fn bounds(&self) -> Rect {
        let [x, y] = self.pose.position().map(|along| along as i32);
        let near = CellPos::new(x, y);
        Slot::new(self.size, self.pose, None, false, near).bounds()
    }

    /// Unpacks the body's cells, in row-major order.
    pub fn to_cells(&self) -> Vec<Cell> {
        let cell = |Grain { id, payload, .. }| match id {
            0 => Cell::default(),
            _ => unpack(payload, Cell::fresh(MaterialId(id as u8))),
        };
        self.cells.grains().map(cell).collect()
    }

    /// Packs cells as a body stores them, which is the reverse of `to_cells`.
    pub fn pack(cells: &[Cell]) -> Cells {
        let grain = |cell: &Cell| match cell.material {
            MaterialId::AIR => Grain::default(),
            id => Grain { id: id.0.into(), heading: 0, payload: pack(cell) },
        };
        cells.iter().map(grain).collect()
    }
}
