//! Drives a world on the GPU: records steps, follows them, and takes in their results.

use super::mirror::Mirror;
use super::state::{Clock, State};
use super::{EditId, Removal};
use crate::cell::Tally;
use crate::gpu::{
    GpuEngine, PendingCopy, PendingPacket, Progress, Recorder, Removed, Room, Signal, Timer,
    catching,
};
use crate::layout::TILE;
use crate::{Edit, Error, Rect, Result, ScheduledEdit, Snapshot};
use std::collections::{HashMap, VecDeque};
use std::time::{Duration, Instant};

/// With this many packets unread, changes wait on the GPU, where they take no extra memory.
const PACKETS_IN_FLIGHT: usize = 8;
/// Cells times ticks: about 5 GB of memory traffic with every tile awake, well inside the two
/// seconds that Windows allows even on an integrated GPU.
const CELL_TICKS_PER_SUBMIT: u64 = 1 << 29;
/// How long a wait allows another thread's poll to finish running our callbacks.
const GRACE: Duration = Duration::from_secs(2);

/// An edit given to `World::edit`, with the tick at which it was given, which draws its fill.
struct Queued {
    id: EditId,
    edit: Edit,
    tick: u64,
}

/// One call's worth of recorded work.
struct Step {
    start: Clock,
    end: u64,
    version: u64,
    edits: Vec<Queued>,
    done: Signal,
    submitted_here: bool,
    removed: Vec<Removed>,
    /// With the regions that it was gathered for.
    packet: Option<(PendingPacket, Vec<Rect>)>,
    snapshot: Option<(PendingCopy, Vec<ScheduledEdit>)>,
}

impl Step {
    fn progress(&self) -> Progress {
        let signals = self.removed.iter().map(Removed::signal).chain([&self.done]);
        let signals = signals.chain(self.packet.iter().map(|(packet, _)| packet.signal()));
        let signals = signals.chain(self.snapshot.iter().flat_map(|(copy, _)| copy.signals()));
        signals
            .map(Signal::progress)
            .find(|&progress| progress != Progress::Done)
            .unwrap_or(Progress::Done)
    }
}

/// What the last packet said.
#[derive(Clone, Copy)]
struct Seen {
    version: u64,
    tick: u64,
    awake: bool,
    complete: bool,
}

pub struct OnGpu {
    pub engine: GpuEngine,
    pub timer: Option<Timer>,
    mirror: Mirror,
    /// In tiles.
    watched: Vec<Rect>,
    queued: Vec<Queued>,
    steps: VecDeque<Step>,
    /// Counts the edits, which are all that can end a rest.
    version: u64,
    seen: Seen,
    demand: Room,
    failure: Option<Error>,
}

impl OnGpu {
    pub fn new(engine: GpuEngine, state: &mut State) -> Result<Self> {
        engine.upload(&state.bitmap)?;
        let (watched, queued, steps, demand) = Default::default();
        let (mirror, seen) = Self::first_sight(state, 0);
        Ok(Self {
            engine,
            timer: None,
            mirror,
            watched,
            queued,
            steps,
            version: 0,
            seen,
            demand,
            failure: None,
        })
    }

    /// Starts again from a new `state`, with the same regions watched.
    pub fn restore(&mut self, state: &mut State) -> Result<()> {
        self.engine.upload(&state.bitmap)?;
        (self.queued, self.steps, self.failure) = Default::default();
        (self.mirror, self.seen) = Self::first_sight(state, self.version);
        let watched = std::mem::take(&mut self.watched);
        self.watch_tiles(watched);
        Ok(())
    }

    fn first_sight(state: &mut State, version: u64) -> (Mirror, Seen) {
        let seen = Seen {
            version,
            tick: state.clock.tick,
            awake: !state.bitmap.is_at_rest(),
            complete: true,
        };
        (Mirror::new(&mut state.bitmap), seen)
    }

    pub fn pending_edits(&self) -> usize {
        self.queued.len() + self.steps.iter().map(|step| step.edits.len()).sum::<usize>()
    }

    fn known_at_rest(&self) -> bool {
        self.seen.version == self.version && !self.seen.awake
    }

    /// Whether the mirror shows the world as it is after every step so far.
    pub fn is_current(&self, state: &State) -> bool {
        let Seen { version, tick, awake, complete } = self.seen;
        version == self.version
            && complete
            && self.mirror.watched == self.watched
            && (tick == state.clock.tick || !awake)
    }

    pub fn edit(&mut self, state: &mut State, id: EditId, edit: Edit) {
        let (tick, bounds) = (state.clock.tick, state.bitmap.grid().bounds());
        self.mirror.predict(&mut state.bitmap, &edit, tick, bounds, |_| true);
        self.queued.push(Queued { id, edit, tick });
        self.version += 1;
    }

    pub fn watch(&mut self, regions: &[Rect]) {
        let bounds = self.engine.map.grid.bounds();
        let tiles = regions.iter().map(|region| region.intersection(bounds).in_units_of(TILE));
        self.watch_tiles(tiles.filter(|tiles| !tiles.is_empty()).collect());
    }

