//! The ways to move cells in block rows that this thread owns. A cell goes with all that it carries.

use super::blocks::Band;
use super::cells::{Cells, busy_lanes, has};
use crate::layout::payload::{DENSE, SIDECAR};
use crate::layout::{ACTED, CARRIES, FROM_LEFT, FROM_RIGHT, ID_PLANES, ones};
use crate::rules::word::Word;
use crate::storage::grain::{Grain, LEFT, RIGHT};

impl Band<'_> {
    #[inline(always)]
    pub fn store<W: Word>(&mut self, x: i32, y: i32, cells: &Cells<W>) {
        let (index, at) = (self.index, self.index.strip(x, y));
        for (&plane, &word) in ID_PLANES.iter().zip(&cells.ids).take(index.layout.planes() - 4) {
            index.write(self.strips, at, plane, word);
        }
        index.write(self.strips, at, FROM_LEFT, cells.from_left);
        index.write(self.strips, at, FROM_RIGHT, cells.from_right);
        index.write(self.strips, at, ACTED, cells.acted);
        index.write(self.strips, at, CARRIES, cells.carries);
    }

    /// The sidecar of one cell of the block row at (`x`, `y`).
    #[inline(always)]
    pub fn sidecar_of(&self, cells: &Cells<u32>, x: i32, y: i32, bit: u32) -> u32 {
        if has(cells.carries, bit) {
            self.payloads[SIDECAR][self.index.cell(x + bit as i32, y)]
        } else {
            0
        }
    }

    #[inline(always)]
    pub fn set_sidecar(&mut self, cells: &mut Cells<u32>, x: i32, y: i32, bit: u32, value: u32) {
        if value != 0 || has(cells.carries, bit) {
            self.payloads[SIDECAR][self.index.cell(x + bit as i32, y)] = value;
            cells.carries = with_bit(cells.carries, bit, value != 0);
        }
    }

    #[inline(always)]
    pub fn pick_up(&self, cells: &Cells<u32>, x: i32, y: i32, bit: u32) -> Grain {
        let heading = (cells.from_right >> bit & 1) * LEFT + (cells.from_left >> bit & 1) * RIGHT;
        let payload =
            self.payloads.get(self.index.cell(x + bit as i32, y), has(cells.carries, bit));
        Grain { id: cells.id(bit), heading, payload }
    }

    /// Overwrites a cell, which has then acted.
    #[inline(always)]
    pub fn put_down(&mut self, cells: &mut Cells<u32>, x: i32, y: i32, bit: u32, grain: Grain) {
        for (plane, word) in (0..).zip(&mut cells.ids) {
            *word = with_bit(*word, bit, has(grain.id, plane));
        }
        cells.from_left = with_bit(cells.from_left, bit, grain.heading == RIGHT);
        cells.from_right = with_bit(cells.from_right, bit, grain.heading == LEFT);
        cells.acted |= 1 << bit;
        self.payloads.set(
            self.index.cell(x + bit as i32, y),
            grain.payload,
            has(cells.carries, bit),
        );
        cells.carries = with_bit(cells.carries, bit, grain.payload[SIDECAR] != 0);
    }

    /// Swaps the `swap` cells of two rows, as if each were picked up and put down in the other.
    #[inline(always)]
    pub fn exchange<W: Word>(
        &mut self,
        [a, b]: [&mut Cells<W>; 2],
        x: i32,
        [a_y, b_y]: [i32; 2],
        swap: W,
    ) {
        for (x, carried) in busy_lanes(swap & (a.carries | b.carries), x) {
            for x in ones(carried).map(|bit| x + bit as i32) {
                self.payloads[SIDECAR].swap(self.index.cell(x, a_y), self.index.cell(x, b_y));
            }
        }
        for word in DENSE {
            if !self.payloads[word].is_empty() {
                for (x, cells) in busy_lanes(swap, x) {
                    swap_words(
                        self.payloads[word],
                        [a_y, b_y].map(|y| self.index.cell(x, y)),
                        cells,
                    );
                }
            }
        }
        for (a, b) in a.ids.iter_mut().zip(&mut b.ids) {
            swap_bits(swap, a, b);
        }
        swap_bits(swap, &mut a.from_left, &mut b.from_left);
        swap_bits(swap, &mut a.from_right, &mut b.from_right);
        swap_bits(swap, &mut a.carries, &mut b.carries);
        (a.acted, b.acted) = (a.acted | swap, b.acted | swap);
    }
}

/// Swaps some `cells` of the block rows that start at two places of an array.
#[inline(always)]
fn swap_words(array: &mut [u32], [a, b]: [usize; 2], cells: u32) {
    let (upper, lower) = array.split_at_mut(a.max(b));
    match upper[a.min(b)..].first_chunk_mut::<32>().zip(lower.first_chunk_mut::<32>()) {
        // With no branch, this becomes a few vector instructions.
        Some((a, b)) => (0..32).for_each(|bit| {
            swap_bits(u32::from(cells & 1 << bit != 0).wrapping_neg(), &mut a[bit], &mut b[bit]);
        }),
        None => ones(cells).for_each(|bit| array.swap(a + bit as usize, b + bit as usize)),
    }
}

#[inline(always)]
fn swap_bits<W: Word>(mask: W, a: &mut W, b: &mut W) {
    (*a, *b) = (mask.pick(*b, *a), mask.pick(*a, *b));
}

/// `word` with one bit set to `value`.
#[inline(always)]
fn with_bit(word: u32, bit: u32, value: bool) -> u32 {
    word & !(1 << bit) | u32::from(value) << bit
}
