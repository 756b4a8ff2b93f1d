//! Drives a world on the GPU: `record` sends it work, and `collect` takes in what became of that.

mod collect;
mod record;
mod wait;

use super::bodies::PhysicsCopy;
use super::mirror::{Gathered, MirrorSync};
use super::state::{Clock, State};
use super::{EditId, Removal, WorldView};
use crate::bitmap::BitGrid;
use crate::bitmap::bodies::table::Table;
use crate::gpu::{Checkpoint, PendingDeparture, Room, Staging, Timer};
use crate::gpu::{
    GpuEngine, PendingAnswer, PendingCopy, PendingEvents, PendingPacket, Recorded, Register,
};
use crate::layout::{Layout, TILE};
use crate::rules::Rules;
use crate::{Bitmap, Edit, Error, Materials, Rect, Result, ScheduledEdit};
use std::collections::VecDeque;
use std::sync::Arc;
use wait::Fetch;

/// An edit given to `World::edit`, with the tick that it comes just before, which draws its fill.
struct Queued {
    id: EditId,
    edit: Edit,
    tick: u64,
    edition: Edition,
    /// Set if a stream wants the whole state as it is after this.
    copies: Option<PhysicsCopy>,
}

/// A [`Parting`](super::window::Parting) on its way back.
enum PendingParting {
    Left(PendingDeparture, Materials),
    Copy(Box<PendingSnapshot>),
}

/// A snapshot on its way back.
struct PendingSnapshot {
    copy: PendingCopy,
    edits: Vec<ScheduledEdit>,
    edition: Edition,
    tick: u64,
    next_edit: EditId,
    physics: PhysicsCopy,
}

impl PendingSnapshot {
    fn new(copy: PendingCopy, state: &State, edition: Edition, tick: u64) -> Self {
        Self {
            copy,
            edits: state.schedule.remaining(tick),
            edition,
            tick,
            next_edit: state.next_edit,
            physics: state.physics.copy(),
        }
    }
}

/// A world's materials at one moment, with their rules.
#[derive(Clone)]
struct Edition(Materials, Arc<Rules>);

impl Edition {
    fn of(bitmap: &Bitmap) -> Self {
        Self(bitmap.materials().clone(), Arc::clone(&bitmap.rules))
    }
}

/// Recorded work whose results have not been taken in: a step, or a part of a long one.
struct Batch {
    start: Clock,
    end: u64,
    version: u64,
    submitted_here: bool,
    recorded: Recorded,
    edits: Vec<Queued>,
    /// Without their amounts, in the order that the recorder was told them.
    reports: Vec<Removal>,
    packet: Option<(PendingPacket, Gathered)>,
    partings: Vec<PendingParting>,
    snapshot: Option<PendingSnapshot>,
    /// Whether that is for a [`Fetch`], and not for the game.
    fetches: bool,
    events: Option<PendingEvents>,
    answer: Option<PendingAnswer>,
    /// As it was before, and as it is after.
    register: Arc<Register>,
    end_register: Arc<Register>,
    /// As they were before.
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
    /// In tiles of the plane.
    watched: Vec<Rect>,
    queued: Vec<Queued>,
    batches: VecDeque<Batch>,
    /// The bodies after all that has been recorded, and after the queued edits too.
    register: Arc<Register>,
    pub expected: Table,
    /// The bodies that the mirror shows.
    mirrored: Arc<Register>,
    /// The stamp of the last batch that was taken in, or 0 after an upload.
    last_stamp: u64,
    /// Counts the edits, which are all that can end a rest.
    version: u64,
    seen: Seen,
    demand: Room,
    /// Whether there may be events on the GPU that no batch fetches.
    unheard: bool,
    fetch: Option<Fetch>,
    failure: Option<Error>,
}

impl OnGpu {
    pub fn new(mut engine: GpuEngine, state: &mut State) -> Result<Self> {
        let register = engine.upload(&state.bitmap, state.needs)?;
        state.stats.gpu_bytes = engine.bytes();
        let watched = watched_tiles(state);
        Ok(Self {
            view: WorldView::new(&engine.guard, engine.cell_buffers(), &state.bitmap),
            timer: None,
            staging: Staging::new(&engine.guard.device),
            seen: Seen::at_start(state, 0),
            mirror: MirrorSync::new(&mut state.bitmap, &watched),
            watched,
            queued: Vec::new(),
            batches: VecDeque::new(),
            expected: register.table.clone(),
            register: register.into(),
            mirrored: Arc::default(),
            last_stamp: 0,
            version: 0,
            demand: Room::default(),
            unheard: false,
            fetch: None,
            failure: None,
            engine,
        })
    }

    /// Starts again from a new `state`, with the same regions watched.
    pub fn restore(&mut self, state: &mut State) -> Result<()> {
        self.engine.suit(&state.bitmap, state.needs)?;
        // An upload runs the game's callbacks, and one that panics leaves the buffers half written.
        self.failure = Some(Error::Unsupported("a restore was cut short; restore again".into()));
        let uploaded = self.engine.upload(&state.bitmap, state.needs);
        self.failure = None;
        self.register = uploaded.map_err(|error| self.fail(error))?.into();
        (self.queued, self.batches, self.last_stamp, self.unheard, self.fetch) = Default::default();
        self.view.follow(self.engine.cell_buffers(), &state.bitmap);
        self.expected = self.register.table.clone();
        state.stats.gpu_bytes = self.engine.bytes();
        self.seen = Seen::at_start(state, self.version);
        self.watched = watched_tiles(state);
        self.mirror = MirrorSync::new(&mut state.bitmap, &self.watched);
        self.catch_up(state);
        Ok(())
    }

    pub fn whole_tiles(&self) -> &BitGrid {
        &self.mirror.whole
    }

    pub fn pending_edits(&self) -> usize {
        self.queued.len() + self.batches.iter().map(|batch| batch.edits.len()).sum::<usize>()
    }

    pub fn owes_answer(&self, tick: u64) -> bool {
        self.batches.iter().any(|batch| batch.answer.is_some() && batch.end <= tick)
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
        let edition = Edition::of(&state.bitmap);
        self.queued.push(Queued { id, edit, tick, edition, copies: None });
        self.fetch = None;
        self.version += 1;
    }

    /// It takes its turn among the edits, as one that changes nothing.
    #[cfg(all(feature = "endless", not(target_family = "wasm")))]
    pub fn queue_copy(&mut self, state: &mut State) {
        self.edit(state, EditId::FIRST, Edit::wake(Rect::default()));
        if let Some(queued) = self.queued.last_mut() {
            queued.copies = Some(state.physics.copy());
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
        self.view.advance(self.engine.cell_buffers(), state.clock.tick, self.register.table.origin);
        if self.is_current(state) {
            state.bitmap.tick = state.clock.tick;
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

/// Makes an edit in a table of bodies alone.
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
    let tiles = state.watched.iter().map(|region| region.intersection(bounds).in_units_of(TILE));
    tiles.filter(|tiles| !tiles.is_empty()).collect()
}
