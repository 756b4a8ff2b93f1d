//! Scenes, pictures and saves as assets.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext, ReadAssetBytesError};
use bevy::prelude::*;
use grainfall::Snapshot;
use grainfall::files::{FileError, Loader, scene_includes, scene_pictures};
use std::collections::HashSet;
use std::path::PathBuf;

/// What a world starts from: a scene (`.toml`), a picture (`.png`) or a save (`.grain`), or a level that
/// you have built. A [`Bitmap`](grainfall::Bitmap) converts into its snapshot.
#[derive(Asset, TypePath, Clone, Debug, Deref, DerefMut)]
pub struct SandScene(pub Snapshot);

/// Loads a [`SandScene`], with the files that it names, so that a change to one of those reloads it.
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
    /// A picture that it names, or a file that it includes, could not be read.
    #[error("the file {0:?} cannot be read: {1}")]
    Picture(PathBuf, Box<ReadAssetBytesError>),
    /// It names a file that is not in its own asset source.
    #[error("the file {0:?} is outside the assets")]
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
        let (mut loader, mut seen) = (Loader::new(), HashSet::from([scene.clone()]));
        // The scene, and then the files that it includes, which may name more.
        let mut waiting = vec![(scene.clone(), bytes)];
        while let Some((file, bytes)) = waiting.pop() {
            let text = str::from_utf8(&bytes).unwrap_or_default();
            let pictures = scene_pictures(text).into_iter().map(|name| (name, false));
            let includes = scene_includes(text).into_iter().map(|name| (name, true));
            for (name, is_included) in pictures.chain(includes) {
                let named = file.resolve_embed(&AssetPath::from_path(&name));
                if name.has_root() || named.is_unapproved() {
                    return Err(SandSceneError::Outside(name));
                } else if !seen.insert(named.clone()) {
                    continue;
                }
                let read = context.read_asset_bytes(named.clone()).await;
                let read = read.map_err(|error| SandSceneError::Picture(name, error.into()))?;
                match is_included {
                    true => waiting.push((named, read)),
                    false => loader = loader.with_file(named.path(), read),
                }
            }
            loader = loader.with_file(file.path(), bytes);
        }
        let loaded = loader.load(scene.path())?;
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
