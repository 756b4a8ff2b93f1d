//! Runs the worlds. A world counts as changed only if its cells may have, which is what drawing goes by.

use crate::messages::Outbox;
use crate::{SandSettings, SandWorld};
use bevy::prelude::*;
use grainfall::{BlastEvent, Error, Removal, Snapshot};

/// Stops the worlds on a device that Bevy has replaced. One at rest would never find out for itself, and
/// devices of two wgpu instances can compare equal.
pub fn strand(mut worlds: Query<(Entity, &mut SandWorld)>, mut errors: Outbox<Error>) {
    for (entity, mut sand) in worlds.iter_mut().filter(|(_, sand)| sand.shown) {
        sand.shown = false;
        if !std::mem::replace(&mut sand.failed, true) {
            errors.check::<()>(entity, Err(Error::DeviceLost("Bevy has replaced it".into())));
        }
    }
}

pub fn collect(
    mut worlds: Query<(Entity, &mut SandWorld)>,
    mut events: Outbox<grainfall::Event>,
    mut blasts: Outbox<BlastEvent>,
    mut removals: Outbox<Removal>,
    mut snapshots: Outbox<Snapshot>,
    mut errors: Outbox<Error>,
) {
    for (entity, mut sand) in worlds.iter_mut().filter(|(_, sand)| !sand.failed) {
        let sand = sand.bypass_change_detection();
        sand.failed = errors.check(entity, sand.world.collect()).is_none();
        events.send(entity, sand.world.take_events());
        blasts.send(entity, sand.world.take_blasts());
        removals.send(entity, sand.world.take_removals());
        snapshots.send(entity, sand.world.take_snapshot());
    }
}

pub fn tick(mut worlds: Query<(Entity, &mut SandWorld, &SandSettings)>, mut errors: Outbox<Error>) {
    for (entity, sand, settings) in &mut worlds {
        run(entity, sand, u64::from(!settings.paused), &mut errors);
    }
}

pub fn flush(mut worlds: Query<(Entity, &mut SandWorld)>, mut errors: Outbox<Error>) {
    for (entity, sand) in worlds.iter_mut().filter(|(_, sand)| sand.touched) {
        run(entity, sand, 0, &mut errors);
    }
}

fn run(entity: Entity, mut sand: Mut<SandWorld>, ticks: u64, errors: &mut Outbox<Error>) {
    if sand.failed {
        return;
    }
    if sand.touched || ticks > 0 && (!sand.is_settled() || sand.is_smoking()) {
        sand.set_changed();
    }
    let sand = sand.bypass_change_detection();
    sand.failed = errors.check(entity, sand.run(ticks)).is_none();
}
