//! A window, a file system and threads.

use anyhow::Result;
use grainfall::files::{self, Loaded, Loader};
use grainfall::{Gpu, Snapshot};
use notify::{RecursiveMode, Watcher as _};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event_loop::EventLoop;
use winit::window::{Window, WindowAttributes};

pub type Watcher = notify::RecommendedWatcher;

/// It carries on if it cannot be heard, since there is nowhere to say so.
pub fn note(line: std::fmt::Arguments<'_>) {
    writeln!(std::io::stderr(), "{line}").ok();
}

/// Returns the `app` once it has exited.
pub fn run<M, A: ApplicationHandler<M>>(event_loop: EventLoop<M>, mut app: A) -> Result<Option<A>> {
    event_loop.run_app(&mut app)?;
    Ok(Some(app))
}

pub fn window() -> WindowAttributes {
    Window::default_attributes()
        .with_title("grainfall")
        .with_inner_size(LogicalSize::new(1280, 720))
        .with_min_inner_size(LogicalSize::new(480, 320))
}

pub fn set_title(window: &Window, title: &str) {
    window.set_title(title);
}

pub fn adapter_name(gpu: &Gpu) -> String {
    gpu.adapter.get_info().name
}

pub fn loader() -> Loader {
    Loader::new()
}

pub fn load(path: &Path) -> Result<Loaded> {
    Ok(loader().load(path)?)
}

pub fn read_text(path: &Path) -> Result<String> {
    Ok(std::fs::read_to_string(path)?)
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Ok(files::replace(path, |out| out.write_all(bytes))?)
}

pub fn save(snapshot: &Snapshot, path: &Path) -> Result<()> {
    Ok(files::save(snapshot, path)?)
}

/// Shows the system's file picker. The world runs on meanwhile.
pub fn browse(picked: impl Fn(PathBuf) + Send + 'static) {
    let dialog = rfd::AsyncFileDialog::new().add_filter("Worlds", &["toml", "png", "grain"]);
    let choice = dialog.pick_file();
    std::thread::spawn(move || pollster::block_on(choice).map(|file| picked(file.path().into())));
}

/// Reports changes to some files for as long as the watcher lives.
pub fn watch(paths: &[PathBuf], changed: impl Fn() + Send + 'static) -> Result<Watcher> {
    let files: Vec<_> = paths.iter().map(|path| path.canonicalize()).collect::<Result<_, _>>()?;
    // Editors save by replacing the file, which only a watch on its folder survives.
    let folders = Vec::from_iter(files.iter().map(|file| file.parent().unwrap_or(file).to_owned()));
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let concerns = |event: &notify::Event| event.paths.iter().any(|path| files.contains(path));
        if event.is_ok_and(|event| !event.kind.is_access() && concerns(&event)) {
            changed();
        }
    })?;
    folders.iter().try_for_each(|folder| watcher.watch(folder, RecursiveMode::NonRecursive))?;
    Ok(watcher)
}

/// Does jobs on other threads.
#[derive(Default)]
pub struct Workers(Vec<JoinHandle<()>>);

impl Workers {
    pub fn start(&mut self, job: impl FnOnce() + Send + 'static) {
        self.0.retain(|worker| !worker.is_finished());
        self.0.push(std::thread::spawn(job));
    }

    pub fn wait(self) {
        self.0.into_iter().for_each(|worker| _ = worker.join());
    }
}

// The rest only a page needs. Here the command line, the terminal, winit's events, drivers that
// block while they compile, and `grainfall bench` do these jobs.

pub fn linked_scene() -> Option<String> {
    None
}

pub fn set_linked_scene(_: Option<&str>) {}

pub fn accept_drops(_: impl Fn(PathBuf) + 'static) {}

pub fn show_failure(_: &anyhow::Error) {}

pub fn begin_compiling() {}

pub fn show_compiled(_done: usize, _total: usize) {}

pub async fn end_compiling(_: &Gpu) -> Result<()> {
    Ok(())
}

pub async fn benchmark() {}
