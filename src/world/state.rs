//! What a world keeps on the CPU, whichever backend runs it.

use super::blasts::BlastLog;
use super::bodies::Physics;
use super::characters::CharacterLink;
use super::recording::Recording;
use super::reports::Reports;
use super::schedule::Schedule;
use super::window::StreamLink;
use crate::base::error::check_range;
use crate::base::limits::MAX_PENDING_EDITS;
use crate::edit::check::check_all;
use crate::engine::needs::Needs;
use crate::engine::params::Params;
use crate::sim::bodies::constants::WADER;
use crate::sim::bodies::edit::BodyEdit;
use crate::sim::bodies::notice::{BodyReport, BodyRequest};
use crate::storage::heat::nonzero;
use crate::storage::planes::by_material;
use crate::{
    Bitmap, Checksum, Edit, EditId, Error, Event, MaterialId, MaterialSet, Rect, Result, Snapshot,
    Stats,
};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The most events that can wait to be taken. Beyond that, the oldest are dropped.
const MOST_EVENTS: usize = 1 << 16;

static NEXT_EPOCH: AtomicU64 = AtomicU64::new(1);

/// Where a world has got to.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub tick: u64,
    /// See [`Params::serial`].
    pub serial: u32,
    /// How many of the next ticks that run are to [relabel](Params::relabel).
    pub relabels: u8,
}

pub struct State {
    /// On the CPU the world itself, and on the GPU its mirror.
    pub bitmap: Bitmap,
    pub clock: Clock,
    pub needs: Needs,
    pub schedule: Schedule,
    pub sleeping: bool,
    pub reports: Reports,
    /// The regions that the game watches, in cells of the plane.
    pub watched: Vec<Rect>,
    /// Whether the game wants events.
    pub listening: bool,
    pub events: VecDeque<Event>,
    pub blasts: BlastLog,
    pub characters: CharacterLink,
    pub checksums: Vec<Checksum>,
    /// The snapshot that a host has asked for, to send to a client.
    #[cfg(feature = "net")]
    pub host_copy: Option<Snapshot>,
    pub snapshot_wanted: bool,
    pub snapshot: Option<Snapshot>,
    pub stats: Stats,
    pub next_edit: EditId,
    pub recording: Option<Recording>,
    /// The first edit that has been left out since a step last returned, with its tick and the reason.
    pub refusal: Option<(EditId, u64, Error)>,
    /// The request about bodies that has yet to be recorded, and the reports that have come back, oldest first.
    pub request: Option<BodyRequest>,
    pub answers: VecDeque<BodyReport>,
    pub physics: Physics,
    pub stream: StreamLink,
    /// See [`Mirror::epoch`](crate::Mirror).
    pub epoch: u64,
}

/// The needs of a world that starts from this snapshot, before its materials are admitted.
pub fn first_needs(Snapshot { bitmap, edits, .. }: &Snapshot) -> Needs {
    let mut needs =
        Needs::new(bitmap.flight.budget, bitmap.open_edges(), bitmap.grid().is_window());
    needs.allow(bitmap.flight.count() > 0, bitmap.bodies.table.span() > 0);
    needs.words = needs.words | bitmap.storage.planes.payloads.stored().dense();
    for scheduled in edits {
        needs.allow(scheduled.edit.throws(), scheduled.edit.has_bodies());
        needs.words = needs.words | scheduled.edit.payload_words();
    }
    needs
}

impl State {
    pub fn new(start: Snapshot, mut next_edit: EditId) -> Result<Self> {
        let (mut needs, physics) = (first_needs(&start), Physics::new(&start)?);
        let Snapshot { mut bitmap, edits, .. } = start;
        check_range("the number of edits still to come", edits.len(), 0..=MAX_PENDING_EDITS)?;
        let (mut schedule, mut writes) = (Schedule::default(), MaterialSet::NONE);
        check_all(&edits, bitmap.materials())?;
        for scheduled in edits {
            if let Some((body, _)) = scheduled.edit.body_edit().and_then(BodyEdit::makes) {
                bitmap.bodies.table.reserve(body);
            }
            writes = writes | scheduled.edit.writes();
            schedule.add(next_edit.take(), scheduled, bitmap.storage.tick);
        }
        bitmap.storage.planes.provide(needs.words);
        let present = survey(&mut bitmap);
        needs.admit(&bitmap.storage.rules, present | writes);
        bitmap.storage.reach = super::tick::reach(needs);
        Ok(Self {
            clock: Clock { tick: bitmap.storage.tick, serial: 0, relabels: 0 },
            needs,
            bitmap,
            schedule,
            sleeping: true,
            reports: Reports::default(),
            watched: Vec::new(),
            listening: false,
            events: VecDeque::new(),
            blasts: BlastLog::default(),
            characters: CharacterLink::default(),
            checksums: Vec::new(),
            #[cfg(feature = "net")]
            host_copy: None,
            snapshot_wanted: false,
            snapshot: None,
            stats: Stats::default(),
            next_edit,
            recording: None,
            refusal: None,
            request: None,
            answers: VecDeque::new(),
            physics,
            stream: StreamLink::default(),
            epoch: NEXT_EPOCH.fetch_add(1, Relaxed),
        })
    }

    /// The passes and buffers that the world would need with an edit.
    pub fn needs_with(&self, edit: &Edit) -> Needs {
        let mut needs = self.needs;
        needs.allow(edit.throws(), edit.has_bodies());
        needs.words = needs.words | edit.payload_words();
        needs.admit(&self.bitmap.storage.rules, edit.writes());
        needs
    }

