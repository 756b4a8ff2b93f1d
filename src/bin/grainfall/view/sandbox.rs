//! The world being played with, with its undo history and its recording.
//!
//! Snapshots arrive from the GPU a frame or so after they are asked for. So that nothing waits for
//! them, everything that touches the world is a [`Job`], and jobs run in order when they can.

use super::hand::Hand;
use crate::behind;
use crate::physics::Physics;
use grainfall::colliders::Colliders;
use grainfall::islands::Search;
use grainfall::limits::MAX_PENDING_EDITS;
use grainfall::{
    Bitmap, CellPos, ChunkPos, Edit, Materials, Rect, Result, ScheduledEdit, Snapshot, World, files,
};
use std::collections::VecDeque;

/// The undo history holds about this many cells, in 1 to `MOST_UNDOS` snapshots.
const UNDO_CELLS: u64 = 1 << 26;
const MOST_UNDOS: u64 = 64;
/// The ticks that the GPU may be behind the bodies before it is waited for.
const DELAY: u64 = 1;
/// The tick at which a tap runs dry.
const FOR_GOOD: u64 = i64::MAX as u64;

pub enum Job {
    Edit(Edit),
    /// An edit before every tick from now on.
    Tap(Edit),
    /// Of materials, which an undo or a reset leaves as they are.
    Change(Materials),
    /// Remembers the world for an undo.
    Checkpoint,
    Undo,
    Reset,
    Clear,
    Save,
    StartRecording,
    /// Does nothing if there is no recording.
    StopRecording,
}

/// Something to write to a file.
pub enum Product {
    Save(Snapshot),
    /// `start` holds the recorded edits, and `end` is what they led to.
    Replay {
        start: Box<Snapshot>,
        end: Snapshot,
    },
}

/// What the snapshot on its way is for.
enum Purpose {
    Checkpoint { recorded: Option<usize> },
    Save,
    RecordingStart,
    RecordingEnd(Box<Snapshot>),
}

struct Checkpoint {
    snapshot: Snapshot,
    /// How many edits the current recording held. `None` if it had not begun.
    recorded: Option<usize>,
}

#[derive(Default)]
struct Recording {
    /// `None` until it arrives.
    start: Option<Snapshot>,
    edits: Vec<ScheduledEdit>,
}

pub struct Sandbox {
    pub world: World,
    physics: Physics,
    pub hand: Option<Hand>,
    /// The chunks whose colliders have been rebuilt, for whoever takes them.
    pub dirty: Vec<ChunkPos>,
    start: Snapshot,
    /// Whether the user has changed the materials.
    changed: bool,
    jobs: VecDeque<Job>,
    /// With how the bodies were moving when it was asked for.
    awaited: Option<Purpose>,
    history: VecDeque<Checkpoint>,
    recording: Option<Recording>,
    watched: Option<CellPos>,
    /// Whether the next step has something to do, even with no ticks.
    unsent: bool,
    /// Whether the mirror may be behind the GPU.
    stale: bool,
    /// Whether the world has settled and no job has run since. Merely watching another cell
    /// unsettles the mirror, and should not make time pass.
    resting: bool,
    /// Whether ticks ran in the last frame, or will in the next.
    pub running: bool,
    pub products: Vec<Product>,
}

impl Sandbox {
    pub fn new(world: World, start: Snapshot) -> Result<Self> {
        Ok(Self {
            world,
            physics: physics(&start)?,
            hand: None,
            dirty: Vec::new(),
            start,
            changed: false,
            jobs: VecDeque::new(),
            awaited: None,
            history: VecDeque::new(),
            recording: None,
            watched: None,
            unsent: true,
            stale: false,
            resting: false,
            running: false,
            products: Vec::new(),
        })
    }

    /// Makes `start` the world that a reset goes to, and gives `materials` to the running one. Returns
    /// whether it differs from the old start in anything else.
    pub async fn adopt(&mut self, start: Snapshot, materials: Materials) -> Result<bool> {
        self.push(Job::Change(materials));
        self.wait_jobs().await?;
        let [old, new] =
            [self.start.clone(), start].map(|one| one.with_materials(self.materials()));
        self.start = new?;
        Ok(!old.is_ok_and(|old| files::encode(&old) == files::encode(&self.start)))
    }

    pub fn materials(&self) -> &Materials {
        self.world.materials()
    }

    /// The world that a reset goes to.
    pub fn start(&self) -> &Snapshot {
        &self.start
    }

    pub fn colliders(&self) -> &Colliders {
        self.physics.bodies.terrain().colliders()
    }

    /// Takes hold of the body at a cell, if there is one.
    pub fn grab(&mut self, at: CellPos) {
        self.hand = Hand::grab(&self.physics, at);
    }

