//! Drives a world on the GPU: `record` sends it work, and `collect` takes in what became of that.

mod collect;
mod record;
mod step_recorder;
mod transfer;
mod wait;

use super::mirror::MirrorSync;
use super::readout::Readout;
use super::state::{Clock, State};
use crate::engine::gpu::GpuEngine;
use crate::engine::gpu::buffers::Checkpoint;
use crate::engine::gpu::packet::Capacity;
use crate::engine::gpu::recorder::Recorded;
use crate::engine::gpu::staging::Staging;
use crate::engine::gpu::submission::Submission;
use crate::engine::gpu::timer::Timer;
use crate::layout::{Layout, TILE};
use crate::rules::Rules;
use crate::sim::bodies::gpu_atlas::BodyAtlas;
use crate::sim::bodies::notice::BodyRequest;
use crate::sim::bodies::table::Table;
use crate::storage::bits::BitGrid;
use crate::{Bitmap, Edit, EditId, Error, Materials, Rect, Result, WorldView};
use std::collections::VecDeque;
use std::sync::Arc;
use transfer::upload;
use wait::Fetch;

/// An edit given to `World::edit`, with the tick that it comes just before, which draws its fill.
struct Queued {
    id: EditId,
    edit: Edit,
    tick: u64,
    edition: MaterialVersion,
    /// What is to be read of the state as it is after this.
    readout: Option<Readout>,
}

/// A world's materials at one moment, with their rules.
#[derive(Clone)]
struct MaterialVersion(Materials, Arc<Rules>);

impl MaterialVersion {
    fn of(bitmap: &Bitmap) -> Self {
        Self(bitmap.materials().clone(), Arc::clone(&bitmap.storage.rules))
    }
}

/// Reads one result of a batch that has run, and puts it where it belongs.
type Arrival = Box<dyn FnOnce(&Submission, &mut OnGpu, &mut State) -> Result<()> + Send + Sync>;

/// What a batch holds beside the queued edits.
#[derive(Clone, Copy)]
struct Plan {
    end: u64,
    packet: bool,
    snapshot: bool,
    /// Whether the batch ends a step. A long step is split into several batches.
    last: bool,
    submitted_here: bool,
}

/// Recorded work whose results have not been taken in: a step, or a part of a long one.
struct Batch {
    start: Clock,
    recorded: Recorded,
    edits: Vec<Queued>,
    /// What it fetches, in the order in which that is to be taken in.
    readbacks: Vec<Arrival>,
    /// What was asked of it, which another batch must do if this one is undone.
    plan: Plan,
    request: Option<BodyRequest>,
    /// The atlas and the buffers as they were before the batch, so that it can be undone.
    atlas: Arc<BodyAtlas>,
    buffers: Checkpoint,
}

/// What the last packet said.
#[derive(Clone, Copy)]
struct Seen {
    version: u64,
    tick: u64,
    awake: bool,
    complete: bool,
}

impl Seen {
    fn at_start(state: &State, version: u64) -> Self {
        Self { version, tick: state.clock.tick, awake: !state.bitmap.is_at_rest(), complete: true }
    }
}

pub struct OnGpu {
    pub engine: GpuEngine,
    pub view: WorldView,
    pub timer: Option<Timer>,
    staging: Staging,
    mirror: MirrorSync,
    /// The regions that the game watches, in tiles of the plane.
    watched: Vec<Rect>,
    queued: Vec<Queued>,
    batches: VecDeque<Batch>,
    /// The bodies after all that has been recorded, and after the queued edits too.
    atlas: Arc<BodyAtlas>,
    pub expected: Table,
    /// The bodies that the mirror shows.
    mirrored: Arc<BodyAtlas>,
    /// The stamp of the last batch that was taken in, or 0 after an upload.
    last_stamp: u64,
    /// Counts the edits and undone steps. Only those can end a rest, so a packet's news of rest holds until it changes.
    version: u64,
    seen: Seen,
    demand: Capacity,
    /// Whether there may be events on the GPU that no batch fetches.
    unheard: bool,
    fetch: Option<Fetch>,
    /// Whether the snapshot that is recorded next is for `fetch`, and not for the game.
    fetching: bool,
    failure: Option<Error>,
}

impl OnGpu {
    pub fn new(mut engine: GpuEngine, state: &mut State) -> Result<Self> {
        let atlas = upload(&mut engine, &state.bitmap, state.needs)?;
        state.stats.gpu_bytes = engine.bytes();
        let watched = watched_tiles(state);
        Ok(Self {
            view: WorldView::new(&engine.guard, engine.cell_buffers(), state),
            timer: None,
            staging: Staging::new(&engine.guard.device),
            seen: Seen::at_start(state, 0),
            mirror: MirrorSync::new(&mut state.bitmap, &watched),
            watched,
            queued: Vec::new(),
            batches: VecDeque::new(),
            expected: atlas.table.clone(),
            atlas: atlas.into(),
            mirrored: Arc::default(),
            last_stamp: 0,
            version: 0,
            demand: Capacity::default(),
            unheard: false,
            fetch: None,
            fetching: false,
            failure: None,
            engine,
        })
    }

