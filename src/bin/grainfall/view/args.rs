//! The viewer's command line.

use crate::backend::Backend;
use anyhow::anyhow;
use std::path::{Path, PathBuf};

#[derive(clap::Args, Default)]
pub struct Args {
    /// A scene (.toml), picture (.png) or save (.grain) [default: the built-in showcase]
    pub file: Option<PathBuf>,
    /// Where to run [default: a hardware GPU if there is one, else the CPU]
    #[arg(long, ignore_case = true)]
    pub backend: Option<Backend>,
    /// Draw N frames of one tick each, then exit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub frames: Option<u64>,
    /// Save the last of those frames as a .png
    #[arg(long, value_name = "FILE", requires = "frames")]
    pub screenshot: Option<PathBuf>,
}

impl Args {
    /// Says what is missing, what to do about it, and what works without it.
    pub fn cannot_start(&self, missing: impl std::fmt::Display, remedy: &str) -> anyhow::Error {
        if crate::host::IN_BROWSER {
            return anyhow!("{missing}");
        }
        let file = self.file.as_deref().unwrap_or(Path::new("scenes/showcase.toml"));
        anyhow!(
            "{missing}\n{remedy}\nThis needs neither a display nor a GPU, and writes a picture:\n  \
             grainfall run {file:?} --ticks 300 --out world.png"
        )
    }
}
