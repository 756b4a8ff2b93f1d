//! `grainfall view`: a window to play in.
//!
//! Each of these uses only those after it: `app` runs the event loop; `session` runs a frame;
//! `interface` takes its keys and clicks; `panels` and `toolbar` show the controls; `opening` turns to
//! another world; `workshop` changes materials; `viewer` obeys commands; `screen` draws; `stage`
//! follows the pointer; and `sandbox` holds the world.
//!
//! Whatever waits for the GPU is `async`. On a desktop it blocks, and in a browser it yields.

mod app;
mod args;
mod brush;
mod clock;
mod commands;
mod editor;
mod hand;
mod hose;
mod interface;
mod message;
mod opening;
mod outputs;
mod overlays;
mod palette;
mod panels;
mod pinch;
mod revision;
mod sandbox;
mod screen;
mod session;
mod source;
mod stage;
mod style;
mod surface;
mod swing;
mod toolbar;
mod viewer;
mod workshop;

pub use args::Args;

use anyhow::{Result, ensure};
use source::Source;
use std::path::Path;
use winit::event_loop::EventLoop;

pub fn main(args: Args) -> Result<()> {
    let opened = args.file.clone().map_or_else(source::linked, |path| Source::File(path).load())?;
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
