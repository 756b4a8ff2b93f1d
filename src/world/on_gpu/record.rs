//! Records a GPU world's steps, into the game's encoder or into its own.

use super::{Batch, Edition, Gathered, OnGpu, PendingParting, PendingSnapshot, Queued};
use crate::cell::Turnover;
use crate::error::check_range;
use crate::gpu::{Outbound, Recorder, Room};
use crate::limits::MAX_TICKS_PER_STEP;
use crate::world::state::{Clock, State};
use crate::{Edit, Removal, Result};
use std::sync::Arc;

/// With this many packets unread, changes wait on the GPU, where they take no extra memory.
const PACKETS_IN_FLIGHT: usize = 8;
/// Cells times ticks: about 5 GB of memory traffic with every tile awake, well inside the two
/// seconds that Windows allows even on an integrated GPU.
const CELL_TICKS_PER_SUBMIT: u64 = 1 << 29;

/// What a batch holds beside the queued edits.
#[derive(Clone, Copy)]
struct Plan {
    end: u64,
    packet: bool,
    snapshot: bool,
    /// Whether it ends a step.
    last: bool,
    submitted_here: bool,
}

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
        let unread = self.batches.iter().filter(|batch| batch.packet.is_some()).count();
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
            last && state.question.as_ref().is_some_and(|one| one.tick < end && !one.is_idle());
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
        self.view.advance(self.engine.cell_buffers(), state.clock.tick, self.register.table.origin);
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
            Outbound::new(&mut self.staging, encoder),
            self.timer.as_mut(),
        )?;
        if state.listening && state.clock.tick < plan.end {
            recorder.listen(&state.stored_watched())?;
            self.unheard = true;
        }
        let mut reports = Vec::new();
        let mut report = |id, edit: &Edit, tick| {
            edit.reported.then(|| {
                reports.push(Removal::new(id, tick, &Turnover::new(0)));
                reports.len() - 1
            })
        };
        let (mut demand, register) = (self.demand, Arc::clone(&self.register));
        let mut partings = Vec::new();
        for Queued { id, edit, tick, edition: edition @ Edition(materials, rules), copies } in
            &edits
        {
            // A body that it counted on may have come from the schedule, in a step that was undone.
            if let Some(Err(cause)) = edit.body_edit().map(|edit| self.register.table.check(edit)) {
                state.refusal.get_or_insert((*id, start.tick, cause));
                continue;
            }
            recorder.use_rules(rules, start.serial)?;
            // The mirror has made every move, and this has made those that came before the edit.
            let grid = grid.moved_to(self.register.table.origin);
            let strokes = edit.strokes(materials, grid, grid.bounds(), seed, *tick);
            demand.0[1] = demand.0[1].saturating_add(strokes.len() as u32).min(1 << 30);
            recorder.edit(strokes, report(*id, edit, start.tick), start.serial)?;
            if edit.new_materials().is_some() {
                recorder.stir_all(start.serial)?;
            }
            if let Some(edit) = edit.body_edit() {
                let register = Arc::make_mut(&mut self.register);
                recorder.change_bodies(register, edit, start.tick, start.serial)?;
            }
            if let Some(change) = edit.window_move() {
                let (register, kept) = (Arc::make_mut(&mut self.register), state.journey.streamed);
                let left = recorder.move_window(register, change, kept, start.serial)?;
                partings.extend(left.map(|left| PendingParting::Left(left, materials.clone())));
                // One round for what falls, and one for what rises.
                state.clock.relabels = 2;
            }
            if let Some(physics) = copies.clone() {
                recorder.flush(start.serial)?;
                let copy = recorder.copy_state(start.serial, &self.register);
                let copy = PendingSnapshot::new(copy, state, edition.clone(), start.tick);
                partings.push(PendingParting::Copy(PendingSnapshot { physics, ..copy }.into()));
            }
        }
        recorder.use_rules(&state.bitmap.rules, start.serial)?;
        while state.clock.tick < plan.end {
            let Clock { tick, serial, .. } = state.clock;
            for (id, edit) in state.schedule.due(tick) {
                if let Err(cause) = edit.check_now(grid, &self.register.table) {
                    state.refusal.get_or_insert((id, tick, cause));
                    continue;
                }
                let strokes = edit.strokes(&materials, grid, grid.bounds(), seed, tick);
                recorder.edit(strokes, report(id, edit, tick), serial)?;
                if let Some(edit) = edit.body_edit() {
                    recorder.change_bodies(
                        Arc::make_mut(&mut self.register),
                        edit,
                        tick,
                        serial,
                    )?;
                }
                self.version += 1;
            }
            recorder.tick(state.advance())?;
        }
        let serial = state.clock.serial;
        recorder.flush(serial)?;
        if !Arc::ptr_eq(&register, &self.register) {
            self.expected.clone_from(&self.register.table);
        }
        let question = plan.last.then(|| state.take_question(plan.end)).flatten();
        let answer = question.map(|one| recorder.ask(&self.register, one, serial)).transpose()?;
        let heard = plan.last && std::mem::take(&mut self.unheard);
        let events = heard.then(|| recorder.gather_events(grid.origin())).transpose()?;
        let mut packet = None;
        if plan.packet {
            demand.0[2] = if self.watched.is_empty() { 0 } else { demand.0[2].max(4) };
            let gathered = Gathered { window: grid.bounds(), watched: self.watched.clone() };
            let pending =
                recorder.gather(serial, Room::for_demand(demand), &gathered.stored_watched())?;
            packet = Some((pending, gathered));
        }
        let snapshot = plan.snapshot.then(|| {
            state.snapshot_wanted = false;
            let copy = recorder.copy_state(serial, &self.register);
            PendingSnapshot::new(copy, state, Edition::of(&state.bitmap), plan.end)
        });
        let recorded = recorder.finish()?;
        state.stats.gpu_bytes = self.engine.bytes();
        state.stats.dispatches += recorded.dispatches;
        state.stats.readback_bytes += recorded.trip.fetched_bytes;
        let (Plan { end, submitted_here, .. }, version) = (plan, self.version);
        Ok(Batch {
            start,
            end,
            version,
            submitted_here,
            recorded,
            edits,
            reports,
            packet,
            partings,
            snapshot,
            fetches: false,
            events,
            answer,
            register,
            end_register: Arc::clone(&self.register),
            buffers,
        })
    }
}
