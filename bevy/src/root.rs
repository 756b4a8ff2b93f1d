//! Starts a world from its scene, and again when that changes.

use crate::messages::Outbox;
use crate::{SandScene, SandWorld, Started};
use bevy::camera::primitives::Aabb;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use grainfall::render::Lighting;
use grainfall::{Error, Shaders, WorldOptions};

/// Gives its entity a [`SandWorld`] once the scene has loaded, and takes it away when removed.
///
/// The world starts again whenever the asset or this component changes, so assign a save's handle to
/// load that.
#[derive(Component, Clone, Debug, Default, Deref, DerefMut, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(SandSettings, Transform, Visibility)]
pub struct SandRoot(pub Handle<SandScene>);

/// How a world is run and drawn. Write it with `..default()`, as it may gain fields.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug, Default)]
pub struct SandSettings {
    /// Runs no ticks. Edits, snapshots and drawing carry on.
    pub paused: bool,
    /// Draws the sky in air's colour. Without it, what is behind shows through air, gas and liquids.
    pub sky: bool,
    /// Daylight and the least light, in place of the scene's.
    #[reflect(ignore, clone)]
    pub lighting: Lighting,
    /// Where it runs, from its next start.
    pub backend: SandBackend,
    /// The library's options, from its next start. By default they turn events on.
    #[reflect(ignore, clone)]
    pub options: WorldOptions,
}

impl Default for SandSettings {
    fn default() -> Self {
        let options = WorldOptions::default().with_events(true);
        Self { paused: false, sky: false, lighting: default(), backend: SandBackend::Auto, options }
    }
}

/// Where a world runs. The same edits give the same cells on either, but the forces on bodies come
/// back at different times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum SandBackend {
    /// On Bevy's device, or on the CPU in an app that has none or only a software adapter, which is slower.
    #[default]
    Auto,
    /// On Bevy's device, even a software adapter. In an app that has none, on the CPU.
    Gpu,
    /// On the CPU. It is drawn all the same.
    Cpu,
}

/// Marks a root as changed when its scene is modified.
pub fn notice(mut events: MessageReader<AssetEvent<SandScene>>, mut roots: Query<&mut SandRoot>) {
    let modified = events.read().filter_map(|event| match event {
        AssetEvent::Modified { id } => Some(*id),
        _ => None,
    });
    let modified: HashSet<_> = modified.collect();
    if !modified.is_empty() {
        let stale = roots.iter_mut().filter(|root| modified.contains(&root.id()));
        stale.for_each(|mut root| root.set_changed());
    }
}

pub fn start(
    mut commands: Commands,
    roots: Query<(Entity, Ref<SandRoot>, &SandSettings)>,
    scenes: Res<Assets<SandScene>>,
    (device, queue): (Option<Res<RenderDevice>>, Option<Res<RenderQueue>>),
    mut waiting: Local<HashSet<Entity>>,
    mut shaders: Local<Option<Shaders>>,
    (mut started, mut errors): (Outbox<Started>, Outbox<Error>),
) {
    waiting.extend(roots.iter().filter(|(_, root, _)| root.is_changed()).map(|root| root.0));
    shaders.take_if(|_| device.as_ref().is_some_and(DetectChanges::is_changed));
    let gpu = device.as_ref().zip(queue.as_ref()).map(|(device, queue)| {
        let (device, queue) = (device.wgpu_device(), &***queue);
        (device, queue, &*shaders.get_or_insert_with(|| Shaders::new(device, queue)))
    });
    waiting.retain(|&entity| {
        let Ok((_, root, settings)) = roots.get(entity) else { return false };
        let Some(scene) = scenes.get(&root.0) else { return true };
        if let Some(sand) = errors.check(entity, SandWorld::new(scene.0.clone(), settings, gpu)) {
            let half = sand.size().extend(0.0) / 2.0;
            commands.entity(entity).try_insert((sand, Aabb::from_min_max(-half, half)));
            started.send(entity, [Started]);
        }
        false
    });
}

pub fn stop(removed: On<Remove<SandRoot>>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(SandWorld, Aabb)>();
}
