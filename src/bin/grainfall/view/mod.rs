//! `grainfall view`: a window to play in.
//!
//! `app` runs the event loop and `screen` draws. Between them, `viewer` turns keys and clicks into
//! changes to the `sandbox`, which holds the world.

mod app;
mod brush;
mod clock;
mod commands;
mod outputs;
mod overlays;
mod palette;
mod panels;
mod sandbox;
mod screen;
mod source;
mod stage;
mod surface;
mod viewer;

use anyhow::{Result, anyhow, ensure};
use source::Source;
use std::path::{Path, PathBuf};
use winit::event_loop::EventLoop;

#[derive(clap::Args, Default)]
pub struct Args {
    /// A scene (.toml), picture (.png) or save (.grain) [default: the built-in showcase]
    file: Option<PathBuf>,
    /// Draw N frames of one tick each, then exit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    /// Save the last of those frames as a .png
    #[arg(long, value_name = "FILE", requires = "frames")]
    screenshot: Option<PathBuf>,
}

pub fn main(args: Args) -> Result<()> {
    let source = args.file.clone().map_or(Source::BuiltIn(0), Source::File);
    let opened = source.load()?;
    args.screenshot.as_deref().map_or(Ok(()), check_screenshot)?;
    let event_loop = EventLoop::with_user_event().build().map_err(|_| {
        args.cannot_start(
            "no display was found",
            "Start the viewer from a desktop, where DISPLAY or WAYLAND_DISPLAY is set.",
        )
    })?;
    app::run(event_loop, args, opened)
}

fn check_screenshot(path: &Path) -> Result<()> {
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, "{}: a screenshot's name must end in .png", path.display());
    Ok(grainfall::files::check_writable(path)?)
}

impl Args {
    /// Says what is missing, what to do about it, and what works without it.
    fn cannot_start(&self, missing: impl std::fmt::Display, remedy: &str) -> anyhow::Error {
        let file = self.file.as_deref().unwrap_or(Path::new("scenes/showcase.toml"));
        anyhow!(
            "{missing}\n{remedy}\nThis needs neither a display nor a GPU, and writes a picture:\n  \
             grainfall run {file:?} --ticks 300 --out world.png"
        )
    }
}
