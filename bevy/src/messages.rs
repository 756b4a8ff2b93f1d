//! What worlds tell the game.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use grainfall::bodies::Impact;
use grainfall::{BlastEvent, Error, Removal, Snapshot};

/// Something that a world has to tell. Read one kind with a `MessageReader<SandMessage<T>>`.
///
/// | `T` | is written |
/// | --- | --- |
/// | [`Started`] | when a world starts, or starts again, from its scene |
/// | [`grainfall::Event`] | when cells react, burn, settle, land or leave |
/// | [`BlastEvent`] | for each blast and explosion |
/// | [`Removal`] | for each [reported](grainfall::Edit::reported) edit |
/// | [`Snapshot`] | in answer to [`request_snapshot`](grainfall::World::request_snapshot) |
/// | [`grainfall::bodies::Event`] | with `avian2d`, when a body is reshaped, split, woken or gone |
/// | [`Impact`] | with `avian2d`, when a body hits something hard |
/// | [`Error`] | when a world cannot start or carry on, or refuses a body. It is logged too. |
#[derive(Message, Clone, Debug, Deref)]
#[non_exhaustive]
pub struct SandMessage<T: Send + Sync + 'static> {
    /// The entity of the world.
    pub world: Entity,
    /// What it tells.
    #[deref]
    pub value: T,
}

/// A world has just been made from its scene, and has not yet run a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Started;

pub fn plugin(app: &mut App) {
    app.add_message::<SandMessage<Started>>()
        .add_message::<SandMessage<grainfall::Event>>()
        .add_message::<SandMessage<BlastEvent>>()
        .add_message::<SandMessage<Impact>>()
        .add_message::<SandMessage<Removal>>()
        .add_message::<SandMessage<Snapshot>>()
        .add_message::<SandMessage<grainfall::bodies::Event>>()
        .add_message::<SandMessage<Error>>();
}

#[derive(SystemParam)]
pub struct Outbox<'w, T: Send + Sync + 'static>(MessageWriter<'w, SandMessage<T>>);

impl<T: Send + Sync + 'static> Outbox<'_, T> {
    pub fn send(&mut self, world: Entity, values: impl IntoIterator<Item = T>) {
        for value in values {
            self.0.write(SandMessage { world, value });
        }
    }
}

impl Outbox<'_, Error> {
    /// Tells of the error, if there is one.
    pub fn check<T>(&mut self, world: Entity, outcome: Result<T, Error>) -> Option<T> {
        let tell = |error| {
            error!("sand world {world}: {error}");
            self.send(world, [error]);
        };
        outcome.map_err(tell).ok()
    }
}
