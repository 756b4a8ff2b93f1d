//! A running world, on either backend.

mod blasts;
mod bodies;
mod change;
pub(crate) mod characters;
mod checksum;
mod cuts;
mod display;
mod mirror;
pub(crate) mod motions;
#[cfg(feature = "net")]
mod net;
mod on_cpu;
mod on_gpu;
mod options;
mod profile;
mod readout;
mod recording;
mod reports;
mod results;
mod schedule;
mod shaders;
mod start;
mod state;
mod tick;
#[cfg(test)]
mod validation;
mod view;
pub(crate) mod window;

pub use checksum::Checksum;
pub use options::WorldOptions;
pub use results::{PassTime, Removal, Stats};
pub use shaders::Shaders;
pub use view::WorldView;

use crate::base::error::check_range;
use crate::base::limits::{MAX_PENDING_EDITS, MAX_WATCHED_REGIONS};
use crate::edit::check::check_all;
use crate::engine::gpu::browser::check_can_wait;
use crate::sim::bodies::edit::BodyEdit;
use crate::{
    Bitmap, ChunkPos, Edit, EditId, Error, Event, Grid, Materials, Mirror, Rect, Result,
    ScheduledEdit, Snapshot,
};
use on_cpu::OnCpu;
use on_gpu::OnGpu;
use recording::Recording;
use state::State;

/// A running world. The same calls drive it on the GPU and on the CPU, with the same results.
///
/// Each frame: [`collect`](Self::collect), read the [`mirror`](Self::mirror), [`edit`](Self::edit),
/// [`step`](Self::step) into your encoder, draw, and submit. Only calls with `wait` in their names
/// wait for the GPU, and those that compile: making a world, and the rare edit that takes
/// [other shaders](Edit::change_materials). Worlds can share a device, and one may be dropped at any time.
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
    materials_changed: bool,
}

enum Backend {
    Cpu(Box<OnCpu>),
    Gpu(Box<OnGpu>),
}

