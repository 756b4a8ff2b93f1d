//! Chooses a file's reader, and applies the caller's options.

use super::FileError;
use crate::{Grid, Materials, RULES_VERSION, Snapshot};
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// A file's world, with what the file says about its origin.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The world.
    pub snapshot: Snapshot,
    /// The [`RULES_VERSION`] that wrote a save. Scenes and pictures have the current one.
    pub rules_version: u32,
    /// What is allowed but probably not meant, to show to the user.
    pub warnings: Vec<FileError>,
    /// The files that a scene included, for a program that reloads it when one changes.
    pub included: Vec<PathBuf>,
}

impl Loaded {
    pub(super) fn new(snapshot: Snapshot) -> Self {
        Self { snapshot, rules_version: RULES_VERSION, warnings: Vec::new(), included: Vec::new() }
    }

    /// A line for the user, if the world was saved under other rules than this release's.
    pub fn notice(&self) -> Option<String> {
        (self.rules_version != RULES_VERSION).then(|| {
            format!(
                "saved under rules version {}, and this release has version {RULES_VERSION}; \
                 it opens whole, but what happens next may differ",
                self.rules_version
            )
        })
    }
}

/// [`load`](super::load) with options.
///
/// ```no_run
/// # let materials = grainfall::Materials::default();
/// let loaded = grainfall::files::Loader::new().with_materials(&materials).load("slot-1.grain")?;
/// if let Some(notice) = loaded.notice() {
///     eprintln!("{notice}");
/// }
/// # Ok::<(), grainfall::files::FileError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    materials: Option<Materials>,
    device: Option<wgpu::Device>,
    files: HashMap<PathBuf, Arc<Vec<u8>>>,
    #[cfg(feature = "scene")]
    reading: super::picture::Reading,
}

impl Loader {
    /// Reads files as they are.
    pub fn new() -> Self {
        Self::default()
    }

    /// Gives the world a game's own registry. A picture is read in its colours; the materials of a
    /// scene or a save are matched to it by name, as by [`Snapshot::with_materials`].
    pub fn with_materials(self, materials: &Materials) -> Self {
        Self { materials: Some(materials.clone()), ..self }
    }

    /// Refuses a world that `device` cannot hold, before its cells are allocated.
    pub fn for_device(self, device: &wgpu::Device) -> Self {
        Self { device: Some(device.clone()), ..self }
    }

    /// Has `bytes` stand for the file at `path`, whether it is [loaded](Self::load) or a scene names it
    /// as a picture or includes it. That serves a browser, an archive, or assets built into the program.
    ///
    /// ```
    /// # #[cfg(feature = "scene")] {
    /// let loader = grainfall::files::Loader::new().with_file("dune.toml", "map = 'sss'");
    /// assert_eq!(loader.load("dune.toml").unwrap().snapshot.bitmap.grid().width(), 3);
    /// # }
    /// ```
    pub fn with_file(mut self, path: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.insert(plain(path.as_ref()), bytes.into().into());
        self
    }

    /// Says how the pixels of a `.png` file become materials. A scene has keys for its own image.
    #[cfg(feature = "scene")]
    pub fn with_colors(mut self, colors: super::Colors) -> Self {
        self.reading.colors = colors;
        self
    }

    /// Reads the pixels of this colour in a `.png` file as air, for a mask that has no transparency.
    #[cfg(feature = "scene")]
    pub fn with_air(mut self, color: [u8; 3]) -> Self {
        self.reading.air = Some(color);
        self
    }

    /// Reads a scene, a picture or a save, by its extension in any letter case.
    ///
    /// # Errors
    /// If the file cannot be read, is wrong or damaged, or is past the limits.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Loaded, FileError> {
        let path = path.as_ref();
        let refuse = |problem| Err(FileError::new(path, problem));
        let bytes = || self.read(path, super::MAX_FILE_BYTES);
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut loaded = match extension.as_str() {
            #[cfg(feature = "scene")]
            "toml" => super::scene::load(path, self)?,
            #[cfg(feature = "scene")]
            "png" => {
                let materials = self.materials.clone().unwrap_or_default();
                super::picture::read(&bytes()?, path, &materials, self.reading, self)?
            }
            #[cfg(feature = "save")]
            "grain" => super::grain::read(&bytes()?, path, self)?,
            #[cfg(not(feature = "scene"))]
            "toml" | "png" => return refuse("reading it needs grainfall's `scene` feature"),
            #[cfg(not(feature = "save"))]
            "grain" => return refuse("reading it needs grainfall's `save` feature"),
            _ => {
                return refuse(
                    "the name must end in .toml (a scene), .png (a picture) or .grain (a save)",
                );
            }
        };
        if let Some(materials) = &self.materials {
            let matched = loaded.snapshot.with_materials(materials);
            loaded.snapshot = matched.map_err(|error| FileError::new(path, error))?;
        }
        Ok(loaded)
    }

    /// A whole file of at most `limit` bytes.
    pub(super) fn read(&self, path: &Path, limit: u64) -> Result<Arc<Vec<u8>>, FileError> {
        match self.files.get(&plain(path)) {
            Some(bytes) => {
                super::check_length(path, bytes.len() as u64, limit).map(|()| bytes.clone())
            }
            None => super::read(path, limit).map(Arc::new),
        }
    }

    /// Every reader asks this before it allocates a world.
    pub(super) fn admit(&self, grid: Grid, materials: &Materials) -> crate::Result<()> {
        let materials = self.materials.as_ref().unwrap_or(materials);
        self.device
            .as_ref()
            .map_or(Ok(()), |device| crate::World::check_fits(device, grid, materials))
    }
}

/// Without `.` and `..`, so that every way to name a file finds it.
pub(super) fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => _ = plain.pop(),
            _ => plain.push(part),
        }
    }
    plain
}
