//! The viewer's state, and what each command does to it.

use super::args::Args;
use super::brush::Brush;
use super::clock::{BEAT, Clock};
use super::commands::Command;
use super::message::{Message, Post};
use super::outputs::Outputs;
use super::overlays::Overlays;
use super::palette::Palette;
use super::revision::Revision;
use super::sandbox::{Job, Product, Sandbox};
use super::source::{Opened, SCENES, Source};
use super::stage::Stage;
use super::workshop::Workshop;
use super::{opening, palette};
use crate::backend::{Backend, software_notice};
use crate::host::{self, IN_BROWSER};
use anyhow::Result;
use grainfall::{Gpu, MaterialId, Materials, files};
use std::path::PathBuf;
use web_time::{Duration, Instant};

pub const MOST_TICKS_PER_FRAME: u32 = 32;
/// How long a file must be left alone before it is read again. Editors save in several writes.
const RELOAD_DELAY: Duration = Duration::from_millis(150);
/// How often a step is timed. That waits for the GPU, so it is not done on every frame.
const TIMING_INTERVAL: Duration = Duration::from_millis(500);
const NOTICE_TIME: Duration = Duration::from_secs(6);
/// How far an arrow key pans, in pixels.
const PAN_STEP: f32 = 48.0;

/// What may have to wait for the GPU, and so is put off until the interface has been laid out.
pub enum Errand {
    Open(Source),
    /// With the same in a scene's terms.
    Change(grainfall::Result<Materials>, Revision),
    Benchmark,
}

pub struct Viewer {
    pub gpu: Gpu,
    pub post: Post,
    pub errands: Vec<Errand>,
    pub adapter: String,
    pub on_cpu: bool,
    pub source: Source,
    pub watcher: Option<host::Watcher>,
    pub reload_at: Option<Instant>,
    pub sandbox: Sandbox,
    pub stage: Stage,
    pub brush: Brush,
    pub overlays: Overlays,
    pub outputs: Outputs,
    pub workshop: Workshop,
    pub palette: Palette,

    clock: Clock,
    /// Whether each frame is one beat of the clock, however long it takes.
    scripted: bool,
    pub paused: bool,
    single_steps: u64,
    pub ticks_per_frame: u32,
    pub tick_time: Duration,
    next_timing: Instant,

    pub show_panels: bool,
    /// Whether the user is being asked for `path`.
    pub asks_path: bool,
    pub path: String,
    /// Shown until it is dismissed or a file opens.
    pub error: Option<String>,
    /// Shown until the given time.
    pub notice: Option<(String, Instant)>,
    pub wants_screenshot: bool,
    pub wants_exit: bool,
}

impl Viewer {
    pub async fn new(
        gpu: Gpu,
        first: Opened,
        post: Post,
        args: &Args,
        progress: impl FnMut(usize, usize),
    ) -> Result<Self> {
        let notice =
            software_notice(args.backend, &gpu).inspect(|notice| note!("notice: {notice}"));
        let on_cpu = notice.is_some() || args.backend == Some(Backend::Cpu);
        let adapter = host::adapter_name(&gpu);
        let sandbox =
            opening::sandbox(&gpu, on_cpu, None, first.snapshot, &first.source, progress).await?;
        let mut viewer = Self {
            adapter: if on_cpu { format!("CPU, drawn by {adapter}") } else { adapter },
            on_cpu,
            source: first.source.clone(),
            errands: Vec::new(),
            watcher: None,
            reload_at: None,
            stage: Stage::new(sandbox.world.grid()),
            sandbox,
            brush: Brush::default(),
            overlays: Overlays::default(),
            outputs: Outputs::new(post.clone()),
            workshop: Workshop::default(),
            palette: Palette::default(),
            clock: Clock::default(),
            scripted: args.frames.is_some(),
            paused: false,
            single_steps: 0,
            ticks_per_frame: 1,
            tick_time: Duration::ZERO,
            next_timing: Instant::now() + TIMING_INTERVAL,
            show_panels: true,
            asks_path: false,
            path: String::new(),
            error: None,
            notice: None,
            wants_screenshot: false,
            wants_exit: false,
            gpu,
            post,
        };
        viewer.announce(first.source, &first.included, first.notice);
        Ok(viewer)
    }