impl World {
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
        self.admit()?;
        edit.check(self.materials())?;
        edit.check_now(self.grid(), self.body_table())?;
        if let Some(new) = edit.new_materials() {
            check_all(
                &self.state.schedule.remaining(self.tick()),
                &self.materials().changed_to(new)?,
            )?;
        }
        let id = self.state.next_edit.take();
        let copy = self.state.recording.is_some().then(|| edit.clone());
        self.apply(id, edit)?;
        // Not the tick from before: a change of materials waits, and may learn of a step to undo.
        let tick = self.tick();
        if let Some((recording, edit)) = self.state.recording.as_mut().zip(copy) {
            recording.add(tick, id, edit);
        }
        Ok(id)
    }

    /// Applies an edit, which must already have been checked.
    fn apply(&mut self, id: EditId, edit: Edit) -> Result<()> {
        self.provide_for(&edit)?;
        if let Some(change) = edit.window_move() {
            self.state.stream.stage += 1;
            self.note_crossings(change);
        }
        if let Some((body, _)) = edit.body_edit().and_then(BodyEdit::makes) {
            self.forget_body(body);
        }
        // To a backend, a change of materials is an edit that wakes every tile.
        let wakes = edit.new_materials().map(|new| self.change_materials(new)).transpose()?;
        if wakes == Some(false) && !edit.reported {
            return Ok(());
        }
        match &mut self.backend {
            Backend::Cpu(cpu) => cpu.edit(&mut self.state, id, &edit),
            Backend::Gpu(gpu) => gpu.edit(&mut self.state, id, edit),
        }
        Ok(())
    }

    /// Whether it keeps a copy of all that is given to [`edit`](Self::edit), by you or on your behalf, as
    /// [bodies](crate::bodies) are moved. That makes a replay, or what a server sends its clients.
    ///
    /// The edits that you have yet to take follow the world when it goes back. Those after a step that is
    /// undone move to the tick at which they are now made, and a [`restore`](Self::restore) drops
    /// those that came after its snapshot.
    pub fn set_recording(&mut self, recording: bool) {
        self.state.recording = recording.then(|| self.state.recording.take().unwrap_or_default());
    }

    /// The edits [recorded](Self::set_recording) since the last call, in order, each with its tick.
    pub fn take_recorded_edits(&mut self) -> Vec<ScheduledEdit> {
        // A dropped step changes their ticks. Any failure is kept, for the next call that can return it.
        _ = self.absorb();
        self.state.recording.as_mut().map(Recording::take).unwrap_or_default()
    }

    /// Adds an edit to those still to come. Ticks that have already been stepped are left out.
    ///
    /// # Errors
    /// As for [`edit`](Self::edit).
    pub fn schedule(&mut self, mut scheduled: ScheduledEdit) -> Result<()> {
        self.admit()?;
        scheduled.ticks.start = scheduled.ticks.start.max(self.tick());
        self.state.schedule.check(&scheduled, self.state.bitmap.materials())?;
        self.provide_for(&scheduled.edit)?;
        self.state.schedule.add(self.state.next_edit.take(), scheduled, self.state.clock.tick);
        Ok(())
    }

    /// The edits that still have ticks to come, whether they were [scheduled](Self::schedule) or came
    /// with a snapshot, each with the id that its [reports](Removal) carry. The newest is last.
    pub fn scheduled(&self) -> impl DoubleEndedIterator<Item = (EditId, &ScheduledEdit)> {
        self.state.schedule.unfinished(self.state.clock.tick)
    }

    /// Fails if too many edits and reports are pending to accept another edit.
    fn admit(&mut self) -> Result<()> {
        self.absorb()?;
        let unfinished = self.gpu().map_or(0, OnGpu::pending_edits);
        let pending = unfinished
            + self.state.schedule.len()
            + self.state.reports.len()
            + self.state.checksums.len();
        check_range("the number of pending edits", pending + 1, 0..=MAX_PENDING_EDITS)
    }

    /// Gives the world the passes and the buffers that an edit needs.
    fn provide_for(&mut self, edit: &Edit) -> Result<()> {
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
    /// `wait` undoes the step: its ticks never happened, and its edits are queued again. A change of
    /// materials stands, and a step that comes to one which takes other shaders submits itself.
    ///
    /// # Errors
    /// If more than [`MAX_TICKS_PER_STEP`](crate::limits::MAX_TICKS_PER_STEP) would have to be
    /// recorded; or as for [`collect`](Self::collect), with which it begins. A step that has left out a
    /// scheduled edit runs to its end, and then returns [`Error::EditRefused`] for the first. In a browser a step stops
    /// with [`Error::Behind`] at a change that takes other shaders, and a later one carries on from there.
    pub fn step<'a>(
        &mut self,
        encoder: impl Into<Option<&'a mut wgpu::CommandEncoder>>,
        ticks: u64,
    ) -> Result<()> {
        self.run(encoder.into(), ticks)?;
        self.state.take_refusal()
    }

    fn run(&mut self, mut encoder: Option<&mut wgpu::CommandEncoder>, ticks: u64) -> Result<()> {
        let mut run = |Self { state, backend, .. }: &mut Self, ticks, own: bool| match backend {
            Backend::Cpu(cpu) => cpu.step(state, ticks, |_| {}),
            Backend::Gpu(gpu) => gpu.step(state, encoder.as_deref_mut().filter(|_| !own), ticks),
        };
        if ticks == 0 || self.state.schedule.next_change().is_none() {
            return run(self, ticks, false);
        }
        self.collect()?;
        let end = self.state.end_of_step(ticks)?;
        let own = self.will_rebuild(end);
        if own {
            self.prepare_to_submit()?;
        }
        self.run_in_parts(end, |world, ticks| run(world, ticks, own))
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
    /// As for [`collect`](Self::collect), or if a step's encoder has not been submitted. A browser
    /// cannot block, so there a GPU world returns [`Error::Unsupported`].
    pub fn wait(&mut self) -> Result<()> {
        self.gpu().map_or(Ok(()), |_| check_can_wait())?;
        pollster::block_on(self.wait_async())
    }

    /// [`wait`](Self::wait) for code that also runs in a browser. There it yields to the event loop, and
    /// elsewhere it blocks. A [requested](Self::request_snapshot) snapshot has arrived once it is done.
    ///
    /// # Errors
    /// As for [`collect`](Self::collect), or if a step's encoder has not been submitted.
    pub async fn wait_async(&mut self) -> Result<()> {
        match &mut self.backend {
            Backend::Cpu(_) => self.run(None, 0),
            Backend::Gpu(gpu) => gpu.wait(&mut self.state).await,
        }
    }

    /// The cells and flags as the CPU knows them, as of the mirror's own [`tick`](Bitmap::tick) and
    /// with every later [`edit`](Self::edit) on top.
    ///
    /// A GPU world's mirror holds the terrain and the bodies, and every cell of the [watched](Self::watch)
    /// regions; the rest reads as air. It is a frame or two behind, and a change to thousands of
    /// tiles takes a few frames more. A CPU world's mirror is whole and current.
    pub fn mirror(&self) -> Mirror<'_> {
        let State { bitmap, epoch, .. } = &self.state;
        Mirror { bitmap, whole_tiles: self.gpu().map(OnGpu::whole_tiles), epoch: *epoch }
    }

    /// The whole state of a world on the CPU, without the copy that a snapshot takes. `None` on the GPU.
    pub fn bitmap(&self) -> Option<&Bitmap> {
        self.gpu().is_none().then_some(&self.state.bitmap)
    }

    /// Sets the regions that have [events](Self::take_events) of their own, and in which the mirror
    /// holds every cell. For that they are rounded out to whole tiles, and only tiles that change are read back.
    ///
    /// # Errors
    /// If there are more than [`MAX_WATCHED_REGIONS`].
    pub fn watch(&mut self, regions: &[Rect]) -> Result<()> {
        check_watched(regions)?;
        regions.clone_into(&mut self.state.watched);
        if let Backend::Gpu(gpu) = &mut self.backend {
            gpu.watch(&self.state);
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

    /// What has happened in the steps that have been collected, in a world made
    /// [with events](WorldOptions::with_events). The same steps give the same on both backends.
    ///
    /// A step has at most [`MAX_EVENTS`](crate::limits::MAX_EVENTS), the whole world's first and then each
    /// region's. The last 65,536 wait to be taken.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.state.events.drain(..).collect()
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

    /// A GPU world's shaders, for [the next one](Self::on_shaders).
    pub fn shaders(&self) -> Option<Shaders> {
        self.gpu().map(|gpu| Shaders(gpu.engine.cache.clone()))
    }

    /// What the world has cost on the GPU.
    pub fn stats(&self) -> Stats {
        self.state.stats
    }

    /// Lets a CPU world be [drawn](crate::render) on a device. From now on each step sends it the tiles
    /// that changed, in a submit of its own. For a world that is already there, this does nothing.
    ///
    /// # Errors
    /// If the world is on another device, or too large for this one.
    pub fn show_on(&mut self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<()> {
        match (self.known_view().map(|view| view.device() == device), &mut self.backend) {
            (Some(true), _) => Ok(()),
            (None, Backend::Cpu(cpu)) => cpu.show_on(device, queue, &mut self.state),
            _ => Err(Error::Unsupported("the world is on another device".into())),
        }
    }

    /// A handle with which another thread can draw this world.
    ///
    /// # Errors
    /// [`Error::Unsupported`] for a world on the CPU that is not [shown](Self::show_on).
    pub fn view(&self) -> Result<WorldView> {
        self.known_view().cloned().ok_or_else(|| {
            Error::Unsupported(
                "shaders cannot read a world on the CPU; use World::show_on or World::on_gpu"
                    .into(),
            )
        })
    }

    fn known_view(&self) -> Option<&WorldView> {
        match &self.backend {
            Backend::Cpu(cpu) => cpu.view(),
            Backend::Gpu(gpu) => Some(&gpu.view),
        }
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
