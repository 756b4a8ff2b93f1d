//! Follows a GPU world's batches: takes in those that ran, and undoes those that never will.

use super::{Batch, Edition, Fetch, OnGpu, PendingParting, PendingSnapshot, Seen, expect};
use crate::bitmap::bodies::Question;
use crate::gpu::{Progress, Room, Trip};
use crate::world::state::State;
use crate::world::window::Parting;
use crate::{Bitmap, Error, Removal, Result, Snapshot};
use std::sync::Arc;

impl Batch {
    fn progress(&self) -> Result<Progress> {
        self.recorded.trip.progress()
    }
}

impl PendingSnapshot {
    fn read(self, trip: &Trip, mirror: &Bitmap) -> Result<Snapshot> {
        let Self { copy, edits, edition: Edition(materials, rules), tick, next_edit, physics } =
            self;
        let mut bitmap = copy.read(trip, mirror)?;
        (bitmap.tick, bitmap.materials, bitmap.rules) = (tick, materials, rules);
        Ok(physics.add_to(Snapshot { edits, next_edit, ..bitmap.into() }))
    }
}

impl OnGpu {
    pub fn collect(&mut self, state: &mut State) -> Result<()> {
        // Before the poll too, so that it answers the callbacks that a panic had lost.
        self.absorb(state)?;
        if !self.batches.is_empty() {
            self.engine.guard.poll(false).map_err(|error| self.fail(error))?;
            self.absorb(state)?;
        }
        Ok(())
    }

    /// Acts on what is already known, without polling the device.
    pub fn absorb(&mut self, state: &mut State) -> Result<()> {
        self.failure.clone().map_or(Ok(()), Err)?;
        self.try_absorb(state).map_err(|error| self.fail(error))
    }

    fn try_absorb(&mut self, state: &mut State) -> Result<()> {
        self.engine.guard.check()?;
        let done = |batch: &mut Batch| batch.progress() == Ok(Progress::Done);
        while let Some(batch) = self.batches.pop_front_if(done) {
            self.take_in(state, batch)?;
        }
        if let Some(first) = self.first_to_undo()? {
            self.engine.guard.check_alive()?;
            self.undo(state, first);
        }
        let oldest = self.batches.front().map_or(state.clock.tick, |batch| batch.start.tick);
        state.schedule.forget(oldest);
        self.catch_up(state);
        Ok(())
    }

    /// The first batch that will never run, once it is known that none after it will either.
    fn first_to_undo(&self) -> Result<Option<usize>> {
        use Progress::{Done, Dropped, Pending, Rejected};
        let (mut first, mut unsure) = (None, false);
        for (index, batch) in self.batches.iter().enumerate() {
            match (first, batch.progress()?) {
                (None, Pending | Done) => {}
                // Ours alone, so it would be rejected again each time that it was recorded.
                (_, Rejected) if batch.submitted_here => return Err(Error::SubmitRejected),
                (None, how) => first = Some((index, how)),
                (Some(_), Dropped | Rejected) => {}
                (Some((_, Dropped)), Pending | Done) => return Err(Error::StepsOutOfOrder),
                (Some(_), Done) => return Err(Error::SubmitRejected),
                // It may have been in the same submit, and not have heard yet.
                (Some(_), Pending) => unsure = true,
            }
        }
        Ok(first.filter(|_| !unsure).map(|(index, _)| index))
    }

    fn undo(&mut self, state: &mut State, first: usize) {
        state.clock = self.batches[first].start;
        state.schedule.rewind();
        state.snapshot_wanted |= self.batches.range(first..).any(|batch| batch.snapshot.is_some());
        for asked in self.batches.range_mut(first..).filter_map(|batch| batch.answer.take()) {
            state.ask(Question { tick: state.clock.tick, ..asked.question });
        }
        self.register = Arc::clone(&self.batches[first].register);
        self.engine.undo(self.batches[first].buffers.clone());
        self.queued.splice(..0, self.batches.drain(first..).flat_map(|batch| batch.edits));
        self.expected = self.register.table.clone();
        state.recording.iter_mut().for_each(|recording| recording.undo_to(state.clock.tick));
        for queued in &mut self.queued {
            // Its fill must be drawn as a replay will draw it.
            queued.tick = state.clock.tick;
            expect(&mut self.expected, &queued.edit, state.clock.tick, self.engine.sizes.layout);
        }
        self.unheard = state.listening;
        self.version += 1;
    }

    fn take_in(&mut self, state: &mut State, batch: Batch) -> Result<()> {
        let Batch { end, version, recorded, mut reports, packet, snapshot, answer, events, .. } =
            batch;
        let trip = &recorded.trip;
        if recorded.ran_after()? != std::mem::replace(&mut self.last_stamp, trip.stamp) {
            return Err(Error::StepsOutOfOrder);
        }
        for removed in &recorded.removed {
            removed.read(trip, |number, more| {
                let report = &mut reports[number];
                report.absorb(Removal::new(report.edit, report.tick, &more));
            })?;
        }
        reports.into_iter().for_each(|report| state.reports.add(report));
        if let Some((packet, gathered)) = packet {
            if !Arc::ptr_eq(&self.mirrored, &batch.end_register) {
                self.mirrored = batch.end_register;
                state.bitmap.bodies = self.mirrored.for_mirror();
            }
            packet.read(trip, |packet| {
                let newer = self.batches.iter().flat_map(|batch| &batch.edits).chain(&self.queued);
                let newer = newer.map(|queued| (&queued.edit, queued.tick));
                self.mirror.absorb(&mut state.bitmap, &packet, &gathered, newer);
                state.bitmap.tick = state.bitmap.tick.max(end);
                self.demand = Room(
                    [0, 1, 2].map(|part| packet.demand().0[part].max(self.demand.0[part] / 2)),
                );
                let (awake, complete) = (packet.any_awake(), packet.is_complete());
                self.seen = Seen { version, tick: end, awake, complete };
            })?;
        }
        if let Some(events) = events {
            state.add_events(events.read(trip, end)?);
        }
        if let Some(answer) = answer {
            state.answers.push_back(answer.read(trip, end)?);
        }
        for parting in batch.partings {
            state.journey.partings.push_back(match parting {
                PendingParting::Left(left, materials) => Parting::Left(left.read(trip, materials)?),
                PendingParting::Copy(copy) => Parting::Copy(copy.read(trip, &state.bitmap)?.into()),
            });
        }
        if let Some(copy) = snapshot {
            let snapshot = copy.read(trip, &state.bitmap)?;
            if !batch.fetches {
                state.snapshot = Some(snapshot);
            } else if matches!(self.fetch, Some(Fetch::Asked(stamp)) if stamp == trip.stamp) {
                self.fetch = Some(Fetch::Arrived(snapshot.bitmap.into()));
            }
        }
        self.engine.guard.catching(|| {
            recorded.trip.recycle(&mut self.staging);
            Ok(())
        })
    }
}
