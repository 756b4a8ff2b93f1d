//! Scenes, pictures and saves as assets.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext, ReadAssetBytesError};
use bevy::prelude::*;
use grainfall::Snapshot;
use grainfall::files::{FileError, Loader, scene_pictures};
use std::path::{Path, PathBuf};

/// What a world starts from: a scene (`.toml`), a picture (`.png`) or a save (`.grain`), or a level that
/// you have built. A [`Bitmap`](grainfall::Bitmap) converts into its snapshot.
#[derive(Asset, TypePath, Clone, Debug, Deref, DerefMut)]
pub struct SandScene(pub Snapshot);

/// Loads a [`SandScene`], with the pictures that it names, so that a change to one of those reloads it.
///
/// Any name will do for a handle of that type. Untyped loads, such as a folder's, need the extension
/// `.sand.toml` or `.grain`.
#[derive(Debug, Default, TypePath)]
#[non_exhaustive]
pub struct SandSceneLoader;

/// Why a [`SandScene`] did not load.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SandSceneError {
    /// Its file could not be read.
    #[error("the file cannot be read: {0}")]
    Io(#[from] std::io::Error),
    /// A picture that it names could not be read.
    #[error("the picture {0:?} cannot be read: {1}")]
    Picture(PathBuf, Box<ReadAssetBytesError>),
    /// It names a picture that is not in its own asset source.
    #[error("the picture {0:?} is outside the assets")]
    Outside(PathBuf),
    /// It is the save of a [window](grainfall::Grid::window_at).
    #[error("it is a window on an endless world, which the plugin cannot run")]
    Window,
    /// It is wrong or damaged.
    #[error(transparent)]
    File(#[from] FileError),
}

impl AssetLoader for SandSceneLoader {
    type Asset = SandScene;
    type Settings = ();
    type Error = SandSceneError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<SandScene, SandSceneError> {
        let (scene, mut bytes) = (context.path().clone(), Vec::new());
        reader.read_to_end(&mut bytes).await?;
        let mut loader = Loader::new();
        for name in str::from_utf8(&bytes).map(scene_pictures).unwrap_or_default() {
            let picture = scene.resolve_embed(&AssetPath::from_path(&name));
            if name.has_root() || picture.is_unapproved() {
                return Err(SandSceneError::Outside(name));
            }
            let beside = scene.path().parent().unwrap_or(Path::new("")).join(&name);
            let read = context.read_asset_bytes(picture).await;
            let read = read.map_err(|error| SandSceneError::Picture(name, error.into()))?;
            loader = loader.with_file(beside, read);
        }
        let loaded = loader.with_file(scene.path(), bytes).load(scene.path())?;
        if loaded.snapshot.bitmap.grid().is_window() {
            return Err(SandSceneError::Window);
        }
        loaded.warnings.iter().for_each(|warning| warn!("{warning}"));
        loaded.notice().inspect(|notice| warn!("{scene}: {notice}"));
        Ok(SandScene(loaded.snapshot))
    }

    fn extensions(&self) -> &[&str] {
        &["sand.toml", "grain"]
    }
}
