//! One bit for each cell of a rectangle whose top left cell is (0, 0).

use crate::layout::TILE;
use crate::storage::scan::{Scan, block_rows};
use crate::storage::shift::Shift;
use crate::storage::slab::Slab;
use crate::{CellPos, MaterialId, Rect, Result, Stamp};
use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Mask {
    bounds: Rect,
    /// Words in a row.
    pitch: usize,
    words: Slab<u32>,
}

impl Mask {
    pub fn new(width: u32, height: u32) -> Self {
        let pitch = width.div_ceil(32) as usize;
        let words = Slab::zeroed(pitch * height as usize);
        Self { bounds: Rect::new(0, 0, width, height), pitch, words }
    }

    /// The cells of a stamp that are not air.
    pub fn of_stamp(stamp: &Stamp) -> Self {
        let mut mask = Self::new(stamp.width(), stamp.height());
        for at in mask.bounds.cells().filter(|&at| stamp.material(at) != MaterialId::AIR) {
            mask.write(at.x, at.y, 1 << (at.x % 32), u32::MAX);
        }
        mask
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

    /// Slides a window's mask as the window moves. What enters may be anything, until it is [read](Self::read).
    pub fn slide(&mut self, shift: Shift) {
        self.words.slide(shift.offset(self.pitch, TILE));
    }

    /// Copies which cells of `area` pass the scan, into a mask that covers a whole bitmap.
    pub fn read(&mut self, scan: &Scan, area: Rect) {
        let origin = scan.grid().origin();
        for (x, y, cells) in block_rows(area) {
            self.write(x - origin.x, y - origin.y, cells, scan.row(x, y));
        }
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

    /// Clears and returns a run of cells that overlaps another, or meets it at a side or a corner.
    pub fn take_run_touching(&mut self, run: Rect) -> Option<Rect> {
        let columns = run.x - 1..run.x + run.width as i32 + 1;
        (run.y - 1..=run.y + 1).find_map(|y| self.take_run(y, columns.clone()))
    }

    /// Clears the rest of the piece that a taken run belongs to, and returns all its runs.
    pub fn take_piece(&mut self, first: Rect) -> Piece {
        let (mut runs, mut done) = (vec![first], 0);
        while let Some(&run) = runs.get(done) {
            runs.extend(std::iter::from_fn(|| self.take_run_touching(run)));
            done += 1;
        }
        Piece { bounds: runs.iter().copied().fold(first, Rect::hull), runs }
    }
}

/// Cells that are joined by sides or corners.
pub struct Piece {
    pub runs: Vec<Rect>,
    pub bounds: Rect,
}

impl Piece {
    pub fn count(&self) -> u64 {
        self.runs.iter().map(|run| u64::from(run.width)).sum()
    }

    /// Its cells with the material and colour that `cell` gives each, with air for the rest of its box.
    pub fn cut(&self, cell: impl Fn(CellPos) -> (MaterialId, Option<[u8; 3]>)) -> Result<Stamp> {
        let Rect { x, y, width, height } = self.bounds;
        let mut mask = Mask::new(width, height);
        for &run in &self.runs {
            mask.fill(Rect { x: run.x - x, y: run.y - y, ..run }, true);
        }
        let cell = |at: CellPos| cell(CellPos::new(x + at.x, y + at.y));
        let material =
            |at: CellPos| if mask.get(at.x, at.y) { cell(at).0 } else { MaterialId::AIR };
        Ok(Stamp::from_fn(width, height, material)?.with_colors(|at| cell(at).1))
    }
}
