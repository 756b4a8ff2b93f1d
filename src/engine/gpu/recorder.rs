//! Records dispatches and readbacks into an encoder.

use super::GpuEngine;
use super::edit_data::EditData;
use super::generated::THREADS_PER_GROUP;
use super::packet::{COPY_TILES, Capacity, Format, GATHER, Request};
use super::sizes::{HEADER_WORDS, ORIGIN_WORDS, rule_words};
use super::submission::{Readback, STAMP_BYTES, StagingRange, Submission, SubmissionEncoder, wide};
use super::timer::Timer;
use crate::base::cell::Turnover;
use crate::engine::needs::Needs;
use crate::engine::params::Params;
use crate::engine::pass::{Buffer, Kernel, Scope};
use crate::layout::TILE;
use crate::rules::{Rules, random};
use crate::storage::bits::BitGrid;
use crate::{Rect, Result};
use std::ops::Range;
use std::sync::Arc;

/// A compute pass ends once it has this many dispatches or this much edit data, so that no buffer
/// grows with the length of a step.
const DISPATCHES_PER_PASS: usize = 4096;
const EDIT_WORDS_PER_PASS: usize = 1 << 21;
/// The most workgroups along one axis of a dispatch, under wgpu's default limits.
const MOST_GROUPS: u32 = 65_535;

struct Dispatch {
    kernel: &'static Kernel,
    params: Params,
    /// How many workgroups to dispatch, if the kernel's scope is `Scope::Step`.
    groups: u32,
}

/// What a finished [`Recorder`] leaves behind, to track its work and read the results.
pub struct Recorded {
    pub submission: Submission,
    pub removed: Vec<Readback<Vec<(usize, Turnover)>>>,
    pub dispatches: u64,
    previous: StagingRange,
}

impl Recorded {
    /// The stamp of the step that the GPU ran before this one, or 0 if that was an upload.
    pub fn ran_after(&self) -> Result<u64> {
        self.submission.read(&self.previous, wide)
    }
}

pub struct Recorder<'a> {
    pub(crate) engine: &'a mut GpuEngine,
    pub(crate) needs: Needs,
    pub(crate) submission: SubmissionEncoder<'a>,
    timer: Option<&'a mut Timer>,
    pub materials: usize,
    waiting: Vec<Dispatch>,
    pub(crate) edit_data: EditData,
    removed: Vec<Readback<Vec<(usize, Turnover)>>>,
    dispatches: u64,
}

impl<'a> Recorder<'a> {
    pub fn new(
        engine: &'a mut GpuEngine,
        needs: Needs,
        submission: SubmissionEncoder<'a>,
        timer: Option<&'a mut Timer>,
    ) -> Result<Self> {
        engine.provide(needs, submission.encoder)?;
        let materials = engine.rules.count;
        let (waiting, edit_data, removed, dispatches) = Default::default();
        Ok(Self {
            engine,
            needs,
            submission,
            timer,
            materials,
            waiting,
            edit_data,
            removed,
            dispatches,
        })
    }

    pub fn has_rules(&self, rules: &Arc<Rules>) -> bool {
        self.engine.has_tables && Arc::ptr_eq(rules, &self.engine.rules)
    }

    /// Has all that follows go by `rules`, which can follow the engine's.
    pub fn use_rules(&mut self, rules: &Arc<Rules>) -> Result<()> {
        self.flush()?;
        (self.engine.rules, self.engine.has_tables) = (Arc::clone(rules), true);
        self.materials = rules.count;
        let (buffers, words) = (&self.engine.buffers, rule_words(rules, self.engine.words()));
        self.submission.send_to(
            bytemuck::bytes_of(&words),
            buffers.get(Buffer::Sizes),
            4 * u64::from(ORIGIN_WORDS),
        )?;
        self.submission
            .send(bytemuck::cast_slice(&rules.entries[..]), buffers.get(Buffer::Entries))?;
        self.submission
            .send(bytemuck::cast_slice(&rules.thermals[..]), buffers.get(Buffer::Thermals))?;
        self.send(Buffer::Outcomes, bytemuck::cast_slice(&rules.outcomes.table))
    }

    /// Wakes every tile for the tick with this `serial`.
    pub fn stir_all(&mut self, serial: u32) -> Result<()> {
        self.flush()?;
        let sizes = self.engine.sizes;
        let tiles = BitGrid::new(sizes.layout.tiles_across, sizes.layout.tiles_down);
        tiles.set_rect(sizes.grid.bounds().in_units_of(TILE));
        let (words, flags) =
            (Vec::from_iter(tiles.words()), self.engine.buffers.get(Buffer::Flags));
        self.submission.send_to(
            bytemuck::cast_slice(&words),
            flags,
            4 * u64::from(sizes.stirred(serial, 1)),
        )
    }

    pub(crate) fn dispatch(&mut self, kernel: &'static Kernel, params: Params, groups: u32) {
        self.waiting.push(Dispatch { kernel, params, groups });
    }

    /// A workgroup to each job, of three words, in a part of the edit data.
    pub(crate) fn dispatch_jobs(
        &mut self,
        kernel: &'static Kernel,
        params: Params,
        jobs: Range<u32>,
    ) {
        for first_job in jobs.clone().step_by(3 * MOST_GROUPS as usize) {
            let groups = ((jobs.end - first_job) / 3).min(MOST_GROUPS);
            self.dispatch(kernel, Params { first_job, ..params }, groups);
        }
    }

