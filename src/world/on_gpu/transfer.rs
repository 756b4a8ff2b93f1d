//! Sends a whole world to the GPU, and fetches one back.

use super::MaterialVersion;
use crate::engine::gpu::GpuEngine;
use crate::engine::gpu::recorder::Recorder;
use crate::engine::gpu::submission::Submission;
use crate::engine::needs::Needs;
use crate::sim::bodies::gpu_atlas::BodyAtlas;
use crate::world::bodies::PhysicsCopy;
use crate::world::state::{Clock, State};
use crate::{Bitmap, Result, Snapshot};

pub fn upload(engine: &mut GpuEngine, bitmap: &Bitmap, needs: Needs) -> Result<BodyAtlas> {
    engine.upload(&bitmap.storage, needs, |write, words| {
        bitmap.flight.upload(write);
        BodyAtlas::upload(&bitmap.bodies, words, write)
    })
}

/// After a flush: records a copy of the world as it is before `clock`'s tick. The result reads it, given the
/// mirror.
pub fn copy_world(
    recorder: &mut Recorder,
    atlas: &BodyAtlas,
    state: &State,
    clock: Clock,
    (MaterialVersion(materials, rules), physics): (MaterialVersion, PhysicsCopy),
) -> impl FnOnce(&Submission, &Bitmap) -> Result<Snapshot> + use<> {
    let storage = recorder.copy_storage(clock.serial, atlas.table.origin);
    let flight = recorder.copy_flight(state.bitmap.flight.emptied());
    let bodies = recorder.copy_bodies(atlas);
    let (edits, next_edit) = (state.schedule.remaining(clock.tick), state.next_edit);
    move |submission, mirror| {
        let mut storage = storage(submission, &mirror.storage)?;
        storage.tick = clock.tick;
        storage.set_materials(materials, rules);
        let bitmap = Bitmap { storage, flight: flight(submission)?, bodies: bodies(submission)? };
        Ok(physics.add_to(Snapshot { edits, next_edit, ..bitmap.into() }))
    }
}
