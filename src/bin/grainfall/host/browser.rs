//! A canvas, the files that the user has handed over, downloads, and one thread.

use super::page;
use anyhow::{Context, Result, anyhow};
use grainfall::files::{self, Loaded, Loader};
use grainfall::{Gpu, Snapshot};
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use wasm_bindgen::closure::Closure;
use winit::application::ApplicationHandler;
use winit::event_loop::EventLoop;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::{Window, WindowAttributes};

pub use page::{linked_scene, set_linked_scene};

/// What `page.js` hands over at once. Older files make way, or memory could run out.
const MOST_KEPT_BYTES: usize = 1 << 28;

thread_local! {
    /// What has been picked or dropped, and the scenes that have been written, oldest first.
    static FILES: RefCell<Vec<(PathBuf, Vec<u8>)>> = RefCell::default();
}

/// A page is not told when a file changes.
pub struct Watcher;

pub fn note(line: std::fmt::Arguments<'_>) {
    web_sys::console::log_1(&line.to_string().into());
}

/// Returns at once, and the `app` runs on.
pub fn run<M, A: ApplicationHandler<M> + 'static>(
    event_loop: EventLoop<M>,
    app: A,
) -> Result<Option<A>> {
    event_loop.spawn_app(app);
    Ok(None)
}

/// The page's style sheet sets its size.
pub fn window() -> WindowAttributes {
    Window::default_attributes().with_canvas(Some(page::canvas()))
}

pub fn set_title(_: &Window, title: &str) {
    page::set_title(title);
}

/// wgpu passes on only a description, which most browsers leave empty.
pub fn adapter_name(_: &Gpu) -> String {
    page::adapter_name()
}

pub fn loader() -> Loader {
    let add = |loader: Loader, (path, bytes): &(PathBuf, Vec<u8>)| loader.with_file(path, &**bytes);
    FILES.with_borrow(|files| files.iter().fold(Loader::new(), add))
}

pub fn load(path: &Path) -> Result<Loaded> {
    // All that the standard library can say here, of a picture that was not handed over.
    let absent = std::fs::read(path).err().map(|error| error.to_string()).unwrap_or_default();
    let remedy = "choose it together with the scene, which must name it with no folder";
    loader().load(path).map_err(|error| anyhow!(error.to_string().replace(&absent, remedy)))
}

pub fn read_text(path: &Path) -> Result<String> {
    let file = FILES.with_borrow(|files| files.iter().find(|(kept, _)| kept == path).cloned());
    Ok(String::from_utf8(file.context("open it again first")?.1)?)
}

pub fn exists(path: &Path) -> bool {
    FILES.with_borrow(|files| files.iter().any(|(kept, _)| kept == path))
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    page::download(&path.to_string_lossy(), bytes);
    // A later change goes into this text.
    if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("toml")) {
        keep(path.into(), bytes.into());
    }
    Ok(())
}

pub fn save(snapshot: &Snapshot, path: &Path) -> Result<()> {
    files::check_savable(snapshot, path)?;
    write(path, &files::encode(snapshot))
}

fn keep(path: PathBuf, bytes: Vec<u8>) {
    FILES.with_borrow_mut(|files| {
        files.retain(|(kept, _)| *kept != path);
        files.push((path, bytes));
        while files.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() > MOST_KEPT_BYTES {
            files.remove(0);
        }
    });
}

/// What is picked arrives as what is dropped does.
pub fn browse(_: impl Fn(PathBuf)) {
    page::browse();
}

pub fn accept_drops(open: impl Fn(PathBuf) + 'static) {
    let keep =
        Closure::<dyn Fn(_, _)>::new(|name: String, bytes: Vec<u8>| keep(name.into(), bytes));
    let open = Closure::<dyn Fn(_)>::new(move |name: String| open(name.into()));
    page::accept_files(keep.into_js_value(), open.into_js_value());
}

pub fn watch(_: &[PathBuf], _: impl Fn()) -> Result<Watcher> {
    Ok(Watcher)
}

/// Does each job at once.
#[derive(Default)]
pub struct Workers(());

impl Workers {
    pub fn start(&mut self, job: impl FnOnce()) {
        job();
    }

    pub fn wait(self) {}
}

pub fn show_failure(error: &anyhow::Error) {
    page::show_failure(&format!("{error:#}"));
}

/// A browser compiles in another process, and the canvas would merely stand still.
pub fn begin_compiling() {
    page::show_progress("Compiling shaders…", None);
}

pub fn show_compiled(done: usize, total: usize) {
    page::show_progress("Compiling shaders…", Some(done as f64 / total.max(1) as f64));
}

/// After a frame has been submitted.
pub async fn end_compiling(gpu: &Gpu) -> Result<()> {
    if page::shows_progress() {
        gpu.wait_async().await?;
        page::hide_progress();
    }
    Ok(())
}

/// Fills the page's report, until that is whole or the user closes it.
pub async fn benchmark() {
    page::open_report();
    let show = async |text: &str, status: &str, share| {
        page::show_report(text, status, share).await.is_truthy()
    };
    crate::bench::for_page(&page::browser_name(), show).await;
}
