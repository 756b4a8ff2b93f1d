//! Asks the GPU about bodies at the end of a step, and reads its answer. The twin is `Bitmap::answer`.

use super::register::{ATLAS_CELLS, PAGE_CELLS, PAGES, cells_in};
use super::{NOTICE, Register, WEIGH};
use crate::Result;
use crate::bitmap::bodies::table::Slot;
use crate::bitmap::bodies::{Answer, Cells, Load, Question};
use crate::bodies::BodyId;
use crate::gpu::generated::THREADS_PER_GROUP;
use crate::gpu::trip::wide;
use crate::gpu::{GpuEngine, Outbound, Parcel, Recorder, Trip};
use crate::layout::TILE;
use crate::passes::Buffer;
use crate::payload::WordSet;
use crate::rules::Params;
use crate::rules::bodies::SUMS;

/// Some bodies' cells on their way back.
pub struct PendingCells {
    bodies: Vec<(Slot, Parcel)>,
    words: WordSet,
}

impl GpuEngine {
    pub(in crate::gpu) fn copy_cells<'a>(
        &self,
        trip: &mut Outbound,
        register: &Register,
        bodies: impl Iterator<Item = &'a Slot>,
    ) -> PendingCells {
        let (page_bytes, words) = (4 * u64::from(PAGE_CELLS), self.words());
        let copy = |&slot: &Slot| {
            let pages = register.pages_of(slot.index);
            let bytes = page_bytes * pages.len() as u64 * u64::from(words.count());
            let parcel = trip.fetch_with(bytes, |encoder, to, mut offset| {
                for first in (0..words.count()).map(|slot| PAGES + slot * ATLAS_CELLS) {
                    for run in pages.chunk_by(|a, b| a + 1 == *b) {
                        let start = 4 * u64::from(first + run[0] * PAGE_CELLS);
                        let (atlas, bytes) =
                            (self.buffers.get(Buffer::Atlas), page_bytes * run.len() as u64);
                        encoder.copy_buffer_to_buffer(atlas, start, to, offset, bytes);
                        offset += bytes;
                    }
                }
            });
            (slot, parcel)
        };
        PendingCells { bodies: bodies.map(copy).collect(), words }
    }
}

impl PendingCells {
    pub fn read(&self, trip: &Trip) -> Result<Vec<(Slot, Cells)>> {
        let read = |&(slot, ref parcel): &(Slot, Parcel)| {
            trip.read(parcel, |all| {
                let pages = self.words.split(all, all.len() / self.words.count() as usize);
                (slot, cells_in(slot.size(), pages))
            })
        };
        self.bodies.iter().map(read).collect()
    }
}

pub struct PendingAnswer {
    pub question: Question,
    /// Two bits for each index, and then the sums of each body that is weighed.
    parcel: Parcel,
    notice_words: usize,
    /// The index and the id of each body.
    ids: Vec<(u16, BodyId)>,
    weighed: Vec<Slot>,
    cells: PendingCells,
}

impl Recorder<'_> {
    /// After a flush. `serial` is the next tick's.
    pub fn ask(
        &mut self,
        register: &Register,
        question: Question,
        serial: u32,
    ) -> Result<PendingAnswer> {
        let (table, params) = (&register.table, Params { serial, ..Params::default() });
        let groups = (table.span() as u32).div_ceil(THREADS_PER_GROUP).max(1);
        let notice_words = (groups * THREADS_PER_GROUP / 16) as usize;
        self.dispatch(&NOTICE, params, groups);

        let find = |&body: &BodyId| table.get(body);
        let weighed: Vec<_> = question.weigh.iter().filter_map(find).copied().collect();
        let places = (notice_words as u32..).step_by(2 * SUMS);
        let jobs = weighed.iter().zip(places).flat_map(|(slot, place)| {
            let rows = (slot.placed.low[1]..slot.placed.high[1]).step_by(TILE as usize);
            rows.flat_map(move |y| [slot.index.into(), y as u32, place])
        });
        let jobs = self.edit_data.push(jobs);
        self.dispatch_jobs(&WEIGH, params, jobs);

        let bytes = 4 * (notice_words + 2 * SUMS * weighed.len()) as u64;
        self.clear(Buffer::Loads, bytes);
        self.encode_ticks()?;
        let parcel = self.trip.fetch(self.engine.buffers.get(Buffer::Loads), bytes);
        let cells = self.engine.copy_cells(
            &mut self.trip,
            register,
            question.fetch.iter().filter_map(find),
        );
        let ids = table.iter().map(|slot| (slot.index, slot.id)).collect();
        Ok(PendingAnswer { question, parcel, notice_words, ids, weighed, cells })
    }
}

impl PendingAnswer {
    pub fn read(&self, trip: &Trip, tick: u64) -> Result<Answer> {
        let cells = self.cells.read(trip)?.into_iter();
        let cells = cells.map(|(slot, cells)| (slot.id, cells.to_stamp(slot.size()))).collect();
        trip.read(&self.parcel, |words| {
            let (notices, sums) = words.split_at(self.notice_words);
            let bits = |index: u16| notices[usize::from(index / 16)] >> (index % 16 * 2) & 3;
            let notices = self.ids.iter().map(|&(index, body)| (body, bits(index)));
            let notices = notices.filter(|&(_, bits)| bits != 0).collect();
            let load = |(&slot, words): (&Slot, &[u32])| Load {
                body: slot.id,
                slot,
                sums: std::array::from_fn(|sum| wide(&words[2 * sum..]) as i64),
            };
            let loads = self.weighed.iter().zip(sums.chunks(2 * SUMS)).map(load).collect();
            Answer { number: self.question.number, tick, notices, loads, cells }
        })
    }
}
