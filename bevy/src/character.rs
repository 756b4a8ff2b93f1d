//! Steps the characters, and moves their entities.

use crate::messages::Outbox;
use crate::{SandSettings, SandWorld};
use bevy::math::DVec2;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use grainfall::Error;
use grainfall::characters::{self, Character};

/// A [`Character`] in a world, which the plugin steps before each tick. It dereferences to the character, for its
/// controls and contacts. It needs no physics engine, but pushes the bodies of a world that has one.
///
/// The plugin sets the x and y of the entity's transform to the character's centre, so the entity must have no parent.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform)]
pub struct SandCharacter {
    world: Entity,
    #[deref]
    character: Character,
}

impl SandCharacter {
    /// A character in the world of this entity. Its position is in that world's cells.
    pub fn new(world: Entity, character: Character) -> Self {
        Self { world, character }
    }

    /// The entity of its world.
    pub fn world(&self) -> Entity {
        self.world
    }
}

pub fn step(
    mut worlds: Query<(Entity, &mut SandWorld, &SandSettings, &GlobalTransform)>,
    mut all: Query<(&mut SandCharacter, &mut Transform)>,
    mut inhabited: Local<HashSet<Entity>>,
    mut errors: Outbox<Error>,
) {
    inhabited.retain(|&world| worlds.contains(world));
    for (world, mut sand, settings, placement) in &mut worlds {
        if sand.failed || settings.paused {
            continue;
        }
        let (mut own, transforms): (Vec<_>, Vec<_>) =
            all.iter_mut().filter(|(one, _)| one.world == world).unzip();
        // A world is stepped once more after its last character has gone, to clear up what that left.
        if !inhabited.remove(&world) && own.is_empty() {
            continue;
        }
        inhabited.extend((!own.is_empty()).then_some(world));
        let sand = sand.bypass_change_detection();
        errors.check(
            world,
            characters::step(&mut sand.world, own.iter_mut().map(|one| &mut one.character)),
        );
        for (character, mut transform) in own.iter().zip(transforms) {
            let center = sand.to_world(placement, DVec2::from(character.position()).as_vec2());
            let translation = center.extend(transform.translation.z);
            transform.set_if_neq(transform.with_translation(translation));
        }
    }
}
