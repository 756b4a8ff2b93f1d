//! The record of how a world's bodies are moving, which goes into its snapshots.

use crate::base::ids::BodyId;
use crate::engine::gpu::guard::lock;
use crate::sim::bodies::motion::Motion;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

/// Clones share one record. A world and its physics each hold one, so that a pin is in the next snapshot
/// even if it is set by a call that is not given the world.
#[derive(Clone, Debug, Default)]
pub struct Motions(Arc<Mutex<BTreeMap<BodyId, Motion>>>);

impl Motions {
    pub fn lock(&self) -> MutexGuard<'_, BTreeMap<BodyId, Motion>> {
        lock(&self.0)
    }

    /// Changes a body's motion, which starts as that of a free body at rest.
    pub fn update(&self, body: BodyId, change: impl FnOnce(&mut Motion)) {
        change(self.lock().entry(body).or_insert(Motion::new(body)));
    }

    /// Replaces a body's motion, but keeps what a tracker has recorded of the body's cells.
    pub fn set(&self, new: Motion) {
        self.update(new.body, |old| *old = Motion { checked_cells: old.checked_cells, ..new });
    }
}

impl FromIterator<Motion> for Motions {
    fn from_iter<I: IntoIterator<Item = Motion>>(motions: I) -> Self {
        Self(Arc::new(Mutex::new(motions.into_iter().map(|one| (one.body, one)).collect())))
    }
}
