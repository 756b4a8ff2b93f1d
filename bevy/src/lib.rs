//! Deterministic falling-sand worlds for Bevy, simulated on its GPU by [`grainfall`].
//!
//! Add [`GrainfallPlugin`], and spawn a [`SandRoot`]. Once its [`SandScene`] has loaded, the entity has a
//! [`SandWorld`], which ticks in `FixedUpdate`, is drawn like a sprite, and tells what happens in
//! [`SandMessage`]s.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_grainfall::prelude::*;
//!
//! fn setup(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.spawn(Camera2d);
//!     commands.spawn((SandRoot(assets.load("cave.toml")), Transform::from_scale(Vec3::splat(4.0))));
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, GrainfallPlugin::default()))
//!     .add_systems(Startup, setup)
//!     .run();
//! ```
//!
//! With the `avian2d` feature, `SandPhysics` gives a world colliders and rigid bodies.

// A system's parameters spell out all that it touches.
#![allow(clippy::type_complexity)]

mod character;
mod light;
mod messages;
#[cfg(feature = "avian2d")]
mod physics;
mod render;
mod root;
mod scene;
mod step;
mod world;

pub use character::SandCharacter;
pub use grainfall;
pub use light::{SandLight, SandLightMap};
pub use messages::{SandMessage, Started};
#[cfg(feature = "avian2d")]
pub use physics::{SandBody, SandPhysics, SandTerrain};
pub use render::SandLitMaterial;
pub use root::{SandBackend, SandRoot, SandSettings};
pub use scene::{SandScene, SandSceneError, SandSceneLoader};
pub use world::SandWorld;

/// What most games need. Names that Bevy's prelude also has begin with `Cell`.
pub mod prelude {
    pub use crate::{
        GrainfallPlugin, SandBackend, SandCharacter, SandLight, SandLightMap, SandLitMaterial,
        SandMessage, SandRoot, SandScene, SandSettings, SandSystems, SandWorld, Started,
    };
    #[cfg(feature = "avian2d")]
    pub use crate::{SandBody, SandPhysics, SandTerrain};
    pub use grainfall::characters::{Character, CharacterOptions};
    pub use grainfall::{
        BlastEvent, CellPos, Edit, Event as CellEvent, EventKind, MaterialId, Rect as CellRect,
        Removal, Shape, Snapshot, Stamp,
    };
}

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy::render::renderer::RenderDevice;

/// Loads, runs and draws falling-sand worlds. Add it after `DefaultPlugins`.
///
/// A server needs only `MinimalPlugins` and `AssetPlugin`, and its worlds then run on the CPU.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct GrainfallPlugin;

/// When the plugin works on its worlds, to order your own systems by.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SandSystems {
    /// In `PreUpdate`: starts worlds, takes in what the GPU has finished, and writes messages.
    Collect,
    /// In `FixedUpdate`, with `avian2d`: adds new bodies, and moves bodies to where avian has them.
    BeforeStep,
    /// In `FixedUpdate`: steps the characters, and runs one tick.
    Step,
    /// In `FixedUpdate`, with `avian2d`: rebuilds colliders, and applies the forces on bodies.
    AfterStep,
    /// In `PostUpdate`: sends the edits and bodies made since the last tick, so that this frame shows them.
    Flush,
}

impl Plugin for GrainfallPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<SandScene>()
            .init_asset_loader::<SandSceneLoader>()
            .register_type::<SandRoot>()
            .register_type::<SandSettings>()
            .register_type::<SandLight>()
            .add_plugins((messages::plugin, render::plugin))
            .add_observer(root::stop)
            .add_systems(
                PreUpdate,
                (
                    step::strand.run_if(resource_exists_and_changed::<RenderDevice>),
                    root::start,
                    step::collect,
                )
                    .chain()
                    .in_set(SandSystems::Collect),
            )
            .configure_sets(
                FixedUpdate,
                (SandSystems::BeforeStep, SandSystems::Step, SandSystems::AfterStep).chain(),
            )
            .add_systems(
                FixedUpdate,
                (character::step, step::tick).chain().in_set(SandSystems::Step),
            )
            .add_systems(
                PostUpdate,
                (step::flush.in_set(SandSystems::Flush), root::notice.after(AssetEventSystems)),
            );
        #[cfg(feature = "avian2d")]
        app.add_plugins(physics::plugin);
    }
}
