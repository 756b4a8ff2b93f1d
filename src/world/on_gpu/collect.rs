//! Follows a GPU world's batches: takes in those that ran, and undoes those that never will.

use super::{Batch, OnGpu, Seen, expect};
use crate::engine::gpu::packet::{Capacity, Packet};
use crate::engine::gpu::submission::Progress;
use crate::sim::bodies::gpu_atlas::BodyAtlas;
use crate::sim::bodies::notice::BodyRequest;
use crate::world::mirror::Gathered;
use crate::world::state::State;
use crate::{Error, Result};
use std::sync::Arc;

impl Batch {
    fn progress(&self) -> Result<Progress> {
        self.recorded.submission.progress()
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
                (_, Rejected) if batch.plan.submitted_here => return Err(Error::SubmitRejected),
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
        state.snapshot_wanted |= self.batches.range(first..).any(|batch| batch.plan.snapshot);
        for asked in self.batches.range_mut(first..).filter_map(|batch| batch.request.take()) {
            state.ask(BodyRequest { tick: state.clock.tick, ..asked });
        }
        self.atlas = Arc::clone(&self.batches[first].atlas);
        self.engine.undo(self.batches[first].buffers.clone());
        self.queued.splice(..0, self.batches.drain(first..).flat_map(|batch| batch.edits));
        self.expected = self.atlas.table.clone();
        state.recording.iter_mut().for_each(|recording| recording.undo_to(state.clock.tick));
        for queued in &mut self.queued {
            // Its fill must be drawn as a replay will draw it.
            queued.tick = state.clock.tick;
            expect(&mut self.expected, &queued.edit, state.clock.tick, self.engine.sizes.layout);
        }
        self.unheard = state.listening;
        self.version += 1;
    }

    /// Brings the mirror up to a packet, from a batch that ended at the tick `end` with these bodies.
    pub(super) fn take_packet(
        &mut self,
        state: &mut State,
        packet: &Packet,
        gathered: &Gathered,
        atlas: Arc<BodyAtlas>,
        [version, end]: [u64; 2],
    ) {
        if !Arc::ptr_eq(&self.mirrored, &atlas) {
            state.bitmap.bodies = atlas.for_mirror();
            self.mirrored = atlas;
        }
        let newer = self.batches.iter().flat_map(|batch| &batch.edits).chain(&self.queued);
        let newer = newer.map(|queued| (&queued.edit, queued.tick));
        self.mirror.absorb(&mut state.bitmap, packet, gathered, newer);
        state.bitmap.storage.tick = state.bitmap.tick().max(end);
        self.demand =
            Capacity([0, 1, 2].map(|part| packet.demand().0[part].max(self.demand.0[part] / 2)));
        let (awake, complete) = (packet.any_awake(), packet.is_complete());
        self.seen = Seen { version, tick: end, awake, complete };
    }

    fn take_in(&mut self, state: &mut State, batch: Batch) -> Result<()> {
        let Batch { recorded, readbacks, .. } = batch;
        let submission = &recorded.submission;
        if recorded.ran_after()? != std::mem::replace(&mut self.last_stamp, submission.stamp) {
            return Err(Error::StepsOutOfOrder);
        }
        readbacks.into_iter().try_for_each(|arrive| arrive(submission, self, state))?;
        self.engine.guard.catching(|| {
            recorded.submission.recycle(&mut self.staging);
            Ok(())
        })
    }
}