    pub(crate) fn encode_if_full(&mut self) -> Result<()> {
        let edit_words = self.edit_data.words.len() + self.edit_data.counter_words(self.materials);
        if self.waiting.len() >= DISPATCHES_PER_PASS || edit_words >= EDIT_WORDS_PER_PASS {
            self.flush()?;
        }
        Ok(())
    }

    /// Encodes whatever is still waiting.
    pub fn flush(&mut self) -> Result<()> {
        let data = std::mem::take(&mut self.edit_data);
        let counter_bytes = 4 * data.counter_words(self.materials) as u64;
        self.send(Buffer::Edits, bytemuck::cast_slice(&data.words))?;
        self.clear(Buffer::Removed, counter_bytes);
        self.encode()?;
        if !data.reports.is_empty() {
            let range =
                self.submission.fetch(self.engine.buffers.get(Buffer::Removed), counter_bytes);
            self.removed.push(data.read_reports(range, self.materials));
        }
        Ok(())
    }

    /// After a flush: packs what the mirror lacks. `watched` is in tiles.
    pub fn gather(
        &mut self,
        serial: u32,
        room: Capacity,
        watched: &[Rect],
    ) -> Result<(StagingRange, Format)> {
        let (sizes, params) = (self.engine.sizes, Params { serial, ..Params::default() });
        let words = sizes.tile_words + 2 * sizes.chunk_words;
        let groups = words.div_ceil(THREADS_PER_GROUP).min(4096);
        self.dispatch(&GATHER, params, groups);
        self.dispatch(&COPY_TILES, params, room.0[1] + room.0[2]);
        let rotation = random::mix(self.submission.stamp as u32);
        let format = Format { room, layout: sizes.layout, words: self.engine.words() };
        let request = Request::new(format, watched, rotation);
        let bytes = 4 * u64::from(format.offsets()[3]);
        self.send(Buffer::Request, bytemuck::bytes_of(&request))?;
        self.clear(Buffer::Packet, bytes);
        self.encode()?;
        let range = self.submission.fetch(self.engine.buffers.get(Buffer::Packet), bytes);
        Ok((range, format))
    }

    /// After a flush: ends the step, which takes the last one's stamp from the GPU and leaves its own.
    pub fn finish(self) -> Result<Recorded> {
        let Self { engine, mut submission, removed, dispatches, .. } = self;
        let previous = submission.fetch(&engine.last_step, STAMP_BYTES);
        submission.send(&submission.stamp.to_le_bytes(), &engine.last_step)?;
        Ok(Recorded { submission: submission.finish()?, removed, dispatches, previous })
    }

    fn send(&mut self, to: Buffer, data: &[u8]) -> Result<()> {
        let buffer = self.engine.buffers.reserve(to, data.len() as u64);
        if data.is_empty() { Ok(()) } else { self.submission.send(data, buffer) }
    }

    pub(crate) fn clear(&mut self, buffer: Buffer, bytes: u64) {
        let buffer = self.engine.buffers.reserve(buffer, bytes);
        if bytes != 0 {
            self.submission.encoder.clear_buffer(buffer, 0, Some(bytes));
        }
    }

    /// Encodes the waiting dispatches.
    fn encode(&mut self) -> Result<()> {
        let waiting = std::mem::take(&mut self.waiting);
        self.dispatches += waiting.len() as u64;
        // Each dispatch has its own copy of its numbers, at a dynamic offset.
        let alignment = self.engine.guard.device.limits().min_uniform_buffer_offset_alignment;
        let stride = size_of::<Params>().next_multiple_of(alignment as usize);
        let mut bytes = vec![0u8; stride * waiting.len()];
        for (slot, dispatch) in bytes.chunks_mut(stride).zip(&waiting) {
            slot[..size_of::<Params>()].copy_from_slice(bytemuck::bytes_of(&dispatch.params));
        }
        self.send(Buffer::Params, &bytes)?;

        let GpuEngine { cache, pipelines, buffers, sizes, .. } = &mut *self.engine;
        let mut offsets = (0..).step_by(stride);
        // Timestamps are taken only at the ends of compute passes.
        for dispatches in waiting.chunks(if self.timer.is_some() { 1 } else { usize::MAX }) {
            let timestamp_writes =
                self.timer.as_mut().and_then(|timer| timer.time(dispatches[0].kernel.name));
            let mut compute =
                self.submission.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                    label: Some("grainfall"),
                    timestamp_writes,
                });
            for (&Dispatch { kernel, params, groups }, offset) in
                dispatches.iter().zip(&mut offsets)
            {
                let pipeline = &pipelines[kernel.name];
                compute.set_pipeline(&pipeline.compute);
                compute.set_bind_group(0, buffers.group(kernel, pipeline), &[offset]);
                match kernel.scope {
                    Scope::List(list) => {
                        let header = 4 * (params.serial & 1) * HEADER_WORDS;
                        match cache.tuning.whole_list(list, sizes.layout, self.needs.budget) {
                            Some([across, down]) => compute.dispatch_workgroups(across, down, 1),
                            None => compute
                                .dispatch_workgroups_indirect(buffers.get(list), header.into()),
                        }
                    }
                    Scope::Threads(threads) => {
                        let groups = threads(sizes.layout).div_ceil(THREADS_PER_GROUP);
                        compute.dispatch_workgroups(groups, 1, 1);
                    }
                    Scope::Step => compute.dispatch_workgroups(groups, 1, 1),
                }
            }
        }
        Ok(())
    }
}