    pub fn title(&self) -> String {
        let paused = if self.paused { " (paused)" } else { "" };
        let recording = if self.sandbox.is_recording() { " (recording)" } else { "" };
        format!("{}{paused}{recording} - grainfall", self.source.name())
    }

    pub fn obey(&mut self, command: Command) {
        let around = |index: usize, by: i8, count: usize| {
            (index as isize + isize::from(by)).rem_euclid(count as isize) as usize
        };
        let materials = self.sandbox.world.materials().iter().len();
        match command {
            Command::Pause => self.paused ^= true,
            Command::Step => (self.paused, self.single_steps) = (true, self.single_steps + 1),
            Command::Speed(change) => {
                let now = self.ticks_per_frame;
                let wanted = if change > 0 { now * 2 } else { now / 2 };
                self.ticks_per_frame = wanted.clamp(1, MOST_TICKS_PER_FRAME);
            }
            Command::Reset => self.replace_cells(Job::Reset),
            Command::Clear => self.replace_cells(Job::Clear),
            Command::Undo => self.sandbox.push(Job::Undo),
            Command::Use(tool) => self.brush.tool = tool,
            Command::Material(id) if usize::from(id) < materials => {
                self.brush.material = MaterialId::new(id);
            }
            Command::Material(_) => {}
            Command::NextMaterial(by) => {
                let offered =
                    Vec::from_iter(self.sandbox.materials().matching(palette::is_offered).iter());
                let at = offered.iter().position(|&id| id == self.brush.material).unwrap_or(0);
                let next = offered.get(around(at, by, offered.len().max(1)));
                self.brush.material = next.copied().unwrap_or_default();
            }
            Command::BrushSize(direction) => self.brush.resize(direction),
            Command::Overwrite => self.brush.overwrite ^= true,
            Command::Zoom(direction) => self.stage.zoom(2.0 * f32::from(direction)),
            Command::Pan(x, y) => self.stage.pan([x, y].map(|v| f32::from(v) * PAN_STEP)),
            Command::Fit => self.stage.fit(),
            Command::AwakeTiles => self.overlays.awake_tiles ^= true,
            Command::DirtyChunks => self.overlays.dirty_chunks ^= true,
            Command::Colliders => self.overlays.colliders ^= true,
            Command::HeatView => self.stage.heat_view ^= true,
            Command::FullLight => self.stage.full_light ^= true,
            Command::NextScene(by) => self.open(Source::BuiltIn(match *self.next_source() {
                Source::BuiltIn(index) => around(index, by, SCENES.len()),
                Source::File(_) => 0,
            })),
            Command::Scene(index) => self.open(Source::BuiltIn(index)),
            Command::Editor => self.workshop.is_open ^= true,
            Command::WriteScene => self.write_scene(),
            Command::Open if !IN_BROWSER => self.asks_path = true,
            Command::Open | Command::Browse => {
                self.asks_path = false;
                let post = self.post.clone();
                host::browse(move |path| _ = post.send_event(Message::Picked(path)));
            }
            Command::Save => self.sandbox.push(Job::Save),
            Command::Record if self.sandbox.is_recording() => self.sandbox.push(Job::StopRecording),
            // Better refused now than when the recording is over.
            Command::Record => {
                match files::check_savable(self.sandbox.start(), "replay".as_ref()) {
                    Ok(()) => self.sandbox.push(Job::StartRecording),
                    Err(error) => self.error = Some(error.to_string()),
                }
            }
            Command::Screenshot => self.wants_screenshot = true,
            Command::HidePanels => self.show_panels ^= true,
            Command::Dismiss => (self.error, self.notice) = (None, None),
            Command::Benchmark => self.errands.push(Errand::Benchmark),
            Command::Quit => self.wants_exit = !IN_BROWSER,
        }
    }

    pub fn receive(&mut self, message: Message) {
        match message {
            Message::Woken => {}
            Message::FileChanged => self.reload_at = Some(Instant::now() + RELOAD_DELAY),
            Message::Picked(path) => self.open_file(path),
            Message::Written(Ok(done)) => self.notify(done),
            Message::Written(Err(error)) => self.error = Some(format!("{error:#}")),
        }
    }

    pub fn open_file(&mut self, path: PathBuf) {
        self.open(Source::File(path));
    }

    fn open(&mut self, source: Source) {
        self.errands.push(Errand::Open(source));
    }

    /// What will be shown once the errands have been run.
    fn next_source(&self) -> &Source {
        if let Some(Errand::Open(source)) = self.errands.last() { source } else { &self.source }
    }

