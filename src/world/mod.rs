//! A running world, on either backend.

mod bodies;
mod mirror;
mod on_cpu;
mod on_gpu;
mod options;
mod profile;
mod reports;
mod results;
mod schedule;
mod state;
mod view;

pub use options::WorldOptions;
pub use results::{EditId, PassTime, Removal, Stats};
pub use view::WorldView;

use crate::error::check_range;
use crate::gpu::{GpuEngine, Sizes};
use crate::limits::{MAX_PENDING_EDITS, MAX_WATCHED_REGIONS};
use crate::rules::{Needs, Rules};
use crate::{
    Bitmap, ChunkPos, Edit, Error, Grid, Materials, Rect, Result, ScheduledEdit, Snapshot,
};
use on_cpu::OnCpu;
use on_gpu::OnGpu;
use state::State;

/// A running world. The same calls drive it on the GPU and on the CPU, with the same results.
///
/// Each frame: [`collect`](Self::collect), read the [`mirror`](Self::mirror), [`edit`](Self::edit),
/// [`step`](Self::step) into your encoder, draw, and submit. Only calls with `wait` in their names
/// wait for the GPU. Worlds can share a device, and one may be dropped at any time.
///
/// ```
/// use grainfall::{Bitmap, Edit, Grid, MaterialId, Materials, Shape, World};
///
/// let mut world = World::on_cpu(Bitmap::new(Grid::new(64, 64)?, Materials::default()))?;
/// world.edit(Edit::paint(Shape::circle((32, 8), 4), MaterialId::SAND))?;
/// world.step(None, 200)?;
/// assert!(world.is_settled());
/// assert_eq!(world.mirror().material((32, 63)), MaterialId::SAND);
/// # Ok::<(), grainfall::Error>(())
/// ```
pub struct World {
    state: State,
    backend: Backend,
    recording: Option<Vec<ScheduledEdit>>,
}

enum Backend {
    Cpu(Box<OnCpu>),
    Gpu(Box<OnGpu>),
}

impl World {
    /// Runs a world on your device, which needs no optional feature and only the default limits.
    ///
    /// This makes pipelines for the world's size and materials, so call it while loading. Some
    /// drivers, lavapipe among them, compile a pass only when it first runs: the first step, the
    /// first edit and the first fire can each be slow until the driver's cache holds them.
    ///
    /// # Errors
    /// If the world is too large for the device's limits, or one of its edits is invalid.
    pub fn on_gpu(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        start: impl Into<Snapshot>,
    ) -> Result<Self> {
        Self::on_gpu_with(device, queue, start, WorldOptions::default())
    }

    /// [`on_gpu`](Self::on_gpu), with options.
    ///
    /// # Errors
    /// As for [`on_gpu`](Self::on_gpu), or if an option is past the [`limits`](crate::limits).
    pub fn on_gpu_with(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        start: impl Into<Snapshot>,
        options: WorldOptions,
    ) -> Result<Self> {
        let start = start.into();
        Self::check_fits(device, start.bitmap.grid(), start.bitmap.materials())?;
        let mut state = first_state(start, &options)?;
        let engine = GpuEngine::new(device, queue, &state.bitmap)?;
        let backend = Backend::Gpu(Box::new(OnGpu::new(engine, &mut state, &options.watched)?));
        Ok(Self { state, backend, recording: None })
    }

    /// Runs a world on the CPU, with the vector instructions that it has and, with the `threads`
    /// feature, on rayon's current thread pool.
    ///
    /// # Errors
    /// If one of its edits is invalid.
    pub fn on_cpu(start: impl Into<Snapshot>) -> Result<Self> {
        Self::on_cpu_with(start, WorldOptions::default())
    }

    /// Runs a world on the plain CPU twin: one thread, one block at a time. It is slower, and is the
    /// reference that the other backends are tested against.
    ///
    /// # Errors
    /// If one of its edits is invalid.
    pub fn on_plain_cpu(start: impl Into<Snapshot>) -> Result<Self> {
        Self::on_cpu_with(start, WorldOptions::default().with_plain_cpu(true))
    }

    /// [`on_cpu`](Self::on_cpu), with options.
    ///
    /// # Errors
    /// If one of its edits is invalid, or an option is past the [`limits`](crate::limits).
    pub fn on_cpu_with(start: impl Into<Snapshot>, options: WorldOptions) -> Result<Self> {
        let state = first_state(start.into(), &options)?;
        let backend = Backend::Cpu(Box::new(OnCpu::new(&state, options.plain_cpu)));
        Ok(Self { state, backend, recording: None })
    }

