//! Records a GPU world's steps, into the game's encoder or into its own.

use super::step_recorder::StepRecorder;
use super::transfer::copy_world;
use super::wait::Fetch;
use super::{Arrival, Batch, MaterialVersion, OnGpu, Plan, Queued};
use crate::base::cell::Turnover;
use crate::base::error::check_range;
use crate::base::limits::MAX_TICKS_PER_STEP;
use crate::engine::gpu::packet::{Capacity, Packet};
use crate::engine::gpu::recorder::Recorder;
use crate::engine::gpu::submission::{Readback, SubmissionEncoder};
use crate::sim::bodies::gpu_atlas::BodyAtlas;
use crate::world::checksum;
use crate::world::mirror::Gathered;
use crate::world::readout::Readout;
use crate::world::state::{Clock, State};
use crate::world::window::StreamMessage;
use crate::{BlastEvent, CellPos, Edit, Removal, Result};
use std::ops::Range;
use std::sync::Arc;

/// With this many packets unread, changes wait on the GPU, where they take no extra memory.
const PACKETS_IN_FLIGHT: usize = 8;
/// The most cells times ticks in one submit: about 5 GB of memory traffic with every tile awake, well inside the
/// two seconds that Windows allows even on an integrated GPU.
const CELL_TICKS_PER_SUBMIT: u64 = 1 << 29;

impl OnGpu {
    pub fn step(
        &mut self,
        state: &mut State,
        encoder: Option<&mut wgpu::CommandEncoder>,
        ticks: u64,
    ) -> Result<()> {
        // A rejected step can be undone only until another is recorded after it.
        self.collect(state)?;
        let end = state.end_of_step(ticks)?;
        let recorded = self.ticks_to_record(state, end);
        check_range("the number of ticks in a step", recorded, 0..=MAX_TICKS_PER_STEP)?;
        match encoder {
            Some(encoder) => self.record(state, Some(encoder), end, true),
            None => self.submit(state, end),
        }
    }

    /// How many of the ticks before `end` may have to be recorded.
    fn ticks_to_record(&self, state: &State, end: u64) -> u64 {
        let first = if self.known_at_rest() { state.wakes_at(end) } else { state.clock.tick };
        end.saturating_sub(first)
    }

    /// Runs to `end` in submits short enough for any driver's watchdog.
    pub fn submit(&mut self, state: &mut State, end: u64) -> Result<()> {
        let grid = self.engine.sizes.grid;
        let most = (CELL_TICKS_PER_SUBMIT / (u64::from(grid.width()) * u64::from(grid.height())))
            .clamp(1, 128);
        loop {
            let stop = (end - self.ticks_to_record(state, end)).saturating_add(most).min(end);
            self.record(state, None, stop, stop == end)?;
            if stop == end {
                return Ok(());
            }
            self.absorb(state)?;
        }
    }

    /// Records the queued edits and the ticks before `end`, a packet, and a wanted snapshot if this is
    /// the `last` part of a step; and submits them unless the game has an `encoder` for them. Records
    /// nothing if none of that is needed.
    fn record(
        &mut self,
        state: &mut State,
        encoder: Option<&mut wgpu::CommandEncoder>,
        end: u64,
        last: bool,
    ) -> Result<()> {
        let unread = self.batches.iter().filter(|batch| batch.plan.packet).count();
        let plan = Plan {
            end,
            packet: unread < PACKETS_IN_FLIGHT,
            snapshot: last && state.snapshot_wanted,
            last,
            submitted_here: encoder.is_none(),
        };
        let nothing_runs = self.ticks_to_record(state, end) == 0 && self.queued.is_empty();
        self.fetch.take_if(|_| !nothing_runs);
        let asked =
            last && state.request.as_ref().is_some_and(|one| one.tick < end && !one.is_idle());
        let fetches = plan.snapshot || asked || (last && self.unheard);
        if nothing_runs && !fetches && (self.is_current(state) || !plan.packet) {
            state.clock.tick = end;
            self.catch_up(state);
            return Ok(());
        }
        let (guard, mut own) = (Arc::clone(&self.engine.guard), None);
        let encoder = encoder.unwrap_or_else(|| own.insert(guard.encoder()));
        let batch = guard
            .check_alive()
            .and_then(|()| guard.catching(|| self.record_batch(state, encoder, plan)))
            .map_err(|error| self.fail(error))?;
        self.batches.push_back(batch);
        // A buffer that has grown is empty until its step runs, so other threads learn of it last.
        let submitted = own.map_or(Ok(()), |encoder| guard.submit(encoder));
        self.view.advance(self.engine.cell_buffers(), state.clock.tick, self.atlas.table.origin);
        submitted.map_err(|error| self.fail(error))
    }

