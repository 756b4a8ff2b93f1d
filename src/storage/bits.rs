//! A flag for each tile or chunk, laid out as on the GPU: rows of whole words.

use crate::layout::{bits_below, ones};
use crate::{CellPos, Rect};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A grid of one-bit flags. Its words are atomic, so that the threads of a pass can all set flags.
#[derive(Debug, Default)]
pub struct BitGrid {
    words: Vec<AtomicU32>,
    pub across: u32,
    pub down: u32,
}

impl Clone for BitGrid {
    fn clone(&self) -> Self {
        Self { words: self.words().map(AtomicU32::new).collect(), ..*self }
    }
}

impl BitGrid {
    pub fn new(across: u32, down: u32) -> Self {
        let words = (0..across.div_ceil(32) * down).map(|_| AtomicU32::new(0)).collect();
        Self { words, across, down }
    }

    /// Words in a row.
    pub fn pitch(&self) -> u32 {
        self.across.div_ceil(32)
    }

    fn slot(&self, x: u32, y: u32) -> &AtomicU32 {
        &self.words[(y * self.pitch() + x / 32) as usize]
    }

    /// Whether a flag is set. Every flag outside the grid reads as unset.
    pub fn get(&self, x: u32, y: u32) -> bool {
        x < self.across && y < self.down && self.slot(x, y).load(Relaxed) >> (x % 32) & 1 != 0
    }

    #[inline]
    pub fn set(&self, x: u32, y: u32) {
        // Most calls find it set, and a load does not fight other threads for the cache line.
        if !self.get(x, y) {
            self.slot(x, y).fetch_or(1 << (x % 32), Relaxed);
        }
    }

    pub fn set_rect(&self, rect: Rect) {
        rect.cells().for_each(|at| self.set(at.x as u32, at.y as u32));
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.across, self.down)
    }

    pub fn set_all(&self) {
        self.set_rect(self.bounds());
    }

    /// Moves its top left to the flag at `by`. What comes in is clear.
    pub fn slide(&mut self, by: CellPos) {
        let old = std::mem::replace(self, Self::new(self.across, self.down));
        (0..).zip(old.words()).for_each(|(index, bits)| self.or_slid_word(index, bits, by));
    }

    /// Sets the flags of a word from before it slid `by` so many.
    pub fn or_slid_word(&mut self, index: u32, bits: u32, by: CellPos) {
        let (x, y) =
            ((index % self.pitch() * 32) as i32 - by.x, (index / self.pitch()) as i32 - by.y);
        let bits =
            u64::from(bits & bits_below(self.across as i32 - x) & !bits_below(-x)) << (x & 31);
        for (column, bits) in (x >> 5..).zip([bits as u32, (bits >> 32) as u32]) {
            if bits != 0 && (y as u32) < self.down {
                self.or_word(y as u32 * self.pitch() + column as u32, bits);
            }
        }
    }

    /// Clears a flag, or does nothing if it is outside the grid.
    pub fn unset(&mut self, x: u32, y: u32) {
        if self.get(x, y) {
            self.slot(x, y).fetch_and(!(1 << (x % 32)), Relaxed);
        }
    }

    pub fn clear(&mut self) {
        self.words.iter_mut().for_each(|word| *word.get_mut() = 0);
    }

    pub fn is_clear(&self) -> bool {
        self.words().all(|word| word == 0)
    }

    pub fn word(&self, index: u32) -> u32 {
        self.words[index as usize].load(Relaxed)
    }

    pub fn or_word(&mut self, index: u32, bits: u32) {
        *self.words[index as usize].get_mut() |= bits;
    }

    pub fn words(&self) -> impl ExactSizeIterator<Item = u32> + '_ {
        self.words.iter().map(|word| word.load(Relaxed))
    }

    pub fn row(&self, y: u32) -> impl Iterator<Item = u32> + '_ {
        (y * self.pitch()..(y + 1) * self.pitch()).map(|index| self.word(index))
    }

    /// The 32 flags of a row from `x` on.
    pub fn window(&self, x: u32, y: u32) -> u32 {
        let word = |x| if x < 32 * self.pitch() { self.slot(x, y).load(Relaxed) } else { 0 };
        ((u64::from(word(x + 32)) << 32 | u64::from(word(x))) >> (x % 32)) as u32
    }

    /// The flags within `reach` of one that is set.
    pub fn spread(&self, reach: u32) -> Self {
        self.spread_words(self.words(), reach)
    }

    /// Like `spread`, but takes the set flags from `words`, which are laid out like this grid's.
    pub fn spread_words(&self, words: impl Iterator<Item = u32>, reach: u32) -> Self {
        let (pitch, mut near) = (self.pitch(), Self::new(self.across, self.down));
        for (index, word) in (0..).zip(words).filter(|&(_, word)| word != 0) {
            let (column, row) = (index % pitch, index / pitch);
            // Bit 32 is this word's first flag.
            let spread =
                (0..=2 * reach).fold(0, |all, step| all | u128::from(word) << (32 - reach + step));
            for column_near in column.saturating_sub(1)..(column + 2).min(pitch) {
                let bits = (spread >> (32 * (column_near + 1 - column))) as u32
                    & bits_below((self.across - 32 * column_near) as i32);
                for row_near in row.saturating_sub(reach)..(row + reach + 1).min(self.down) {
                    near.or_word(row_near * pitch + column_near, bits);
                }
            }
        }
        near
    }

    /// The flags that are set, in row-major order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, u32)> + '_ {
        let pitch = self.pitch();
        let words = (0..).zip(self.words()).filter(|&(_, word)| word != 0);
        words.flat_map(move |(index, word)| {
            ones(word).map(move |bit| (index % pitch * 32 + bit, index / pitch))
        })
    }
}
