//! What a [`Tracker`](crate::bodies::Tracker) needs of a world.

use super::cuts::Cuts;
use super::motions::Motions;
use crate::base::ids::BodyId;
use crate::sim::bodies::atlas::Cells;
use crate::sim::bodies::constants::WADER;
use crate::sim::bodies::motion::{Body, Motion};
use crate::sim::bodies::notice::{BodyReport, BodyRequest};
use crate::sim::bodies::pose::Pose;
use crate::sim::bodies::table::{Slot, Table};
use crate::sim::window::Move;
use crate::{Result, Snapshot, World};
use std::collections::{BTreeMap, BTreeSet};

/// What a world keeps for its physics engine. No tick depends on it.
pub struct Physics {
    pub motions: Motions,
    cuts: Cuts,
    /// The bodies with motions that came with the world, or into its window, since a tracker last asked.
    arrivals: BTreeMap<BodyId, (Slot, Cells)>,
    /// The bodies that have left the window since a tracker last asked. `None` until a tracker first asks.
    parked: Option<BTreeSet<BodyId>>,
}

/// The part of `Physics` that goes into a snapshot, as it was when the snapshot was asked for.
#[derive(Clone)]
pub struct PhysicsCopy {
    motions: Vec<Motion>,
    cuts: Cuts,
}

impl Physics {
    pub fn new(start: &Snapshot) -> Result<Self> {
        start.motions.iter().try_for_each(Motion::check)?;
        let motions = Motions::from_iter(start.live_motions().iter().copied());
        let moving =
            start.bitmap.bodies.iter().filter(|one| motions.lock().contains_key(&one.0.id));
        let arrivals = moving.map(|(slot, cells)| (slot.id, (*slot, cells.clone()))).collect();
        Ok(Self { motions, cuts: Cuts::new(start.cuts.clone()), arrivals, parked: None })
    }

    pub fn copy(&self) -> PhysicsCopy {
        let motions = self.motions.lock().values().copied().collect();
        PhysicsCopy { motions, cuts: self.cuts.clone() }
    }
}

impl PhysicsCopy {
    pub fn add_to(self, snapshot: Snapshot) -> Snapshot {
        let Self { mut motions, cuts } = self;
        motions.retain(|motion| snapshot.bitmap.bodies.table.get(motion.body).is_some());
        Snapshot { motions, cuts: cuts.pending(&snapshot.bitmap), ..snapshot }
    }
}

impl World {
    /// Every body but the waders, with every edit so far.
    pub fn body_ids(&self) -> impl Iterator<Item = BodyId> + '_ {
        self.body_table().iter().filter(|slot| !slot.placed.is(WADER)).map(|slot| slot.id)
    }

    /// Where a body is, with every edit so far. `None` if there is no such body.
    pub fn body_pose(&self, body: BodyId) -> Option<Pose> {
        self.body_table().get(body).map(|slot| slot.pose)
    }

    /// Says how a body is moving, for the world's snapshots and for while the body is parked outside a
    /// [window](crate::Grid::window_at). It has no effect on any tick.
    ///
    /// A [`Tracker`](crate::bodies::Tracker) notes each body's velocity and spin by itself, so call this to
    /// give a [`Drive`](crate::bodies::Drive), or your engine's exact numbers.
    pub fn note_motion(&mut self, motion: Motion) {
        if self.body_pose(motion.body).is_some() && motion.check().is_ok() {
            self.motions().set(motion);
        }
    }

    /// What was last [noted](Self::note_motion) of a body, or came with it.
    pub fn noted_motion(&self, body: BodyId) -> Option<Motion> {
        self.body_pose(body).and(self.motions().lock().get(&body).copied())
    }

    pub(crate) fn motions(&self) -> &Motions {
        &self.state.physics.motions
    }

    /// Waders are left out, since they belong to the game's own characters.
    pub(crate) fn take_arrivals(&mut self) -> Vec<Body> {
        let arrivals = std::mem::take(&mut self.state.physics.arrivals).into_values();
        arrivals.map(|(slot, cells)| cells.to_body(&slot)).filter(|body| !body.wader).collect()
    }

    pub(crate) fn take_parked(&mut self) -> BTreeSet<BodyId> {
        self.state.physics.parked.replace(BTreeSet::new()).unwrap_or_default()
    }

    /// See [`Cuts::take`].
    #[cfg(feature = "rapier")]
    pub(crate) fn take_cuts(&mut self, dirty: &[crate::ChunkPos]) -> Vec<crate::Rect> {
        self.state.physics.cuts.take(&self.state.bitmap, dirty)
    }

    /// Notes which bodies a move of the window takes out or brings in. Call it just before the move.
    pub(super) fn note_crossings(&mut self, change: &Move) {
        let crossing = self.body_table().clone().cross(change, self.state.bitmap.layout());
        let Physics { motions, arrivals, parked, .. } = &mut self.state.physics;
        for Slot { id, .. } in crossing.left {
            parked.iter_mut().for_each(|parked| _ = parked.insert(id));
            motions.lock().remove(&id);
            arrivals.remove(&id);
        }
        for (slot, body) in crossing.entered {
            if let Some(motion) = body.motion {
                motions.lock().insert(slot.id, Motion { body: slot.id, ..motion });
                arrivals.insert(slot.id, (slot, body.cells.clone()));
            }
        }
    }

    /// Just before an edit gives an id to a new body, which a script may do again and again.
    pub(super) fn forget_body(&mut self, body: BodyId) {
        self.state.physics.motions.lock().remove(&body);
        self.state.physics.arrivals.remove(&body);
    }

    pub(crate) fn body_table(&self) -> &Table {
        self.gpu().map_or(&self.state.bitmap.bodies.table, |gpu| &gpu.expected)
    }

    /// Requests a `BodyReport` from the end of the next step that runs a tick.
    pub(crate) fn ask(&mut self, request: BodyRequest) {
        self.state.ask(BodyRequest { tick: self.tick(), ..request });
    }

    /// The oldest `BodyReport` that has come in, if it is from no later than `tick`.
    pub(crate) fn take_answer(&mut self, tick: u64) -> Option<BodyReport> {
        self.state.answers.pop_front_if(|answer| answer.tick <= tick)
    }

    /// Whether a `BodyReport` from no later than `tick` is still on its way.
    pub(crate) fn owes_answer(&self, tick: u64) -> bool {
        self.gpu().is_some_and(|gpu| gpu.owes_answer(tick))
    }

    /// Whether any `BodyReport` that could hold news has yet to be taken.
    pub(crate) fn has_news(&self) -> bool {
        let news = |answer: &BodyReport| {
            !(answer.notices.is_empty() && answer.loads.is_empty() && answer.cells.is_empty())
        };
        self.state.request.as_ref().is_some_and(|request| !request.is_idle())
            || self.state.answers.iter().any(news)
            || self.owes_answer(u64::MAX)
    }
}
