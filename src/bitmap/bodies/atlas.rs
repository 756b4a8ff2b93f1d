//! A body's own cells.

use super::table::Slot;
use crate::bitmap::grain::{Grain, IN_BODY};
use crate::bodies::Body;
use crate::edit::{BodyEdit, capsule};
use crate::layout::{Color, color_of, color_word, ones};
use crate::rules::Rules;
use crate::rules::bodies::{Placed, WADER};
use crate::{CellPos, Mass, MaterialId, Stamp};
use std::sync::Arc;

/// In row-major order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells {
    /// Each is its sidecar, with its id in the low byte: a static cell has no mass to keep there.
    words: Arc<[u32]>,
    /// One for each, or none while no cell has one.
    colors: Arc<[Color]>,
}

impl Cells {
    pub fn new(words: Vec<u32>, colors: &[Color]) -> Self {
        let any = colors.iter().any(|&color| color != 0);
        Self { words: words.into(), colors: if any { colors.into() } else { Arc::default() } }
    }

    /// Those of the body that an edit adds. A wader's are 1 or 0.
    pub fn added_by(edit: &BodyEdit, rules: &Rules) -> Option<Self> {
        match edit {
            BodyEdit::Add { cells, .. } => {
                let words = Vec::from_iter(cells.cells.iter().map(|cell| u32::from(cell.0.0)));
                let color = |(at, &id): (CellPos, &u32)| match color_word(cells.color(at)) {
                    0 => rules.dye(id, at.x, at.y),
                    own => own,
                };
                let places = cells.placed_at(CellPos::default()).cells();
                let colors = Vec::from_iter(places.zip(&words).map(color));
                Some(Self::new(words, &colors))
            }
            BodyEdit::AddWader { size, .. } => Some(Self::new(capsule(*size), &[])),
            _ => None,
        }
    }

    pub fn words(&self) -> &[u32] {
        &self.words
    }

    pub fn colors(&self) -> &[Color] {
        &self.colors
    }

    #[inline(always)]
    pub fn word_of(grain: Grain) -> u32 {
        grain.sidecar | grain.id
    }

    #[inline(always)]
    pub fn grain_of(word: u32, color: Color) -> Grain {
        Grain { id: word & 255, heading: IN_BODY, sidecar: word & !255, color }
    }

    /// Air outside the body.
    #[inline(always)]
    pub fn get(&self, body: &Placed, cell: [i32; 2]) -> u32 {
        if body.holds(cell) { self.words[index(body, cell)] } else { 0 }
    }

    pub fn set(&mut self, body: &Placed, cell: [i32; 2], word: u32) {
        Arc::make_mut(&mut self.words)[index(body, cell)] = word;
    }

    /// Of a cell in the body's box.
    #[inline(always)]
    pub fn color(&self, body: &Placed, cell: [i32; 2]) -> Color {
        self.colors.get(index(body, cell)).copied().unwrap_or(0)
    }

    pub fn set_color(&mut self, body: &Placed, cell: [i32; 2], color: Color) {
        if color != self.color(body, cell) {
            if self.colors.is_empty() {
                self.colors = vec![0; self.words.len()].into();
            }
            Arc::make_mut(&mut self.colors)[index(body, cell)] = color;
        }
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

    pub fn to_body(&self, slot: &Slot) -> Body {
        let (cells, wader) = (self.to_stamp(slot.size()), slot.placed.is(WADER));
        Body { id: slot.id, pose: slot.pose, cells, wader }
    }

    pub fn to_stamp(&self, [width, height]: [u32; 2]) -> Stamp {
        let cell =
            |&word: &u32| (MaterialId(word as u8), if word == 0 { Mass::ZERO } else { Mass::FULL });
        let stamp = Stamp::of_cells(width, height, self.words.iter().map(cell).collect());
        stamp.with_colors(|at| color_of(*self.colors.get((at.y * width as i32 + at.x) as usize)?))
    }
}

#[inline(always)]
fn index(body: &Placed, [x, y]: [i32; 2]) -> usize {
    (y * body.size[0] + x) as usize
}