    /// Returns whether there were any.
    pub async fn run_errands(&mut self) -> bool {
        let errands = std::mem::take(&mut self.errands);
        let any = !errands.is_empty();
        for errand in errands {
            match errand {
                Errand::Open(source) => self.load(&source, false).await,
                Errand::Change(materials, revision) => {
                    if self.change_materials(materials).await {
                        self.workshop.revision.absorb(revision);
                    }
                }
                Errand::Benchmark => host::benchmark().await,
            }
        }
        any
    }

    /// Applies the frame's edits, and runs the ticks that are due.
    pub async fn advance(&mut self) -> Result<()> {
        let now = Instant::now();
        let bounds = self.sandbox.world.grid().bounds();
        self.sandbox.watch(self.stage.pointed_cell().filter(|&cell| bounds.contains(cell)))?;
        self.sandbox.run_jobs().await?;
        // A replay can add materials, which going back takes away again.
        if self.sandbox.materials().get(self.brush.material).is_none() {
            self.brush.material = MaterialId::SAND;
            self.brush.lift();
        }

        let moving =
            self.brush.is_down() || self.sandbox.hand.is_some() || !self.sandbox.is_resting();
        self.sandbox.running = moving && !self.paused;
        let mut ticks = std::mem::take(&mut self.single_steps);
        if !self.sandbox.running {
            self.clock.stop();
        } else if self.scripted {
            ticks += u64::from(self.ticks_per_frame);
        } else {
            ticks += self.clock.take(now, self.ticks_per_frame, self.tick_time);
        }
        if ticks > 0
            && let Some(edit) = self.brush.hold(self.sandbox.world.materials())
        {
            self.sandbox.push(Job::Edit(edit));
        }
        if ticks > 0 && now >= self.next_timing {
            self.wait_timed_step(ticks).await?;
        } else {
            self.step(ticks).await?;
        }
        self.write_products();
        Ok(())
    }

    /// The time of day that a tick stands for. `None` while paused.
    pub fn tick_length(&self) -> Option<Duration> {
        (!self.paused).then(|| BEAT / self.ticks_per_frame.max(1))
    }

    /// When to draw again if nothing is touched. `None` is never.
    pub fn next_frame(&self) -> Option<Instant> {
        let busy = (self.scripted || self.sandbox.is_busy()).then(Instant::now);
        let beat = self.sandbox.running.then(|| self.clock.next());
        let notice_ends = self.notice.as_ref().map(|(_, until)| *until);
        [busy, beat, self.reload_at, notice_ends].into_iter().flatten().min()
    }

    /// Completes any recording or save before the viewer exits.
    pub async fn finish(mut self) -> Result<()> {
        let outcome = self.sandbox.wait_finish().await;
        self.write_products();
        self.outputs.wait();
        Ok(outcome?)
    }

    async fn step(&mut self, ticks: u64) -> Result<()> {
        let Some(spray) = self.brush.spray(self.sandbox.world.mirror()).filter(|_| ticks > 0)
        else {
            return Ok(self.sandbox.step(ticks).await?);
        };
        // Once a frame would break a jet into pellets.
        for _ in 0..ticks {
            self.sandbox.push(Job::Edit(spray.clone()));
            self.sandbox.step(1).await?;
        }
        Ok(())
    }

    async fn wait_timed_step(&mut self, ticks: u64) -> Result<()> {
        self.gpu.wait_async().await?;
        let start = Instant::now();
        self.step(ticks).await?;
        self.gpu.wait_async().await?;
        self.tick_time = start.elapsed() / ticks as u32;
        self.next_timing = Instant::now() + TIMING_INTERVAL;
        Ok(())
    }

    pub fn write_products(&mut self) {
        for product in std::mem::take(&mut self.sandbox.products) {
            let path = match product {
                Product::Save(snapshot) => self.outputs.save(snapshot),
                Product::Replay { start, end } => self.outputs.replay(*start, &end),
            };
            self.path = path.display().to_string();
        }
    }

    /// Runs a job that replaces every cell, so that it can be undone.
    pub fn replace_cells(&mut self, job: Job) {
        self.sandbox.push(Job::Checkpoint);
        self.sandbox.push(job);
    }

    pub fn notify(&mut self, text: String) {
        self.notice = Some((text, Instant::now() + NOTICE_TIME));
    }
}
