//! Where a world comes from: a built-in scene, or a file that is watched for changes.

use super::message::{Message, Post};
use anyhow::Result;
use grainfall::{Snapshot, files};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::path::PathBuf;

macro_rules! scenes {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../../scenes/", $name, ".toml")))),*]
    };
}

/// The shipped scenes' names and texts. The first is the default.
pub const SCENES: &[(&str, &str)] = scenes![
    "showcase",
    "volcano",
    "burning-house",
    "dam",
    "waterfall",
    "water-wheel",
    "hourglass",
    "oil-on-water",
    "u-tube"
];

#[derive(Clone, PartialEq)]
pub enum Source {
    /// An index into [`SCENES`].
    BuiltIn(usize),
    File(PathBuf),
}

pub struct Opened {
    pub source: Source,
    pub snapshot: Snapshot,
    /// Something that the user should know about the file.
    pub notice: Option<String>,
}

/// Shows the system's file picker, which posts [`Message::Picked`]. The world runs on meanwhile.
pub fn browse(post: Post) {
    let dialog = rfd::AsyncFileDialog::new().add_filter("Worlds", &["toml", "png", "grain"]);
    let picked = dialog.pick_file();
    std::thread::spawn(move || {
        if let Some(file) = pollster::block_on(picked) {
            post.send_event(Message::Picked(file.path().into())).ok();
        }
    });
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(index) => SCENES[*index].0.into(),
            Self::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into(),
        }
    }

    pub fn load(&self) -> Result<Opened> {
        let (notice, snapshot) = match self {
            Self::BuiltIn(index) => {
                let (name, text) = SCENES[*index];
                (None, files::parse_scene(text, name.as_ref())?)
            }
            Self::File(path) => {
                let loaded = files::Loader::new().load(path)?;
                let notice = loaded.notice().map(|notice| format!("{}: {notice}", self.name()));
                let lines =
                    notice.into_iter().chain(loaded.warnings.iter().map(ToString::to_string));
                (lines.reduce(|all, line| all + "\n" + &line), loaded.snapshot)
            }
        };
        Ok(Opened { source: self.clone(), snapshot, notice })
    }

    /// Posts [`Message::FileChanged`] for as long as the watcher lives.
    pub fn watch(&self, post: Post) -> Result<Option<RecommendedWatcher>> {
        let Self::File(path) = self else { return Ok(None) };
        let file = path.canonicalize()?;
        // Editors save by replacing the file, which only a watch on its folder survives.
        let folder = file.parent().unwrap_or(&file).to_owned();
        let mut watcher =
            notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
                if event.is_ok_and(|event| !event.kind.is_access() && event.paths.contains(&file)) {
                    post.send_event(Message::FileChanged).ok();
                }
            })?;
        watcher.watch(&folder, RecursiveMode::NonRecursive)?;
        Ok(Some(watcher))
    }
}