    pub fn push(&mut self, job: Job) {
        self.jobs.push_back(job);
    }

    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    pub fn is_resting(&self) -> bool {
        self.resting
    }

    pub fn can_undo(&self) -> bool {
        !self.history.is_empty()
    }

    /// Whether another frame is needed even if no tick runs.
    pub fn is_busy(&self) -> bool {
        self.stale && !self.running || self.awaited.is_some() || !self.jobs.is_empty()
    }

    /// Keeps one cell current in the mirror, whatever it holds.
    pub fn watch(&mut self, cell: Option<CellPos>) -> Result<()> {
        if cell != self.watched {
            self.world.watch(cell.map(|at| Rect::new(at.x, at.y, 1, 1)).as_slice())?;
            (self.watched, self.unsent) = (cell, true);
        }
        Ok(())
    }

    /// Takes in what the GPU has finished. Before the viewer goes to sleep, that must be all of it.
    pub async fn collect(&mut self) -> Result<()> {
        if self.stale && !self.running {
            self.world.wait_async().await?;
            self.stale = false;
        }
        self.world.collect()?;
        self.update_terrain()?;
        self.resting = (self.resting || self.world.is_settled() && !self.world.is_smoking())
            && self.physics.is_asleep(&self.world);
        if let Some(snapshot) = self.world.take_snapshot() {
            self.receive(snapshot);
        }
        Ok(())
    }

    /// Runs jobs until one has to wait for a snapshot.
    pub async fn run_jobs(&mut self) -> Result<()> {
        while let Some(job) = self.jobs.pop_front() {
            if self.awaited.is_some() && !matches!(job, Job::Edit(_)) {
                self.jobs.push_front(job);
                break;
            }
            self.run(job).await?;
        }
        Ok(())
    }

    /// Runs them all.
    pub async fn wait_jobs(&mut self) -> Result<()> {
        self.run_jobs().await?;
        while !self.jobs.is_empty() {
            self.world.wait_async().await?;
            self.collect().await?;
            self.run_jobs().await?;
        }
        Ok(())
    }

    /// Runs the jobs that can run, then `ticks`.
    pub async fn step(&mut self, ticks: u64) -> Result<()> {
        self.run_jobs().await?;
        if std::mem::take(&mut self.unsent) || ticks > 0 {
            self.stale = true;
            let mut left = ticks;
            while left > 0 && self.has_bodies() {
                self.hand.iter().for_each(|hand| hand.pull(&mut self.physics));
                self.update_terrain()?;
                self.physics.tick(&mut self.world).await?;
                behind::step(&mut self.world, 1).await?;
                left -= 1;
            }
            behind::step(&mut self.world, left).await?;
        }
        self.record();
        if self.awaited.is_none() && self.is_recording_full() {
            self.stop_recording().await?;
        }
        Ok(())
    }

    /// Or still has something to hear of them.
    fn has_bodies(&self) -> bool {
        self.physics.bodies.handles().next().is_some() || !self.physics.is_asleep(&self.world)
    }

    fn update_terrain(&mut self) -> Result<()> {
        let dirty =
            self.physics.bodies.update_terrain(&mut self.world, &mut self.physics.rapier)?;
        // What was cut loose has been lifted out of the terrain.
        self.unsent |= !dirty.is_empty();
        self.dirty.extend(dirty);
        Ok(())
    }

    fn restore(&mut self, snapshot: Snapshot) -> Result<()> {
        (self.physics, self.hand) = (physics(&snapshot)?, None);
        self.world.restore(snapshot)
    }

    /// Moves what the world has recorded into the recording.
    fn record(&mut self) {
        if let Some(recording) = &mut self.recording {
            recording.edits.extend(self.world.take_recorded_edits());
        }
    }

    /// Ends any recording and runs every job, so that nothing asked for is lost.
    pub async fn wait_finish(&mut self) -> Result<()> {
        self.push(Job::StopRecording);
        self.running = false;
        while self.is_busy() {
            self.step(0).await?;
            self.collect().await?;
        }
        Ok(())
    }