    fn record_batch(
        &mut self,
        state: &mut State,
        encoder: &mut wgpu::CommandEncoder,
        plan: Plan,
    ) -> Result<Batch> {
        let (start, edits) = (state.clock, std::mem::take(&mut self.queued));
        if self.known_at_rest() {
            state.sleep_until(plan.end);
        }
        let (materials, grid, seed) =
            (state.bitmap.materials().clone(), state.bitmap.grid(), state.bitmap.seed());
        let buffers = self.engine.checkpoint();
        let mut recorder = Recorder::new(
            &mut self.engine,
            state.needs,
            SubmissionEncoder::new(&mut self.staging, encoder),
            self.timer.as_mut(),
        )?;
        if state.listening && state.clock.tick < plan.end {
            recorder.listen(&state.stored(&state.watched))?;
            self.unheard = true;
        }
        let (mut recorder, mut reports) = (StepRecorder::new(recorder), Vec::new());
        let mut report = |id, edit: &Edit, tick| {
            edit.reported.then(|| {
                reports.push(Removal::new(id, tick, &Turnover::new(0)));
                reports.len() - 1
            })
        };
        let (mut demand, atlas) = (self.demand, Arc::clone(&self.atlas));
        let (mut readouts, mut blasts) = (Vec::<Arrival>::new(), Vec::new());
        for Queued {
            id,
            edit,
            tick,
            edition: edition @ MaterialVersion(materials, rules),
            readout,
        } in &edits
        {
            // A body that it counted on may have come from the schedule, in a step that was undone.
            if let Some(Err(cause)) = edit.body_edit().map(|edit| self.atlas.table.check(edit)) {
                state.refusal.get_or_insert((*id, start.tick, cause));
                continue;
            }
            recorder.use_rules(rules, start.serial)?;
            // The mirror has made every move, and this has made those that came before the edit.
            let grid = grid.moved_to(self.atlas.table.origin);
            let strokes = edit.strokes(materials, grid, grid.bounds(), seed, *tick);
            demand.0[1] = demand.0[1].saturating_add(strokes.len() as u32).min(1 << 30);
            recorder.edit(strokes, report(*id, edit, start.tick), start.serial)?;
            if edit.new_materials().is_some() {
                recorder.after_strokes(start.serial)?.stir_all(start.serial)?;
            }
            if let Some(change) = edit.body_edit() {
                let atlas = Arc::make_mut(&mut self.atlas);
                recorder.after_strokes(start.serial)?.change_bodies(
                    atlas,
                    (change, edit.temperature_steps()),
                    start.tick,
                    start.serial,
                )?;
            }
            if let Some(change) = edit.window_move() {
                let (atlas, kept) = (
                    Arc::make_mut(&mut self.atlas),
                    state.stream.streamed.then(|| materials.clone()),
                );
                let recorder = recorder.after_strokes(start.serial)?;
                if let Some(left) = recorder.move_window(atlas, change, kept, start.serial)? {
                    readouts.push(Box::new(|submission, _, state| {
                        left(submission)
                            .map(|left| state.stream.messages.push_back(StreamMessage::Left(left)))
                    }));
                }
                // One round for what falls, and one for what rises.
                state.clock.relabels = 2;
            }
            blasts.extend(edit.blast_event(start.tick));
            if let Some(readout) = readout.clone() {
                let recorder = recorder.after_strokes(start.serial)?;
                recorder.flush()?;
                readouts.push(read_out(recorder, &self.atlas, state, readout, start, edition)?);
            }
        }
        recorder.use_rules(&state.bitmap.storage.rules, start.serial)?;
        while state.clock.tick < plan.end {
            let Clock { tick, serial, .. } = state.clock;
            for (id, edit) in state.schedule.due(tick) {
                if let Err(cause) = edit.check_now(grid, &self.atlas.table) {
                    state.refusal.get_or_insert((id, tick, cause));
                    continue;
                }
                let strokes = edit.strokes(&materials, grid, grid.bounds(), seed, tick);
                recorder.edit(strokes, report(id, edit, tick), serial)?;
                if let Some(change) = edit.body_edit() {
                    recorder.after_strokes(serial)?.change_bodies(
                        Arc::make_mut(&mut self.atlas),
                        (change, edit.temperature_steps()),
                        tick,
                        serial,
                    )?;
                }
                blasts.extend(edit.blast_event(tick));
                self.version += 1;
            }
            recorder.tick(state.advance())?;
        }
        let serial = state.clock.serial;
        let mut recorder = recorder.flushed(serial)?;
        if !Arc::ptr_eq(&atlas, &self.atlas) {
            self.expected.clone_from(&self.atlas.table);
        }
        let request = plan.last.then(|| state.take_request(plan.end)).flatten();
        let mut readbacks =
            vec![blasts_of(&mut recorder, blasts, start.tick..plan.end, grid.origin())];
        if plan.last && state.needs.flight && !state.characters.probes.is_empty() {
            let areas = state.characters.probes.clone();
            let currents = recorder.probe(&state.stored(&areas), serial)?;
            readbacks.push(Box::new(|submission, _, state| {
                state.characters.currents = areas.into_iter().zip(currents(submission)?).collect();
                Ok(())
            }));
        }
        if let Some(request) = &request {
            let answer = recorder.ask(&self.atlas, request, serial, plan.end)?;
            readbacks.push(Box::new(|submission, _, state| {
                answer(submission).map(|one| state.answers.push_back(one))
            }));
        }
        if plan.last && std::mem::take(&mut self.unheard) {
            let events = recorder.gather_events(grid.origin(), plan.end)?;
            readbacks.push(Box::new(|submission, _, state| {
                events(submission).map(|all| state.add_events(all))
            }));
        }
        if plan.packet {
            demand.0[2] = if self.watched.is_empty() { 0 } else { demand.0[2].max(4) };
            let gathered = Gathered { window: grid.bounds(), watched: self.watched.clone() };
            let (range, format) = recorder.gather(
                serial,
                Capacity::for_demand(demand),
                &gathered.stored_watched(),
            )?;
            let (atlas, moment) = (Arc::clone(&self.atlas), [self.version, plan.end]);
            readbacks.push(Box::new(move |submission, gpu, state| {
                submission.read(&range, |words| {
                    gpu.take_packet(state, &Packet { words, format }, &gathered, atlas, moment)
                })
            }));
        }
        // Copies come after the packet, since they take their chunks' flags from the mirror.
        readbacks.append(&mut readouts);
        if plan.snapshot {
            state.snapshot_wanted = false;
            let (now, fetching) =
                ((MaterialVersion::of(&state.bitmap), state.physics.copy()), self.fetching);
            let copy = copy_world(&mut recorder, &self.atlas, state, state.clock, now);
            readbacks.push(Box::new(move |submission, gpu, state| {
                let snapshot = copy(submission, &state.bitmap)?;
                if !fetching {
                    state.snapshot = Some(snapshot);
                } else if matches!(gpu.fetch, Some(Fetch::Asked(stamp)) if stamp == submission.stamp) {
                    gpu.fetch = Some(Fetch::Arrived(snapshot.bitmap.into()));
                }
                Ok(())
            }));
        }
        let mut recorded = recorder.finish()?;
        readbacks.push(reports_of(reports, std::mem::take(&mut recorded.removed)));
        state.stats.gpu_bytes = self.engine.bytes();
        state.stats.dispatches += recorded.dispatches;
        state.stats.readback_bytes += recorded.submission.fetched_bytes;
        Ok(Batch { start, recorded, edits, readbacks, plan, request, atlas, buffers })
    }
}

