//! Keeps avian2d in step with the cells: static colliders for the terrain, and a rigid body for each body.

mod bodies;
mod motion;
mod terrain;
mod units;

pub use bodies::SandBody;
pub use terrain::SandTerrain;

use crate::messages::Outbox;
use crate::{SandSystems, SandWorld, step};
use avian2d::prelude::{CollisionLayers, Friction, PhysicsLengthUnit};
use bevy::ecs::lifecycle::HookContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bodies::Bodies;
use grainfall::bodies::TYPICAL_BODY_SIZE;
use grainfall::{Edit, Error, MaterialSet};
use std::num::NonZeroUsize;
use terrain::Terrain;
use units::Units;

/// Gives its entity's world [colliders](SandTerrain) and [rigid bodies](SandBody) in avian2d, whose
/// `PhysicsPlugins` you add. Write it with `..default()`, as it may gain fields.
///
/// The world may be moved, turned about z and scaled evenly, but each change rebuilds its colliders. Water
/// has avian's density 1. This takes the world's dirty chunks. Removing it removes the bodies too.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
pub struct SandPhysics {
    /// Puts a wall along each edge that is not open.
    pub walls: bool,
    /// The static materials that have colliders.
    #[reflect(ignore, clone, default = "every_material")]
    pub solid: MaterialSet,
    /// At most this many changed chunks are outlined in a tick, and the rest wait.
    pub budget: Option<NonZeroUsize>,
    /// For the terrain, and for each new body that has none of its own.
    pub layers: CollisionLayers,
    /// Likewise.
    pub friction: Friction,
}

fn every_material() -> MaterialSet {
    MaterialSet::ALL
}

impl Default for SandPhysics {
    fn default() -> Self {
        let (budget, layers, friction) = default();
        Self { walls: true, solid: every_material(), budget, layers, friction }
    }
}

/// What a world has in avian. That goes when this does.
#[derive(Component)]
#[component(on_discard = clear)]
struct Link {
    units: Units,
    terrain: Terrain,
    bodies: Bodies,
}

fn clear(mut world: DeferredWorld, context: HookContext) {
    let (entities, mut commands) = world.entities_and_commands();
    if let Some(link) = entities.get(context.entity).ok().and_then(|entity| entity.get::<Link>()) {
        link.terrain.clear(&mut commands);
        link.bodies.clear(&mut commands);
    }
}

/// Avian steps after `FixedUpdate`, so a tick begins with where it left the bodies, and ends with the
/// forces for its next step.
pub fn plugin(app: &mut App) {
    let before = (connect, bodies::join, motion::place, refit).chain();
    let after = (bodies::follow, terrain::update, motion::push).chain();
    app.register_type::<SandPhysics>()
        .register_type::<SandTerrain>()
        .add_observer(disconnect)
        .add_systems(
            FixedUpdate,
            (before.in_set(SandSystems::BeforeStep), after.in_set(SandSystems::AfterStep))
                .run_if(any_with_component::<SandPhysics>),
        )
        // Or terrain that has become a body would be missing from the frames before the next tick.
        .add_systems(PostUpdate, bodies::join.in_set(SandSystems::Flush).before(step::flush));
}

/// Starts afresh with each world that is new, or has been restored.
fn connect(
    mut commands: Commands,
    mut worlds: Query<(Entity, &mut SandWorld, &SandPhysics, Ref<GlobalTransform>, Has<Link>)>,
    time: Res<Time<Fixed>>,
    mut length_unit: Option<ResMut<PhysicsLengthUnit>>,
    mut errors: Outbox<Error>,
) {
    for (entity, mut sand, physics, transform, linked) in &mut worlds {
        if linked && !sand.restarted {
            continue;
        }
        let units = match Units::new(&sand, &transform, &time) {
            Err(_) if !(linked || transform.is_changed() || sand.is_added()) => continue,
            units => errors.check(entity, units),
        };
        let Some(units) = units else {
            // The old bodies must not drive new ones of the same ids.
            commands.entity(entity).remove::<Link>();
            continue;
        };
        // Avian's tolerances go by this. Any value but its default is the game's choice.
        if let Some(length_unit) = length_unit.as_mut().filter(|unit| unit.0 == 1.0) {
            length_unit.0 = TYPICAL_BODY_SIZE * units.cell;
        }
        let mut bodies = Bodies::new(entity);
        errors.check(entity, bodies.adopt(&mut commands, &mut sand, physics, units));
        commands.entity(entity).insert(Link { units, terrain: Terrain::default(), bodies });
    }
}

fn disconnect(
    removed: On<Remove<(SandPhysics, SandWorld)>>,
    mut commands: Commands,
    mut worlds: Query<(&mut SandWorld, &Link)>,
) {
    // Cells without their entities would hang in the air.
    if let Ok((mut sand, link)) = worlds.get_mut(removed.entity) {
        for &id in link.bodies.ties.keys() {
            // It may be gone already, or its world stopped.
            _ = sand.edit(Edit::remove_body(id));
        }
    }
    commands.entity(removed.entity).try_remove::<Link>();
}

/// Follows a change of a world's place, of its options, or of the timestep.
fn refit(
    mut commands: Commands,
    mut worlds: Query<(Entity, &SandWorld, Ref<SandPhysics>, Ref<GlobalTransform>, &mut Link)>,
    time: Res<Time<Fixed>>,
    mut errors: Outbox<Error>,
) {
    for (entity, sand, physics, transform, mut link) in &mut worlds {
        let units = match Units::new(sand, &transform, &time) {
            Err(_) if !transform.is_changed() => None,
            units => errors.check(entity, units),
        };
        let moved = units.filter(|&units| units != link.units);
        if moved.is_some() || physics.is_changed() {
            std::mem::take(&mut link.terrain).clear(&mut commands);
        }
        if let Some(units) = moved {
            link.units = units;
            link.bodies.refit(&mut commands, sand, units);
        }
    }
}
