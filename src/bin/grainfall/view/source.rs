//! Where a world comes from: a built-in scene, or a file that is watched for changes.

use super::message::{Message, Post};
use crate::host;
use crate::words::brief;
use anyhow::Result;
use grainfall::{Snapshot, files};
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
    "foundry",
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
    /// The files that a scene includes.
    pub included: Vec<PathBuf>,
}

impl Source {
    pub fn name(&self) -> String {
        match self {
            Self::BuiltIn(index) => SCENES[*index].0.into(),
            Self::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into(),
        }
    }

    pub fn load(&self) -> Result<Opened> {
        let (notice, snapshot, included) = match self {
            Self::BuiltIn(index) => {
                let (name, text) = SCENES[*index];
                (None, files::parse_scene(text, name.as_ref())?, Vec::new())
            }
            Self::File(path) => {
                let loaded = host::load(path)?;
                crate::words::check_walled(&loaded.snapshot, path)?;
                let notice = loaded.notice().map(|notice| format!("{}: {notice}", self.name()));
                let lines =
                    notice.into_iter().chain(loaded.warnings.iter().map(ToString::to_string));
                (lines.reduce(|all, line| all + "\n" + &line), loaded.snapshot, loaded.included)
            }
        };
        Ok(Opened { source: self.clone(), snapshot, notice, included })
    }

    /// Posts [`Message::FileChanged`] for its file and the `included` ones, for as long as the watcher lives.
    pub fn watch(&self, included: &[PathBuf], post: Post) -> Result<Option<host::Watcher>> {
        let Self::File(path) = self else { return Ok(None) };
        let files = [std::slice::from_ref(path), included].concat();
        host::watch(&files, move || _ = post.send_event(Message::FileChanged)).map(Some)
    }

    pub fn built_in_name(&self) -> Option<&'static str> {
        if let Self::BuiltIn(index) = self { Some(SCENES[*index].0) } else { None }
    }
}

/// The scene that the page's link names, or else the first.
pub fn linked() -> Result<Opened> {
    let Some(name) = host::linked_scene() else { return Source::BuiltIn(0).load() };
    let index = SCENES.iter().position(|(known, _)| known.eq_ignore_ascii_case(&name));
    let mut opened = Source::BuiltIn(index.unwrap_or(0)).load()?;
    opened.notice =
        index.is_none().then(|| format!("There is no scene called \"{}\".", brief(&name)));
    Ok(opened)
}
