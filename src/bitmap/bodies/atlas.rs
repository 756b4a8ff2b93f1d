//! A body's own cells.

use crate::bitmap::grain::{Grain, IN_BODY};
use crate::layout::ones;
use crate::rules::bodies::Placed;
use crate::{Mass, MaterialId, Stamp};
use std::sync::Arc;

/// In row-major order. Each is its sidecar, with its id in the low byte: a static cell has no mass to
/// keep there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells(Arc<[u32]>);

impl From<Vec<u32>> for Cells {
    fn from(words: Vec<u32>) -> Self {
        Self(words.into())
    }
}

impl Cells {
    pub fn words(&self) -> &[u32] {
        &self.0
    }

    #[inline(always)]
    pub fn word_of(grain: Grain) -> u32 {
        grain.sidecar | grain.id
    }

    #[inline(always)]
    pub fn grain_of(word: u32) -> Grain {
        Grain { id: word & 255, heading: IN_BODY, sidecar: word & !255 }
    }

    /// Air outside the body.
    #[inline(always)]
    pub fn get(&self, body: &Placed, cell: [i32; 2]) -> u32 {
        if body.holds(cell) { self.0[(cell[1] * body.size[0] + cell[0]) as usize] } else { 0 }
    }

    pub fn set(&mut self, body: &Placed, cell: [i32; 2], word: u32) {
        Arc::make_mut(&mut self.0)[(cell[1] * body.size[0] + cell[0]) as usize] = word;
    }

    /// Whether it has a cell at a place near its box.
    #[inline(always)]
    pub fn covers(&self, body: &Placed, at: [i32; 2]) -> bool {
        self.get(body, body.shown_at(at)) != 0
    }

    /// Those of some `cells` of a block row that it covers.
    #[inline(always)]
    pub fn covered(&self, body: &Placed, x: i32, y: i32, cells: u32) -> u32 {
        let near = ones(cells & body.near(x, y, 0));
        near.fold(0, |all, bit| all | u32::from(self.covers(body, [x + bit as i32, y])) << bit)
    }

    pub fn to_stamp(&self, [width, height]: [u32; 2]) -> Stamp {
        let cell =
            |&word: &u32| (MaterialId(word as u8), if word == 0 { Mass::ZERO } else { Mass::FULL });
        Stamp::of_cells(width, height, self.0.iter().map(cell).collect())
    }
}
