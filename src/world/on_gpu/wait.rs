//! Waits for a GPU world, and where nothing may block, fetches the cells that a rebuild needs.

use super::OnGpu;
use crate::engine::gpu::browser::IN_BROWSER;
use crate::world::state::State;
use crate::{Bitmap, Error, Result};
use std::time::Duration;
use web_time::Instant;

/// How long a wait allows another thread's poll to finish running our callbacks.
const GRACE: Duration = Duration::from_secs(2);

/// A copy of the cells for a rebuild. Whatever changes them drops it.
pub enum Fetch {
    /// The copy is on its way, in the batch with this stamp.
    Asked(u64),
    Arrived(Box<Bitmap>),
}

impl OnGpu {
    pub async fn wait(&mut self, state: &mut State) -> Result<()> {
        // An upload is not a batch, and may be under way too.
        self.wait_for_device(state).await?;
        loop {
            self.wait_for_batches(state).await?;
            if self.is_current(state) && !state.snapshot_wanted {
                return Ok(());
            }
            self.submit(state, state.clock.tick)?;
        }
    }

    async fn wait_for_device(&mut self, state: &mut State) -> Result<()> {
        let guard = &self.engine.guard;
        let drained = async { guard.check_alive().map(|()| guard.drain())?.await };
        drained.await.map_err(|error| self.fail(error))?;
        self.absorb(state)
    }

    pub async fn wait_for_batches(&mut self, state: &mut State) -> Result<()> {
        let mut deadline = None;
        while !self.batches.is_empty() {
            self.wait_for_device(state).await?;
            let Some(batch) = self.batches.front() else { break };
            if !batch.plan.submitted_here
                && Instant::now() > *deadline.get_or_insert(Instant::now() + GRACE)
            {
                return Err(Error::StepNotSubmitted);
            }
            if !IN_BROWSER {
                std::thread::sleep(Duration::from_micros(200));
            }
        }
        Ok(())
    }

    /// Says whether a submit of our own is sure to come after every step so far.
    pub fn check_in_order(&mut self, state: &mut State) -> Result<()> {
        self.collect(state)?;
        let in_order = self.batches.iter().all(|batch| batch.plan.submitted_here);
        if in_order { Ok(()) } else { Err(Error::Behind) }
    }

    /// The world as it is now, with nothing else still on its way. Until that has come back, it
    /// asks for it and returns [`Error::Behind`].
    pub fn fetch(&mut self, state: &mut State) -> Result<Bitmap> {
        self.check_in_order(state)?;
        let tick = state.clock.tick;
        match self.fetch.take() {
            Some(Fetch::Arrived(mut copy)) if self.batches.is_empty() => {
                // Neither a tick at rest nor a change of colours has dropped it.
                let (now, old) = (&state.bitmap.storage, &mut copy.storage);
                old.tick = tick;
                old.set_materials(now.materials.clone(), now.rules.clone());
                return Ok(*copy);
            }
            Some(fetch) => self.fetch = Some(fetch),
            None => {
                let requested = std::mem::replace(&mut state.snapshot_wanted, true);
                self.fetching = true;
                let submitted = self.submit(state, tick);
                (state.snapshot_wanted, self.fetching) = (requested, false);
                submitted?;
                self.fetch =
                    self.batches.back().map(|batch| Fetch::Asked(batch.recorded.submission.stamp));
            }
        }
        Err(Error::Behind)
    }
}
