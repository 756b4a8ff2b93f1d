//! Records a `BodyRequest` at the end of a step, and reads back its `BodyReport`. The twin is `Bodies::answer`.

use super::Bodies;
use super::atlas::Cells;
use super::constants::SUMS;
use super::gpu::{NOTICE, WEIGH};
use super::gpu_atlas::{BodyAtlas, PAGE_CELLS, cells_in};
use super::notice::{BodyReport, BodyRequest, Load};
use super::table::Slot;
use crate::Result;
use crate::base::ids::BodyId;
use crate::engine::gpu::GpuEngine;
use crate::engine::gpu::generated::THREADS_PER_GROUP;
use crate::engine::gpu::recorder::Recorder;
use crate::engine::gpu::sizes::{ATLAS_CELLS, PAGES};
use crate::engine::gpu::submission::{Readback, StagingRange, SubmissionEncoder, wide};
use crate::engine::params::Params;
use crate::engine::pass::Buffer;
use crate::layout::TILE;

impl GpuEngine {
    pub(crate) fn copy_cells<'a>(
        &self,
        submission: &mut SubmissionEncoder,
        atlas: &BodyAtlas,
        bodies: impl Iterator<Item = &'a Slot>,
    ) -> Readback<Vec<(Slot, Cells)>> {
        let (page_bytes, words) = (4 * u64::from(PAGE_CELLS), self.words());
        let copy = |&slot: &Slot| {
            let pages = atlas.pages_of(slot.index);
            let bytes = page_bytes * pages.len() as u64 * u64::from(words.count());
            let range = submission.fetch_with(bytes, |encoder, to, mut offset| {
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
            (slot, range)
        };
        let copies = Vec::from_iter(bodies.map(copy));
        Box::new(move |submission| {
            let read = |(slot, range): (Slot, StagingRange)| {
                submission.read(&range, |all| {
                    let pages = words.split(all, all.len() / words.count() as usize);
                    (slot, cells_in(slot.size(), pages))
                })
            };
            copies.into_iter().map(read).collect()
        })
    }
}

impl Recorder<'_> {
    /// After a flush: copies every body.
    pub fn copy_bodies(&mut self, atlas: &BodyAtlas) -> Readback<Bodies> {
        let (mut bodies, layout) =
            (Bodies::known(atlas.table.clone(), Vec::new()), self.engine.sizes.layout);
        let owners = (atlas.table.span() != 0).then(|| self.fetch(Buffer::Owners, u64::MAX));
        let cells = self.engine.copy_cells(&mut self.submission, atlas, atlas.table.iter());
        Box::new(move |submission| {
            cells(submission)?.into_iter().for_each(|(slot, cells)| bodies.fill(slot.index, cells));
            if let Some(owners) = &owners {
                submission.read(owners, |words| bodies.owners.read(layout, words))?;
            }
            Ok(bodies)
        })
    }

    /// After a flush. `tick` is the next tick, and `serial` its serial. The GPU sends two bits for each
    /// index, and then the sums of each body that is weighed.
    pub fn ask(
        &mut self,
        atlas: &BodyAtlas,
        request: &BodyRequest,
        serial: u32,
        tick: u64,
    ) -> Result<Readback<BodyReport>> {
        let (table, params) = (&atlas.table, Params { serial, ..Params::default() });
        let groups = (table.span() as u32).div_ceil(THREADS_PER_GROUP).max(1);
        let notice_words = (groups * THREADS_PER_GROUP / 16) as usize;
        self.dispatch(&NOTICE, params, groups);

        let find = |&body: &BodyId| table.get(body);
        let weighed: Vec<_> = request.weigh.iter().filter_map(find).copied().collect();
        let places = (notice_words as u32..).step_by(2 * SUMS);
        let jobs = weighed.iter().zip(places).flat_map(|(slot, place)| {
            let rows = (slot.placed.low[1]..slot.placed.high[1]).step_by(TILE as usize);
            rows.flat_map(move |y| [slot.index.into(), y as u32, place])
        });
        let jobs = self.edit_data.push(jobs);
        self.dispatch_jobs(&WEIGH, params, jobs);

        let bytes = 4 * (notice_words + 2 * SUMS * weighed.len()) as u64;
        self.clear(Buffer::Loads, bytes);
        self.flush()?;
        let range = self.submission.fetch(self.engine.buffers.get(Buffer::Loads), bytes);
        let cells = self.engine.copy_cells(
            &mut self.submission,
            atlas,
            request.fetch.iter().filter_map(find),
        );
        let (ids, number) =
            (Vec::from_iter(table.iter().map(|slot| (slot.index, slot.id))), request.number);
        Ok(Box::new(move |submission| {
            let cells = cells(submission)?.into_iter();
            let cells = cells.map(|(slot, cells)| (slot.id, cells.to_stamp(slot.size()))).collect();
            submission.read(&range, |words| {
                let (notices, sums) = words.split_at(notice_words);
                let bits = |index: u16| notices[usize::from(index / 16)] >> (index % 16 * 2) & 3;
                let notices = ids.iter().map(|&(index, body)| (body, bits(index)));
                let notices = notices.filter(|&(_, bits)| bits != 0).collect();
                let load = |(&slot, words): (&Slot, &[u32])| Load {
                    body: slot.id,
                    slot,
                    sums: std::array::from_fn(|sum| wide(&words[2 * sum..]) as i64),
                };
                let loads = weighed.iter().zip(sums.chunks(2 * SUMS)).map(load).collect();
                BodyReport { number, tick, notices, loads, cells }
            })
        }))
    }
}
