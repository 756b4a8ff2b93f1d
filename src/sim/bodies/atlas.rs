//! A body's own cells.

use super::constants::{Placed, WADER};
use super::edit::{BodyEdit, capsule};
use super::motion::Body;
use super::table::Slot;
use crate::base::color::{color_of, color_word};
use crate::base::heat::Heat;
use crate::layout::ones;
use crate::layout::payload::{Arrays, COLOR, HEAT, PAYLOAD_WORDS, Payload, SIDECAR};
use crate::rules::Rules;
use crate::storage::grain::{Grain, IN_BODY};
use crate::{CellPos, Mass, MaterialId, Stamp};
use std::sync::Arc;

/// The payloads of a body's cells, in row-major order. Each sidecar has its cell's id in the low byte, since a
/// static cell has no mass to keep there.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells(pub Arrays<Arc<[u32]>>);

impl FromIterator<Grain> for Cells {
    fn from_iter<I: IntoIterator<Item = Grain>>(grains: I) -> Self {
        let mut arrays: [Vec<u32>; PAYLOAD_WORDS] = Default::default();
        for grain in grains {
            arrays.iter_mut().zip(Self::entry_of(grain)).for_each(|(array, word)| array.push(word));
        }
        Self::new(arrays.each_ref().map(Vec::as_slice))
    }
}

impl Cells {
    /// Copies the arrays, but leaves out any dense one that is all zeros.
    pub fn new(arrays: [&[u32]; PAYLOAD_WORDS]) -> Self {
        let kept = |word: usize| word == SIDECAR || arrays[word].iter().any(|&value| value != 0);
        Self(Arrays(std::array::from_fn(|word| {
            if kept(word) { arrays[word].into() } else { Arc::default() }
        })))
    }

    /// The same cells with other ids and sidecars.
    pub fn with_words(&self, words: Vec<u32>) -> Self {
        let mut cells = self.clone();
        cells.0[SIDECAR] = words.into();
        cells
    }

    /// The cells of the body that an edit adds, if it adds one. A wader's are 1 inside its shape and 0 outside.
    /// Any `temperature` is in steps.
    pub fn added_by(edit: &BodyEdit, temperature: Option<i32>, rules: &Rules) -> Option<Self> {
        match edit {
            BodyEdit::Add { cells, .. } => {
                let grain = |at: CellPos| {
                    let mut grain = Grain { id: cells.material(at).0.into(), ..Grain::default() };
                    grain.payload[COLOR] = match color_word(cells.color(at)) {
                        0 => rules.dye(grain.id, at.x, at.y),
                        own => own,
                    };
                    grain.payload[HEAT] = match temperature.filter(|_| grain.id != 0) {
                        Some(temperature) => rules.thermal(grain.id).heat_at(temperature).0,
                        None => cells.heat(at).0,
                    };
                    grain
                };
                Some(cells.placed_at(CellPos::default()).cells().map(grain).collect())
            }
            BodyEdit::AddWader { size, .. } => Some(Self::default().with_words(capsule(*size))),
            _ => None,
        }
    }

    /// The ids, each with its sidecar.
    pub fn words(&self) -> &[u32] {
        &self.0[SIDECAR]
    }

    pub fn grains(&self) -> impl Iterator<Item = Grain> {
        (0..self.words().len()).map(|at| Self::grain_of(self.0.get(at, true)))
    }

    /// A cell as a body stores it.
    #[inline(always)]
    pub fn entry_of(Grain { id, mut payload, .. }: Grain) -> Payload {
        payload[SIDECAR] |= id;
        payload
    }

    #[inline(always)]
    pub fn grain_of(mut entry: Payload) -> Grain {
        let id = entry[SIDECAR] & 255;
        entry[SIDECAR] ^= id;
        Grain { id, heading: IN_BODY, payload: entry }
    }

    /// The id and sidecar of one of the body's cells, or 0 (air) outside the body.
    #[inline(always)]
    pub fn get(&self, body: &Placed, cell: [i32; 2]) -> u32 {
        if body.holds(cell) { self.0[SIDECAR][index(body, cell)] } else { 0 }
    }

    /// The whole stored payload of a cell, which must be within the body's size.
    #[inline(always)]
    pub fn entry(&self, body: &Placed, cell: [i32; 2]) -> Payload {
        self.0.get(index(body, cell), true)
    }

    pub fn set(&mut self, body: &Placed, cell: [i32; 2], entry: Payload) {
        let (old, length) = (self.entry(body, cell), self.words().len());
        for word in (0..PAYLOAD_WORDS).filter(|&word| entry[word] != old[word]) {
            if self.0[word].is_empty() {
                self.0[word] = vec![0; length].into();
            }
            Arc::make_mut(&mut self.0[word])[index(body, cell)] = entry[word];
        }
    }

    /// Whether the body covers a cell of the world, which must be near its box.
    #[inline(always)]
    pub fn covers(&self, body: &Placed, at: [i32; 2]) -> bool {
        self.get(body, body.shown_at(at)) != 0
    }

    /// Narrows a mask of a block row's `cells` to those that the body covers.
    #[inline(always)]
    pub fn covered(&self, body: &Placed, x: i32, y: i32, cells: u32) -> u32 {
        let (words, mut covered) = (self.words(), 0);
        for bit in ones(cells & body.near(x, y, 0)) {
            let cell = body.shown_at([x + bit as i32, y]);
            covered |= u32::from(body.holds(cell) && words[index(body, cell)] != 0) << bit;
        }
        covered
    }

    pub fn to_body(&self, slot: &Slot) -> Body {
        let (cells, wader) = (self.to_stamp(slot.size()), slot.placed.is(WADER));
        Body { id: slot.id, pose: slot.pose, cells, wader }
    }

    pub fn to_stamp(&self, [width, height]: [u32; 2]) -> Stamp {
        let cell =
            |&word: &u32| (MaterialId(word as u8), if word == 0 { Mass::ZERO } else { Mass::FULL });
        let stamp = Stamp::of_cells(width, height, self.words().iter().map(cell).collect());
        let word =
            |word, at: CellPos| self.0.get((at.y * width as i32 + at.x) as usize, false)[word];
        stamp.with_colors(|at| color_of(word(COLOR, at))).with_heat(|at| Heat(word(HEAT, at)))
    }
}

#[inline(always)]
pub fn index(body: &Placed, [x, y]: [i32; 2]) -> usize {
    (y * body.size[0] + x) as usize
}
