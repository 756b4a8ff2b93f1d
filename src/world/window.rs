//! A world's part in moving its window: what it tells a stream, and what it tells a tracker.

use super::World;
use crate::Snapshot;
use crate::bodies::{Body, BodyId, Motion};
use crate::window::{Departure, Move};
use std::collections::{BTreeMap, VecDeque};

/// What a stream is owed.
#[cfg_attr(not(all(feature = "endless", not(target_family = "wasm"))), expect(dead_code))]
pub enum Parting {
    Left(Departure),
    Copy(Box<Snapshot>),
}

/// What moves have done with one id since a tracker last asked.
#[derive(Default)]
pub struct Crossed {
    pub left: bool,
    pub entered: Option<Body>,
}

#[derive(Default)]
pub struct Journey {
    /// Counts the moves and the restores.
    pub stage: u64,
    /// Whether a stream wants what leaves.
    pub streamed: bool,
    /// In the order of the calls that asked for them.
    pub partings: VecDeque<Parting>,
    pub crossed: BTreeMap<BodyId, Crossed>,
    pub motions: BTreeMap<BodyId, Motion>,
}

impl Journey {
    /// Forgets the body that had an id, once an edit gives that to a new one.
    pub fn reuse(&mut self, body: BodyId) {
        self.motions.remove(&body);
        self.crossed.remove(&body);
    }
}

impl World {
    /// Says how a body in a [window](crate::Grid::window_at) is moving. The last that was said stays with the
    /// body while it is parked outside, and goes into a stream's saves. It has no effect on any tick, and none
    /// at all in another kind of world.
    pub fn note_motion(&mut self, motion: Motion) {
        if self.grid().is_window()
            && self.body_pose(motion.body).is_some()
            && motion.check().is_ok()
        {
            self.state.journey.motions.insert(motion.body, motion);
        }
    }

    /// What was last [noted](Self::note_motion) of a body, or came with it.
    pub fn noted_motion(&self, body: BodyId) -> Option<Motion> {
        self.body_pose(body).and(self.state.journey.motions.get(&body).copied())
    }

    pub(crate) fn take_crossed(&mut self) -> BTreeMap<BodyId, Crossed> {
        std::mem::take(&mut self.state.journey.crossed)
    }

    /// Just before a move.
    pub(super) fn note_move(&mut self, change: &Move) {
        let crossing = self.body_table().clone().cross(change, self.mirror().layout());
        let Journey { stage, crossed, motions, .. } = &mut self.state.journey;
        *stage += 1;
        for (body, _) in crossing.left {
            crossed.insert(body, Crossed { left: true, entered: None });
            motions.remove(&body);
        }
        for (id, parked) in crossing.entered {
            let (pose, cells) = (parked.pose, parked.cells.to_stamp(parked.size));
            crossed.entry(id).or_default().entered = Some(Body { id, pose, cells, wader: false });
            motions.remove(&id);
            motions.extend(parked.motion.map(|motion| (id, Motion { body: id, ..motion })));
        }
    }
}

#[cfg(all(feature = "endless", not(target_family = "wasm")))]
impl World {
    pub(crate) fn journey(&mut self) -> &mut Journey {
        &mut self.state.journey
    }

    /// Has the whole state, as it is now, join the partings.
    pub(crate) fn copy_for_stream(&mut self) -> crate::Result<()> {
        self.admit()?;
        match &mut self.backend {
            super::Backend::Gpu(gpu) => gpu.queue_copy(&mut self.state),
            super::Backend::Cpu(_) => {
                let copy = Parting::Copy(self.state.copy().into());
                self.state.journey.partings.push_back(copy);
            }
        }
        Ok(())
    }
}