    async fn run(&mut self, job: Job) -> Result<()> {
        self.record();
        if self.ends_recording(&job) {
            self.jobs.push_front(job);
            return self.stop_recording().await;
        }
        (self.unsent, self.resting) = (true, false);
        match job {
            Job::Edit(edit) => _ = self.world.edit(edit)?,
            Job::Tap(edit) => {
                let tap = ScheduledEdit::new(edit, self.world.tick()..FOR_GOOD);
                self.world.schedule(tap.clone())?;
                self.recording.iter_mut().for_each(|recording| recording.edits.push(tap.clone()));
            }
            Job::Change(materials) if materials == *self.materials() => {}
            Job::Change(materials) => {
                let change = Edit::change_materials(materials);
                behind::retry(&mut self.world, |world| world.edit(change.clone())).await?;
                self.changed = true;
            }
            Job::Checkpoint => {
                let recorded = self.recording.as_ref().map(|recording| recording.edits.len());
                self.request(Purpose::Checkpoint { recorded })?;
            }
            Job::Undo => {
                let Some(Checkpoint { mut snapshot, recorded }) = self.history.pop_back() else {
                    return Ok(());
                };
                if let Some((recording, length)) = self.recording.as_mut().zip(recorded) {
                    recording.edits.truncate(length);
                }
                if self.changed && snapshot.bitmap.materials() != self.materials() {
                    let (change, tick) =
                        (Edit::change_materials(self.materials().clone()), snapshot.bitmap.tick());
                    snapshot.bitmap.apply(&change)?;
                    let change = ScheduledEdit::new(change, tick..tick + 1);
                    self.recording
                        .iter_mut()
                        .for_each(|recording| recording.edits.push(change.clone()));
                }
                self.restore(snapshot)?;
            }
            Job::Reset if self.changed => {
                self.restore(self.start.clone().with_materials(self.materials())?)?
            }
            Job::Reset => self.restore(self.start.clone())?,
            Job::Clear => {
                let start = &self.start.bitmap;
                let empty = Bitmap::new(start.grid(), self.materials().clone())
                    .with_open_edges(start.open_edges())
                    .with_seed(start.seed())
                    .with_collapse(start.collapses())
                    .with_gravity(start.gravity())?
                    .with_max_flying(start.max_flying())?;
                self.restore(empty.into())?;
            }
            Job::Save => self.request(Purpose::Save)?,
            Job::StartRecording => {
                self.history.iter_mut().for_each(|checkpoint| checkpoint.recorded = None);
                self.recording = Some(Recording::default());
                self.world.set_recording(true);
                self.request(Purpose::RecordingStart)?;
            }
            Job::StopRecording => self.stop_recording().await?,
        }
        Ok(())
    }

    /// Whether there is a recording that could not hold `job`.
    fn ends_recording(&self, job: &Job) -> bool {
        let Some(Recording { start: Some(_), .. }) = &self.recording else { return false };
        match job {
            Job::Reset | Job::Clear | Job::StartRecording => true,
            Job::Undo => self.history.back().is_some_and(|last| last.recorded.is_none()),
            _ => false,
        }
    }

    /// It leaves room for one frame's edits, with every body split in it.
    fn is_recording_full(&self) -> bool {
        let Some(Recording { start: Some(start), edits }) = &self.recording else { return false };
        start.edits.len() + edits.len() >= MAX_PENDING_EDITS - (1 << 14)
    }

    async fn stop_recording(&mut self) -> Result<()> {
        let Some(Recording { start: Some(mut start), edits }) = self.recording.take() else {
            return Ok(());
        };
        self.world.set_recording(false);
        // Its bodies go where they were recorded to, with no physics.
        start.motions.clear();
        // A replay applies an edit only when the tick after it runs.
        if edits.last().is_some_and(|last| last.ticks.start == self.world.tick()) {
            behind::step(&mut self.world, 1).await?;
        }
        // The user's edits came before those that the scene had for the same tick, and the taps after.
        let (taps, edits): (Vec<_>, _) =
            edits.into_iter().partition(|one| one.ticks.end == FOR_GOOD);
        start.edits.splice(..0, edits);
        start.edits.extend(taps);
        self.request(Purpose::RecordingEnd(start.into()))
    }

    fn request(&mut self, purpose: Purpose) -> Result<()> {
        self.world.request_snapshot()?;
        (self.awaited, self.stale) = (Some(purpose), true);
        self.world.step(None, 0)
    }

    fn receive(&mut self, snapshot: Snapshot) {
        let Some(purpose) = self.awaited.take() else { return };
        match purpose {
            Purpose::Checkpoint { recorded } => {
                let grid = self.world.grid();
                let fit = UNDO_CELLS / (u64::from(grid.width()) * u64::from(grid.height()));
                if self.history.len() as u64 >= fit.clamp(1, MOST_UNDOS) {
                    self.history.pop_front();
                }
                self.history.push_back(Checkpoint { snapshot, recorded });
            }
            Purpose::Save => self.products.push(Product::Save(snapshot)),
            Purpose::RecordingStart => {
                self.recording.get_or_insert_default().start = Some(snapshot);
            }
            Purpose::RecordingEnd(start) => {
                self.products.push(Product::Replay { start, end: snapshot });
            }
        }
    }
}

fn physics(start: &Snapshot) -> Result<Physics> {
    Physics::new(start, |bodies| bodies.with_delay(DELAY).with_loose_pieces(Search::new()))
}
