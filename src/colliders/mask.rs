//! One bit for each cell of a rectangle whose top left cell is (0, 0).

use crate::Rect;
use crate::query::block_rows;
use std::ops::Range;

#[derive(Clone)]
pub struct Mask {
    bounds: Rect,
    /// Words in a row.
    pitch: usize,
    words: Vec<u32>,
}

impl Mask {
    pub fn new(width: u32, height: u32) -> Self {
        let pitch = width.div_ceil(32) as usize;
        let words = vec![0; pitch * height as usize];
        Self { bounds: Rect::new(0, 0, width, height), pitch, words }
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// False outside the bounds.
    pub fn get(&self, x: i32, y: i32) -> bool {
        self.bounds.contains((x, y)) && self.word(x, y) >> (x % 32) & 1 != 0
    }

    fn word(&self, x: i32, y: i32) -> u32 {
        self.words[y as usize * self.pitch + x as usize / 32]
    }

    /// Copies `bits` to some `cells` of the word that starts at (`x`, `y`). Returns those that changed.
    pub fn write(&mut self, x: i32, y: i32, cells: u32, bits: u32) -> u32 {
        let word = &mut self.words[y as usize * self.pitch + x as usize / 32];
        let changed = (*word ^ bits) & cells;
        *word ^= changed;
        changed
    }

    /// Sets or clears a rectangle within the bounds.
    pub fn fill(&mut self, rect: Rect, set: bool) {
        for (x, y, cells) in block_rows(rect) {
            self.write(x, y, cells, if set { cells } else { 0 });
        }
    }

    /// The first of some `columns` of a row, all within the bounds, whose bit is `set`.
    fn find(&self, y: i32, columns: Range<i32>, set: bool) -> Option<i32> {
        let mut x = columns.start;
        while x < columns.end {
            let ahead = (self.word(x, y) ^ u32::from(set).wrapping_sub(1)) >> (x % 32);
            if ahead != 0 {
                return Some(x + ahead.trailing_zeros() as i32).filter(|&x| x < columns.end);
            }
            x = (x | 31) + 1;
        }
        None
    }

    /// The runs of set bits in some `columns` of a row, all within the bounds.
    pub fn runs(&self, y: i32, mut columns: Range<i32>) -> impl Iterator<Item = Range<i32>> {
        std::iter::from_fn(move || {
            let start = self.find(y, columns.clone(), true)?;
            columns.start = self.find(y, start..columns.end, false).unwrap_or(columns.end);
            Some(start..columns.start)
        })
    }

    /// Clears and returns the first run, whole, that overlaps some `columns` of any row.
    pub fn take_run(&mut self, y: i32, columns: Range<i32>) -> Option<Rect> {
        let width = self.bounds.width as i32;
        if !self.bounds.rows().contains(&y) {
            return None;
        }
        let found = self.find(y, columns.start.max(0)..columns.end.min(width), true)?;
        let end = self.find(y, found..width, false).unwrap_or(width);
        let mut start = found;
        while self.get(start - 1, y) {
            let bit = (start - 1) % 32;
            start -= (self.word(start - 1, y) << (31 - bit)).leading_ones() as i32;
        }
        let run = Rect::new(start, y, (end - start) as u32, 1);
        self.fill(run, false);
        Some(run)
    }
}