    /// Says, without allocating anything, whether a device can hold a world.
    ///
    /// # Errors
    /// [`Error::TooLargeForDevice`] if it cannot.
    pub fn check_fits(device: &wgpu::Device, grid: Grid, materials: &Materials) -> Result<()> {
        Sizes::new(grid, materials)
            .check_fits(Needs::most(&Rules::new(materials)), &device.limits())
    }

    /// The size, and the chunks.
    pub fn grid(&self) -> Grid {
        self.state.bitmap.grid()
    }

    /// The material registry.
    pub fn materials(&self) -> &Materials {
        self.state.bitmap.materials()
    }

    /// How many ticks have been stepped. The GPU and the mirror may be behind.
    pub fn tick(&self) -> u64 {
        self.state.clock.tick
    }

    /// Applies an edit before the next tick. The mirror shows it at once; the GPU gets it with the
    /// next step, which may be of 0 ticks.
    ///
    /// Outside the [watched](Self::watch) regions a GPU world's mirror cannot tell air from sand or
    /// water. There, an edit that tells them apart, as [`only_air`](Edit::only_air) does, fills
    /// what looks like air only once the GPU has answered.
    ///
    /// # Errors
    /// If it names an unregistered material or a body that is gone, or is past the
    /// [`limits`](crate::limits).
    pub fn edit(&mut self, edit: Edit) -> Result<EditId> {
        self.admit(&edit, true)?;
        let (id, tick) = (self.state.next_edit.take(), self.tick());
        if let Some(recording) = &mut self.recording {
            recording.push(ScheduledEdit::new(edit.clone(), tick..tick.saturating_add(1)));
        }
        match &mut self.backend {
            Backend::Cpu(cpu) => cpu.edit(&mut self.state, id, &edit),
            Backend::Gpu(gpu) => gpu.edit(&mut self.state, id, edit),
        }
        Ok(id)
    }

    /// Whether it keeps a copy of all that is given to [`edit`](Self::edit), by you or on your behalf, as
    /// [bodies](crate::bodies) are moved. That makes a replay, or what a server sends its clients.
    pub fn set_recording(&mut self, recording: bool) {
        self.recording = recording.then(|| self.recording.take().unwrap_or_default());
    }

    /// The edits [recorded](Self::set_recording) since the last call, in order, each with its tick.
    pub fn take_recorded_edits(&mut self) -> Vec<ScheduledEdit> {
        self.recording.as_mut().map(std::mem::take).unwrap_or_default()
    }

    /// Adds an edit to those still to come. Ticks that have already been stepped are left out.
    ///
    /// # Errors
    /// As for [`edit`](Self::edit).
    pub fn schedule(&mut self, scheduled: ScheduledEdit) -> Result<()> {
        self.admit(&scheduled.edit, false)?;
        self.state.schedule.add(self.state.next_edit.take(), scheduled, self.state.clock.tick);
        Ok(())
    }

    /// The edits that still have ticks to come, whether they were [scheduled](Self::schedule) or came
    /// with a snapshot, each with the id that its [reports](Removal) carry. The newest is last.
    pub fn scheduled(&self) -> impl DoubleEndedIterator<Item = (EditId, &ScheduledEdit)> {
        self.state.schedule.unfinished(self.state.clock.tick)
    }

    /// Which bodies there will be is known only for an edit that is made `now`.
    fn admit(&mut self, edit: &Edit, now: bool) -> Result<()> {
        self.absorb()?;
        edit.check(self.materials())?;
        let unfinished = self.gpu().map_or(0, OnGpu::pending_edits);
        let pending = unfinished + self.state.schedule.len() + self.state.reports.len();
        check_range("the number of pending edits", pending + 1, 0..=MAX_PENDING_EDITS)?;
        if let Some(edit) = edit.body_edit().filter(|_| now) {
            self.body_table().check(edit)?;
        }
        let needs = self.state.needs_with(edit);
        if needs != self.state.needs {
            self.gpu().map_or(Ok(()), |gpu| gpu.engine.check_fits(needs))?;
            self.state.set_needs(needs);
        }
        Ok(())
    }

