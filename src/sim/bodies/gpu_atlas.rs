//! The bodies that a GPU world has, and the pages of its atlas that each one's cells are in.

use super::Bodies;
use super::atlas::Cells;
use super::constants::{PAGE, Placed};
use super::table::{Slot, Table, pages};
use crate::base::limits::MAX_BODY_SIDE;
use crate::engine::gpu::sizes::{ATLAS_CELLS, PAGES};
use crate::engine::gpu::transfer::WriteBuffer;
use crate::engine::pass::Buffer;
use crate::layout::payload::{Arrays, WordSet};
use std::sync::Arc;

pub const PAGES_ACROSS: u32 = MAX_BODY_SIDE / PAGE;
pub const PAGE_CELLS: u32 = PAGE * PAGE;
pub const TALLY_WORDS: u32 = 7;
// These bits of a run's destination choose its buffer. With neither, the run goes to the bodies' records.
pub const TO_ATLAS: u32 = 1 << 31;
pub const TO_TALLIES: u32 = 1 << 30;

/// A callback that takes a destination, and a run of words to write there.
pub type Runs<'a> = &'a mut dyn FnMut(u32, &[u32]);

#[derive(Clone, Default)]
pub struct BodyAtlas {
    pub table: Table,
    /// Whether each page is in use, up to the last one that is.
    taken: Vec<bool>,
    /// Each body's pages in row-major order, by body index. Copies share them, since they seldom change.
    pages: Arc<Vec<Vec<u32>>>,
    /// By index: the cells that each body was made with, from which a mirror tells whose a cell is.
    first_cells: Arc<Vec<Cells>>,
}

impl BodyAtlas {
    /// Writes the bodies of a world that is being uploaded.
    pub fn upload(bodies: &Bodies, words: WordSet, write: WriteBuffer) -> Self {
        if let Some((stamped, owners)) = bodies.owners.parts().filter(|_| bodies.table.span() != 0)
        {
            write(Buffer::Owners, 0, owners);
            write(Buffer::Owners, owners.len() as u32, stamped);
        }
        let write: Runs = &mut |to, words| match to & (TO_ATLAS | TO_TALLIES) {
            0 => write(Buffer::Bodies, to, words),
            TO_ATLAS => write(Buffer::Atlas, to ^ TO_ATLAS, words),
            _ => {}
        };
        let mut atlas = Self { table: bodies.table.clone(), ..Self::default() };
        for (slot, cells) in bodies.iter() {
            atlas.allocate(slot, cells, words, write);
            atlas.post(slot.index, write);
        }
        atlas
    }

    /// What a mirror can know of the bodies.
    pub fn for_mirror(&self) -> Bodies {
        Bodies::known(self.table.clone(), self.first_cells.to_vec())
    }

    /// Writes a slot's record, or that it is empty.
    pub fn post(&self, index: u16, write: Runs) {
        let placed = [self.table.at(index).map(|slot| slot.placed).unwrap_or_default()];
        write(u32::from(index) * size_of::<Placed>() as u32 / 4, bytemuck::cast_slice(&placed));
    }

    /// Gives a new body the first pages that are free, and writes its cells to them.
    pub fn allocate(&mut self, slot: &Slot, cells: &Cells, words: WordSet, write: Runs) {
        let (number, size) = (u32::from(slot.index), slot.size());
        let across = size[0].div_ceil(PAGE);
        let free = (0..).filter(|&page| self.taken.get(page as usize) != Some(&true));
        let own: Vec<u32> = free.take(pages(size) as usize).collect();
        for &page in &own {
            self.taken.resize(self.taken.len().max(page as usize + 1), false);
            self.taken[page as usize] = true;
        }
        for (row, own) in (0..).zip(own.chunks(across as usize)) {
            let starts = Vec::from_iter(own.iter().map(|page| PAGES + page * PAGE_CELLS));
            write(TO_ATLAS | ((number * PAGES_ACROSS + row) * PAGES_ACROSS), &starts);
        }
        for (index, page) in (0..).zip(&own) {
            for (slot, word) in (0..).zip(words.iter()) {
                let mut values = Vec::new();
                for (row, run) in (0..).zip(runs_of_page(size, index)) {
                    values.resize(row * PAGE as usize, 0);
                    values.extend(run.map(|at| cells.0[word].get(at).unwrap_or(&0)));
                }
                write(TO_ATLAS | (PAGES + slot * ATLAS_CELLS + page * PAGE_CELLS), &values);
            }
        }
        write(TO_TALLIES | (number * TALLY_WORDS), &[0; TALLY_WORDS as usize]);
        let all = Arc::make_mut(&mut self.pages);
        all.resize(all.len().max(number as usize + 1), Vec::new());
        all[number as usize] = own;
        let first_cells = Arc::make_mut(&mut self.first_cells);
        first_cells.resize(all.len(), Cells::default());
        first_cells[number as usize] = cells.clone();
    }

    pub fn free(&mut self, index: u16) {
        Arc::make_mut(&mut self.first_cells)[usize::from(index)] = Cells::default();
        for page in std::mem::take(&mut Arc::make_mut(&mut self.pages)[usize::from(index)]) {
            self.taken[page as usize] = false;
        }
        while self.taken.pop_if(|taken| !*taken).is_some() {}
    }

    pub fn pages_of(&self, index: u16) -> &[u32] {
        &self.pages[usize::from(index)]
    }
}

/// A body's cells, from its pages one after another for each word.
pub fn cells_in(size: [u32; 2], pages: Arrays<&[u32]>) -> Cells {
    let arrays = pages.0.map(|pages| {
        let mut array = vec![0; (size[0] * size[1]) as usize];
        for (index, page) in (0..).zip(pages.chunks(PAGE_CELLS as usize)) {
            for (run, values) in runs_of_page(size, index).zip(page.chunks(PAGE as usize)) {
                array[run.clone()].copy_from_slice(&values[..run.len()]);
            }
        }
        array
    });
    Cells::new(arrays.each_ref().map(Vec::as_slice))
}

/// Where each row of a body's `index`th page is among its cells.
fn runs_of_page(
    [width, height]: [u32; 2],
    index: u32,
) -> impl Iterator<Item = std::ops::Range<usize>> {
    let (left, top) = (index % width.div_ceil(PAGE) * PAGE, index / width.div_ceil(PAGE) * PAGE);
    (top..height.min(top + PAGE))
        .map(move |y| (y * width + left) as usize..(y * width + width.min(left + PAGE)) as usize)
}