    fn watch_tiles(&mut self, tiles: Vec<Rect>) {
        if tiles != self.watched {
            let area = |rect: Rect| rect.width * rect.height;
            let known = |new: Rect| {
                self.watched.iter().map(|old| area(old.intersection(new))).max().unwrap_or(0)
            };
            let fresh: u32 = tiles.iter().map(|&new| area(new) - known(new)).sum();
            self.demand.0[2] = self.demand.0[2].max(fresh);
            self.watched = tiles;
        }
    }

    /// How many of the ticks before `end` may have to be recorded.
    pub fn ticks_to_record(&self, state: &State, end: u64) -> u64 {
        let first = if self.known_at_rest() { state.wakes_at(end) } else { state.clock.tick };
        end.saturating_sub(first)
    }

    /// Runs to `end` in submits short enough for any driver's watchdog.
    pub fn submit(&mut self, state: &mut State, end: u64) -> Result<()> {
        let grid = self.engine.map.grid;
        let batch = (CELL_TICKS_PER_SUBMIT / (u64::from(grid.width()) * u64::from(grid.height())))
            .clamp(1, 128);
        loop {
            let stop = (end - self.ticks_to_record(state, end)).saturating_add(batch).min(end);
            let mut encoder = None;
            self.record(state, Target::Own(&mut encoder), stop, stop == end)?;
            if let Some(encoder) = encoder {
                let submit = || Ok(self.engine.queue.submit([encoder.finish()]));
                catching(&self.engine.device, submit).map_err(|error| self.fail(error))?;
            }
            if stop == end {
                return Ok(());
            }
            self.absorb(state)?;
        }
    }

    /// Records the queued edits and the ticks before `end`, a packet, and a wanted snapshot if this is
    /// the `last` part of a step. Records nothing if none of that is needed.
    pub fn record(
        &mut self,
        state: &mut State,
        target: Target,
        end: u64,
        last: bool,
    ) -> Result<()> {
        let snapshot = last && state.snapshot_wanted;
        let may_gather =
            self.steps.iter().filter(|step| step.packet.is_some()).count() < PACKETS_IN_FLIGHT;
        let nothing_runs = self.ticks_to_record(state, end) == 0 && self.queued.is_empty();
        if nothing_runs && !snapshot && (self.is_current(state) || !may_gather) {
            state.clock.tick = end;
            self.catch_up(state);
            return Ok(());
        }
        let device = self.engine.device.clone();
        let (encoder, submitted_here) = match target {
            Target::Callers(encoder) => (encoder, false),
            Target::Own(slot) => (slot.insert(self.engine.encoder()), true),
        };
        let (start, done) = (state.clock, Signal::after(encoder));
        let (edits, removed) = (std::mem::take(&mut self.queued), Vec::new());
        let mut step = Step {
            start,
            end,
            version: 0,
            edits,
            done,
            submitted_here,
            removed,
            packet: None,
            snapshot: None,
        };
        let work = || self.record_passes(state, encoder, &mut step, may_gather, snapshot);
        catching(&device, work).map_err(|error| self.fail(error))?;
        self.steps.push_back(step);
        Ok(())
    }

    fn record_passes(
        &mut self,
        state: &mut State,
        encoder: &mut wgpu::CommandEncoder,
        step: &mut Step,
        gather: bool,
        snapshot: bool,
    ) -> Result<()> {
        if self.known_at_rest() {
            state.sleep_until(step.end);
        }
        let (materials, bounds, seed) =
            (state.bitmap.materials().clone(), state.bitmap.grid().bounds(), state.bitmap.seed());
        let mut recorder =
            Recorder::new(&self.engine, encoder, self.timer.as_mut(), materials.count());
        let mut demand = self.demand;
        for Queued { id, edit, tick } in &step.edits {
            let strokes = edit.strokes(&materials, bounds, seed, *tick);
            demand.0[1] = demand.0[1].saturating_add(strokes.len() as u32).min(1 << 30);
            recorder.edit(strokes, edit.reported.then_some(*id), state.clock.round)?;
        }
        while state.clock.tick < step.end {
            let Clock { tick, round } = state.clock;
            for edit in state.schedule.due(tick) {
                recorder.edit(edit.strokes(&materials, bounds, seed, tick), None, round)?;
                self.version += 1;
            }
            recorder.tick(state.stages, tick, state.advance())?;
        }
        let round = state.clock.round;
        recorder.flush(round)?;
        if gather {
            demand.0[2] = if self.watched.is_empty() { 0 } else { demand.0[2].max(4) };
            let packet = recorder.gather(
                round,
                Room::for_demand(demand),
                &self.watched,
                state.stats.dispatches,
            )?;
            step.packet = Some((packet, self.watched.clone()));
        }
        if snapshot {
            let copy = recorder.copy_state(round, state.stages.uses_sidecars(&state.bitmap.rules));
            step.snapshot = Some((copy, state.schedule.remaining(step.end)));
            state.snapshot_wanted = false;
        }
        state.stats.dispatches += recorder.dispatches;
        state.stats.readback_bytes += recorder.readback_bytes;
        (step.removed, step.version) = (recorder.removed, self.version);
        Ok(())
    }