    pub fn set_needs(&mut self, needs: Needs) {
        (self.needs, self.bitmap.storage.reach) = (needs, super::tick::reach(needs));
        self.bitmap.storage.planes.provide(needs.words);
    }

    /// Takes a snapshot. This is only for a world on the CPU, since on the GPU `bitmap` is just the mirror.
    pub fn copy(&self) -> Snapshot {
        let (edits, next_edit) = (self.schedule.remaining(self.clock.tick), self.next_edit);
        self.physics.copy().add_to(Snapshot { edits, next_edit, ..self.bitmap.clone().into() })
    }

    /// The error for an edit that was left out. That edit is not tried again if its step is undone, so a game
    /// that drops its encoder on an error still moves on.
    pub fn take_refusal(&mut self) -> Result<()> {
        let Some((id, tick, cause)) = self.refusal.take() else { return Ok(()) };
        self.schedule.pass(id, tick);
        Err(Error::EditRefused { tick, cause: cause.into() })
    }

    /// Some regions, clipped to the world and counted from its top left.
    pub fn stored(&self, regions: &[Rect]) -> Vec<Rect> {
        let bounds = self.bitmap.grid().bounds();
        let clipped = regions.iter().map(|region| region.intersection(bounds));
        clipped
            .map(|region| {
                if region.is_empty() {
                    Rect::default()
                } else {
                    region.counted_from(bounds.corner())
                }
            })
            .collect()
    }

    pub fn add_events(&mut self, events: Vec<Event>) {
        self.events.extend(events);
        self.events.drain(..self.events.len().saturating_sub(MOST_EVENTS));
    }

    /// Takes the request that a step which ends at `end` is to answer.
    pub fn take_request(&mut self, end: u64) -> Option<BodyRequest> {
        self.request.take_if(|request| request.tick < end).filter(|_| self.needs.bodies)
    }

    pub fn ask(&mut self, mut request: BodyRequest) {
        request.absorb(self.request.take().unwrap_or_default());
        self.request = Some(request);
    }

    pub fn end_of_step(&self, ticks: u64) -> Result<u64> {
        check_range("the number of ticks", ticks, 0..=u64::MAX - self.clock.tick)?;
        Ok(self.clock.tick + ticks)
    }

    /// The first tick that a world at rest has to run, or `end` if none comes before that.
    pub fn wakes_at(&self, end: u64) -> u64 {
        if !self.sleeping {
            return self.clock.tick;
        }
        self.schedule.next_due(self.clock.tick).map_or(end, |due| due.min(end))
    }

    /// Moves the clock over the ticks before `end` in which a world at rest has nothing to do.
    pub fn sleep_until(&mut self, end: u64) {
        self.clock.tick = self.wakes_at(end);
    }

    /// Advances the clock by one tick that runs, and returns that tick's parameters.
    pub fn advance(&mut self) -> Params {
        let Clock { tick, serial, relabels } = self.clock;
        self.clock = Clock {
            tick: tick + 1,
            serial: Params::next_serial(serial),
            relabels: relabels.saturating_sub(1),
        };
        let (reach, sleepless) = (self.bitmap.storage.reach, (!self.sleeping).into());
        let gravity = self.bitmap.flight.gravity;
        Params {
            serial,
            reach,
            sleepless,
            gravity,
            relabel: relabels.min(1).into(),
            ..Params::new(&self.needs, self.bitmap.seed(), tick)
        }
    }
}

/// Readies a bitmap to run: wakes the tiles that could change and no others, and flags every chunk
/// that needs a first collider or picture. Returns the materials in it.
fn survey(bitmap: &mut Bitmap) -> MaterialSet {
    let (restless, statics) = (bitmap.storage.rules.restless(), bitmap.materials().statics());
    let mut present = MaterialSet::NONE;
    bitmap.storage.flags.stirred.iter_mut().for_each(|stirred| stirred.clear());
    bitmap.storage.flags.dirty.clear();
    bitmap.bodies.clear_tallies();
    bitmap.storage.repaint_all();
    for (x, y) in bitmap.storage.planes.block_rows() {
        if bitmap.has_heat() && nonzero(&bitmap.storage.planes.heat_row(x, y)) != 0 {
            bitmap.storage.flags.stir(x, y);
        }
        for (material, cells) in
            by_material(bitmap.storage.planes.ids(x, y), bitmap.layout().inside(x, y))
        {
            present.insert(material);
            if restless.contains(material) {
                bitmap.storage.flags.stir(x, y);
            }
            if statics.contains(material) {
                bitmap.storage.flags.rebuild(x, y, cells & !bitmap.storage.in_bodies(x, y));
            }
        }
    }
    for ([x, y], cell) in bitmap.flight.held_cells() {
        present.insert(cell.material);
        bitmap.storage.flags.stir(x, y);
    }
    for (_, cells) in bitmap.bodies.iter().filter(|(slot, _)| !slot.placed.is(WADER)) {
        cells.words().iter().for_each(|&word| present.insert(MaterialId(word as u8)));
    }
    for lag in bitmap.storage.lagging_lookouts() {
        bitmap.storage.flags.stir(lag.x as i32, lag.y as i32);
    }
    if bitmap.storage.planes.lookouts.is_empty() {
        bitmap.storage.planes.lookouts = bitmap.storage.steady_lookouts();
    }
    present
}