    /// Starts again from a new `state`, with the same regions watched.
    pub fn restore(&mut self, state: &mut State) -> Result<()> {
        self.engine.suit(&state.bitmap.storage, state.needs)?;
        // An upload runs the game's callbacks, and one that panics leaves the buffers half written.
        self.failure = Some(Error::Unsupported("a restore was cut short; restore again".into()));
        let uploaded = upload(&mut self.engine, &state.bitmap, state.needs);
        self.failure = None;
        self.atlas = uploaded.map_err(|error| self.fail(error))?.into();
        (self.queued, self.batches, self.last_stamp, self.unheard, self.fetch) = Default::default();
        self.view.follow(self.engine.cell_buffers(), state);
        self.expected = self.atlas.table.clone();
        state.stats.gpu_bytes = self.engine.bytes();
        self.seen = Seen::at_start(state, self.version);
        self.watched = watched_tiles(state);
        self.mirror = MirrorSync::new(&mut state.bitmap, &self.watched);
        self.catch_up(state);
        Ok(())
    }

    pub fn learn_materials(&mut self, materials: &Materials) {
        self.mirror.learn_materials(materials);
    }

    pub fn whole_tiles(&self) -> &BitGrid {
        &self.mirror.whole
    }

    pub fn pending_edits(&self) -> usize {
        self.queued.len() + self.batches.iter().map(|batch| batch.edits.len()).sum::<usize>()
    }

    pub fn owes_answer(&self, tick: u64) -> bool {
        self.batches.iter().any(|batch| batch.request.is_some() && batch.plan.end <= tick)
    }

    fn known_at_rest(&self) -> bool {
        self.seen.version == self.version && !self.seen.awake
    }

    /// Whether the mirror shows the world as it is after every step so far.
    pub fn is_current(&self, state: &State) -> bool {
        let Seen { version, tick, awake, complete } = self.seen;
        version == self.version
            && complete
            && self.mirror.watched == self.watched
            && (tick == state.clock.tick || !awake)
    }

    pub fn edit(&mut self, state: &mut State, id: EditId, edit: Edit) {
        if let Some(change) = edit.window_move() {
            self.mirror.move_window(&mut state.bitmap, change);
            self.watch(state);
        }
        let (tick, bounds) = (state.clock.tick, state.bitmap.grid().bounds());
        self.mirror.predict(&mut state.bitmap, &edit, tick, bounds, |_| true);
        expect(&mut self.expected, &edit, tick, self.engine.sizes.layout);
        let edition = MaterialVersion::of(&state.bitmap);
        self.queued.push(Queued { id, edit, tick, edition, readout: None });
        self.fetch = None;
        self.version += 1;
    }

    /// A readout takes its turn as an edit that changes nothing.
    pub fn queue_readout(&mut self, state: &mut State, readout: Readout) {
        self.edit(state, EditId::FIRST, Edit::wake(Rect::default()));
        if let Some(queued) = self.queued.last_mut() {
            queued.readout = Some(readout);
        }
    }

    pub fn watch(&mut self, state: &State) {
        let tiles = watched_tiles(state);
        if tiles != self.watched {
            let area = |rect: Rect| rect.width * rect.height;
            let known = |new: Rect| {
                self.watched.iter().map(|old| area(old.intersection(new))).max().unwrap_or(0)
            };
            let fresh: u32 = tiles.iter().map(|&new| area(new) - known(new)).sum();
            self.demand.0[2] = self.demand.0[2].max(fresh);
            self.watched = tiles;
        }
    }

    /// Tells the view where the clock is, and the mirror too if the world is at rest, since it then
    /// looks the same at every tick.
    fn catch_up(&self, state: &mut State) {
        self.view.advance(self.engine.cell_buffers(), state.clock.tick, self.atlas.table.origin);
        if self.is_current(state) {
            state.bitmap.storage.tick = state.clock.tick;
        }
    }

    /// Keeps the first error that leaves the buffers in doubt, for every later call to return.
    fn fail(&mut self, error: Error) -> Error {
        if let Some(first) = &self.failure {
            return first.clone();
        }
        // Explaining runs the game's callbacks, which may panic.
        self.failure = Some(error.clone());
        self.failure.insert(self.engine.guard.explain(error)).clone()
    }
}

/// Applies an edit to a table of bodies alone, to predict the bodies before the edit is recorded.
fn expect(table: &mut Table, edit: &Edit, tick: u64, layout: Layout) {
    if let Some(change) = edit.window_move() {
        table.cross(change, layout);
    }
    if let Some(edit) = edit.body_edit().filter(|edit| table.check(edit).is_ok()) {
        table.begin(edit, tick, |_, _, _| {});
        table.finish(edit);
    }
}

fn watched_tiles(state: &State) -> Vec<Rect> {
    let bounds = state.bitmap.grid().bounds();
    let regions = state.watched.iter().chain(&state.characters.watched);
    let tiles = regions.map(|region| region.intersection(bounds).in_units_of(TILE));
    tiles.filter(|tiles| !tiles.is_empty()).collect()
}