    /// Runs some ticks.
    ///
    /// A GPU world records them into `encoder`, which you submit; or, given `None`, submits them
    /// itself, in parts short enough for a driver's watchdog. A world known to be at rest records
    /// nothing. A CPU world runs them now and ignores the encoder.
    ///
    /// Submit a world's steps in the order that you recorded them. If you drop the encoder instead,
    /// or wgpu rejects the submit for an invalid command of yours, the next `step`, `collect` or
    /// `wait` undoes the step: its ticks never happened, and its edits are queued again.
    ///
    /// # Errors
    /// If more than [`MAX_TICKS_PER_STEP`](crate::limits::MAX_TICKS_PER_STEP) would have to be
    /// recorded; or as for [`collect`](Self::collect), with which it begins.
    pub fn step<'a>(
        &mut self,
        encoder: impl Into<Option<&'a mut wgpu::CommandEncoder>>,
        ticks: u64,
    ) -> Result<()> {
        match &mut self.backend {
            Backend::Cpu(cpu) => cpu.step(&mut self.state, ticks, |_| {}),
            Backend::Gpu(gpu) => gpu.step(&mut self.state, encoder.into(), ticks),
        }
    }

    /// Brings the mirror up to date with whatever the GPU has finished. Collecting late or seldom
    /// loses nothing. It polls the device, so your own callbacks may run in it.
    ///
    /// # Errors
    /// If the device is lost, or if a step has run without one that was recorded before it.
    pub fn collect(&mut self) -> Result<()> {
        match &mut self.backend {
            Backend::Cpu(_) => Ok(()),
            Backend::Gpu(gpu) => gpu.collect(&mut self.state),
        }
    }

    /// Waits until every step and edit is done, and the mirror shows the result.
    ///
    /// # Errors
    /// As for [`collect`](Self::collect), or if a step's encoder has not been submitted.
    pub fn wait(&mut self) -> Result<()> {
        match &mut self.backend {
            Backend::Cpu(_) => self.step(None, 0),
            Backend::Gpu(gpu) => gpu.wait(&mut self.state),
        }
    }

    /// The cells and flags as the CPU knows them, as of the mirror's own [`tick`](Bitmap::tick) and
    /// with every later [`edit`](Self::edit) on top.
    ///
    /// A GPU world's mirror holds the static cells, and every cell of the [watched](Self::watch)
    /// regions; the rest reads as air. It is a frame or two behind, and a change to thousands of
    /// tiles takes a few frames more. A CPU world's mirror is the world itself.
    pub fn mirror(&self) -> &Bitmap {
        &self.state.bitmap
    }

    /// Sets the regions in which the mirror holds every cell. They are rounded out to whole tiles,
    /// and only tiles that change are read back.
    ///
    /// # Errors
    /// If there are more than [`MAX_WATCHED_REGIONS`].
    pub fn watch(&mut self, regions: &[Rect]) -> Result<()> {
        check_watched(regions)?;
        if let Backend::Gpu(gpu) = &mut self.backend {
            gpu.watch(regions);
        }
        Ok(())
    }

    /// [`Bitmap::take_dirty_chunks`] on the mirror.
    pub fn take_dirty_chunks(&mut self) -> Vec<ChunkPos> {
        self.state.bitmap.take_dirty_chunks()
    }

    /// [`Bitmap::take_visual_dirty_chunks`] on the mirror.
    pub fn take_visual_dirty_chunks(&mut self) -> Vec<ChunkPos> {
        self.state.bitmap.take_visual_dirty_chunks()
    }

    /// [`Bitmap::clear_dirty`] on the mirror.
    pub fn clear_dirty(&mut self, chunk: ChunkPos) {
        self.state.bitmap.clear_dirty(chunk);
    }

    /// [`Bitmap::clear_visual_dirty`] on the mirror.
    pub fn clear_visual_dirty(&mut self, chunk: ChunkPos) {
        self.state.bitmap.clear_visual_dirty(chunk);
    }

    /// The reports of [reported](Edit::reported) edits that have come in, in order.
    pub fn take_removals(&mut self) -> Vec<Removal> {
        self.state.reports.take()
    }

    /// Whether the world is known to be at rest, with its mirror current and no edit still to come.
    pub fn is_settled(&self) -> bool {
        let state = &self.state;
        let current = self.gpu().is_none_or(|gpu| gpu.is_current(state));
        current && state.bitmap.is_at_rest() && state.schedule.next_due(state.clock.tick).is_none()
    }

    /// Whether tiles at rest are passed over, as they are by default. Results are the same either way.
    pub fn set_sleeping(&mut self, sleeping: bool) {
        self.state.sleeping = sleeping;
    }

    /// Has the next step end with a snapshot, for [`take_snapshot`](Self::take_snapshot).
    ///
    /// # Errors
    /// If the device is known to be lost.
    pub fn request_snapshot(&mut self) -> Result<()> {
        self.absorb()?;
        self.state.snapshot_wanted = true;
        Ok(())
    }

    /// The newest requested snapshot, once it has been collected.
    pub fn take_snapshot(&mut self) -> Option<Snapshot> {
        self.state.snapshot.take()
    }

    /// The whole state now, with the chunks' flags.
    ///
    /// # Errors
    /// As for [`wait`](Self::wait).
    pub fn wait_snapshot(&mut self) -> Result<Snapshot> {
        self.wait()?;
        // One that was requested earlier stays for its own taker.
        let earlier = self.state.snapshot.take();
        self.state.snapshot_wanted = true;
        let waited = self.wait();
        let taken = std::mem::replace(&mut self.state.snapshot, earlier);
        waited.and(taken.ok_or(Error::StepNotSubmitted))
    }

    /// Goes back to a snapshot, keeping the buffers, pipelines, views and watched regions. The mirror
    /// shows it at once, and chunks that hold or held static cells become dirty. Reports and
    /// snapshots still on their way are dropped. Submit or drop any encoder with a step in it first.
    ///
    /// # Errors
    /// If the snapshot has another grid or other materials, which takes a new world.
    pub fn restore(&mut self, snapshot: impl Into<Snapshot>) -> Result<()> {
        let (snapshot, old) = (snapshot.into(), &self.state.bitmap);
        if snapshot.bitmap.grid() != old.grid() || snapshot.bitmap.materials() != old.materials() {
            return Err(Error::SnapshotMismatch);
        }
        let mut state = State {
            sleeping: self.state.sleeping,
            stats: self.state.stats,
            ..State::new(snapshot, self.state.next_edit)?
        };
        self.gpu().map_or(Ok(()), |gpu| gpu.engine.check_fits(state.needs))?;
        let statics = old.selector(old.materials().statics());
        for (x, y) in old.planes.block_rows() {
            state.bitmap.flags.rebuild(x, y, old.row_bits(&statics, x, y));
        }
        old.flags.dirty.iter().for_each(|(x, y)| state.bitmap.flags.dirty.set(x, y));
        match &mut self.backend {
            Backend::Cpu(cpu) => cpu.restore(&state),
            Backend::Gpu(gpu) => gpu.restore(&mut state)?,
        }
        self.state = state;
        Ok(())
    }

    /// What the world has cost on the GPU.
    pub fn stats(&self) -> Stats {
        self.state.stats
    }

    /// A handle with which another thread can draw this world.
    ///
    /// # Errors
    /// [`Error::Unsupported`] for a world on the CPU.
    pub fn view(&self) -> Result<WorldView> {
        self.gpu().map(|gpu| gpu.view.clone()).ok_or_else(|| {
            Error::Unsupported("shaders cannot read a world on the CPU; use World::on_gpu".into())
        })
    }

    /// Learns of dropped steps and failures, without polling the device.
    fn absorb(&mut self) -> Result<()> {
        match &mut self.backend {
            Backend::Cpu(_) => Ok(()),
            Backend::Gpu(gpu) => gpu.absorb(&mut self.state),
        }
    }

    fn gpu(&self) -> Option<&OnGpu> {
        match &self.backend {
            Backend::Cpu(_) => None,
            Backend::Gpu(gpu) => Some(gpu),
        }
    }
}

fn first_state(start: Snapshot, options: &WorldOptions) -> Result<State> {
    check_watched(&options.watched)?;
    Ok(State { sleeping: options.sleeping, ..State::new(start, EditId::FIRST)? })
}

fn check_watched(regions: &[Rect]) -> Result<()> {
    check_range("the number of watched regions", regions.len(), 0..=MAX_WATCHED_REGIONS)
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("World");
        fields
            .field("grid", &self.grid())
            .field("tick", &self.tick())
            .field("on_gpu", &self.gpu().is_some());
        fields.finish_non_exhaustive()
    }
}
