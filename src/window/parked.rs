//! Flyers and bodies that are outside the window, and stand still until it comes back.

use crate::bitmap::bodies::Cells;
use crate::bitmap::bodies::table::Slot;
use crate::bitmap::flyers::Flyer;
use crate::bodies::{BodyId, Motion, Pose};
use crate::layout::{TIMER, color_of, color_word};
use crate::rules::flight::ONE;
use crate::{Cell, CellPos, MaterialId, Rect};

#[derive(Clone, Copy)]
#[cfg_attr(not(all(feature = "endless", not(target_family = "wasm"))), expect(dead_code))]
pub struct ParkedFlyer {
    /// The cell of the plane that it is in.
    pub place: CellPos,
    /// Its position counts from that.
    pub flyer: Flyer,
}

impl ParkedFlyer {
    /// Of one whose position counts from `corner`.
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
    pub pose: Pose,
    pub size: [u32; 2],
    pub cells: Cells,
    pub motion: Option<Motion>,
}

impl ParkedBody {
    pub fn new(slot: &Slot, cells: Cells) -> Self {
        Self { id: slot.id, pose: slot.pose, size: slot.size(), cells, motion: None }
    }

    /// Its box in the plane.
    pub fn bounds(&self) -> Rect {
        let [x, y] = self.pose.position().map(|along| along as i32);
        let near = CellPos::new(x, y);
        Slot::new(self.size, self.pose, None, false, near).bounds()
    }

    /// In row-major order.
    pub fn to_cells(&self) -> Vec<Cell> {
        let cell = |(at, &word): (usize, &u32)| Cell {
            timer: TIMER.of(word) as u16,
            color: self
                .cells
                .colors()
                .get(at)
                .and_then(|&color| color_of(color))
                .filter(|_| word != 0),
            ..Cell::fresh(MaterialId(word as u8))
        };
        self.cells.words().iter().enumerate().map(cell).collect()
    }

    /// The reverse.
    pub fn pack(cells: &[Cell]) -> Cells {
        let words = cells.iter().map(|cell| TIMER.with(cell.material.0.into(), cell.timer.into()));
        Cells::new(
            words.collect(),
            &Vec::from_iter(cells.iter().map(|cell| color_word(cell.color))),
        )
    }
}