    /// Takes in the steps that have finished, and undoes those that were dropped.
    pub fn absorb(&mut self, state: &mut State) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        self.try_absorb(state).map_err(|error| self.fail(error))
    }

    fn try_absorb(&mut self, state: &mut State) -> Result<()> {
        while let Some(step) = self.steps.pop_front_if(|step| step.progress() == Progress::Done) {
            self.finish(state, step)?;
        }
        if let Some(first) = self.steps.iter().position(|step| step.progress() == Progress::Dropped)
        {
            self.engine.check_alive()?;
            if self.steps.range(first..).any(|step| step.progress() != Progress::Dropped) {
                return Err(Error::StepsOutOfOrder);
            }
            self.undo(state, first);
        }
        state.schedule.forget(self.steps.front().map_or(state.clock.tick, |step| step.start.tick));
        self.catch_up(state);
        Ok(())
    }

    /// A world at rest looks the same at every tick.
    fn catch_up(&self, state: &mut State) {
        if self.is_current(state) {
            state.bitmap.tick = state.clock.tick;
        }
    }

    fn undo(&mut self, state: &mut State, first: usize) {
        state.clock = self.steps[first].start;
        state.schedule.rewind();
        state.snapshot_wanted |= self.steps.range(first..).any(|step| step.snapshot.is_some());
        self.queued.splice(..0, self.steps.drain(first..).flat_map(|step| step.edits));
        self.version += 1;
    }

    fn finish(&mut self, state: &mut State, step: Step) -> Result<()> {
        let mut tallies = HashMap::new();
        for removed in &step.removed {
            removed.add_to(&mut tallies, state.bitmap.materials().count())?;
        }
        state.removals.extend(step.edits.iter().filter(|queued| queued.edit.reported).map(
            |queued| {
                let amounts = tallies.get(&queued.id).map(Tally::amounts).unwrap_or_default();
                Removal { edit: queued.id, tick: step.start.tick, amounts }
            },
        ));
        if let Some((packet, watched)) = &step.packet {
            if packet.read(|packet| packet.out_of_order())? {
                return Err(Error::StepsOutOfOrder);
            }
            packet.read(|packet| {
                let newer = self.steps.iter().flat_map(|step| &step.edits).chain(&self.queued);
                self.mirror.absorb(
                    &mut state.bitmap,
                    &packet,
                    watched,
                    newer.map(|queued| (&queued.edit, queued.tick)),
                );
                state.bitmap.tick = state.bitmap.tick.max(step.end);
                self.demand = Room(
                    [0, 1, 2].map(|part| packet.demand().0[part].max(self.demand.0[part] / 2)),
                );
                self.seen = Seen {
                    version: step.version,
                    tick: step.end,
                    awake: packet.any_awake(),
                    complete: packet.is_complete(),
                };
            })?;
        }
        if let Some((copy, edits)) = step.snapshot {
            let mut bitmap = copy.read(&state.bitmap)?;
            bitmap.tick = step.end;
            state.snapshot = Some(Snapshot { bitmap, edits });
        }
        Ok(())
    }

    pub fn collect(&mut self, state: &mut State) -> Result<()> {
        if !self.steps.is_empty() {
            self.engine.poll(false).map_err(|error| self.fail(error))?;
        }
        self.absorb(state)
    }

    pub fn wait(&mut self, state: &mut State) -> Result<()> {
        // An upload is not a step, and may be under way too.
        let waited = self.engine.check_alive().and_then(|()| self.engine.poll(true));
        waited.map_err(|error| self.fail(error))?;
        loop {
            self.wait_for_steps(state)?;
            if self.is_current(state) && !state.snapshot_wanted {
                return Ok(());
            }
            self.submit(state, state.clock.tick)?;
        }
    }

    fn wait_for_steps(&mut self, state: &mut State) -> Result<()> {
        let mut deadline = None;
        self.absorb(state)?;
        while !self.steps.is_empty() {
            self.engine.poll(true).map_err(|error| self.fail(error))?;
            self.absorb(state)?;
            let Some(step) = self.steps.front() else { break };
            self.engine.check_alive()?;
            if !step.submitted_here
                && Instant::now() > *deadline.get_or_insert(Instant::now() + GRACE)
            {
                return Err(Error::StepNotSubmitted);
            }
            std::thread::sleep(Duration::from_micros(200));
        }
        Ok(())
    }

    /// Keeps the first error that leaves the buffers in doubt, for every later call to return.
    fn fail(&mut self, error: Error) -> Error {
        // A lost device shows first as invalid buffers and encoders.
        let error = self.engine.check_alive().err().unwrap_or(error);
        self.failure.get_or_insert(error).clone()
    }
}

/// Where a step is recorded.
pub enum Target<'a> {
    Callers(&'a mut wgpu::CommandEncoder),
    /// Filled with a new encoder if there is anything to record.
    Own(&'a mut Option<wgpu::CommandEncoder>),
}