/// After a flush: records a readout of the world as it is before `clock`'s tick.
fn read_out(
    recorder: &mut Recorder,
    atlas: &BodyAtlas,
    state: &State,
    readout: Readout,
    clock: Clock,
    materials: &MaterialVersion,
) -> Result<Arrival> {
    Ok(match readout {
        Readout::Checksum => {
            let sum = checksum::record(recorder, atlas.table.clone(), clock.tick, clock.serial)?;
            Box::new(|submission, _, state| sum(submission).map(|sum| state.checksums.push(sum)))
        }
        Readout::Copy(physics, deliver) => {
            let copy = copy_world(recorder, atlas, state, clock, (materials.clone(), physics));
            Box::new(move |submission, _, state| {
                copy(submission, &state.bitmap).map(|copy| deliver(state, copy))
            })
        }
    })
}

/// After a flush: tells of the blasts among a batch's `edits`, and of the explosions in its `ticks`.
fn blasts_of(
    recorder: &mut Recorder,
    edits: Vec<BlastEvent>,
    ticks: Range<u64>,
    origin: CellPos,
) -> Arrival {
    let explosions = (recorder.needs.explosions && !ticks.is_empty())
        .then(|| recorder.take_explosions(ticks.end, origin));
    Box::new(|submission, _, state| {
        let explosions = explosions.map_or(Ok(Vec::new()), |read| read(submission))?;
        state.blasts.add(edits.into_iter().chain(explosions));
        Ok(())
    })
}

/// Fills in the amounts of `reports` from `counters`, which refer to them by index, once the batch has run.
fn reports_of(
    mut reports: Vec<Removal>,
    counters: Vec<Readback<Vec<(usize, Turnover)>>>,
) -> Arrival {
    Box::new(move |submission, _, state| {
        for read in counters {
            for (number, more) in read(submission)? {
                let report = &mut reports[number];
                report.absorb(Removal::new(report.edit, report.tick, &more));
            }
        }
        reports.into_iter().for_each(|report| state.reports.add(report));
        Ok(())
    })
}
