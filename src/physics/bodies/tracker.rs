//! Follows some bodies for a physics engine: their loads, their damage and their pieces.

use super::forces::ForceModel;
use super::form::densities;
use super::pieces::LEAST_CELLS;
use super::{Event, Form, Impact, Push, pieces};
use crate::base::error::check_range;
use crate::base::ids::BodyId;
use crate::sim::bodies::atlas::Cells;
use crate::sim::bodies::constants::{DAMAGED, DISTURBED, WADER};
use crate::sim::bodies::edit::capsule;
use crate::sim::bodies::motion::{Body, Motion};
use crate::sim::bodies::notice::{BodyReport, BodyRequest, Load};
use crate::sim::bodies::pose::Pose;
use crate::sim::paint::mask::Piece;
use crate::world::motions::Motions;
use crate::{CellPos, Edit, Error, Materials, Result, Stamp, Velocity, World};
use std::collections::{BTreeMap, BTreeSet};

/// In cells. A body that has fallen this far out of a world with no walls is removed.
const FARTHEST: f64 = 500_000.0;

#[derive(Clone, Debug)]
pub(super) struct Tracked {
    pub form: Form,
    pub wader: bool,
    /// The number of the first request that can be about this body, since it last came into the world.
    born: u64,
    /// Whether the body was in the last call of `place`. It is `awake` if it was, or has been woken since.
    placed: bool,
    pub awake: bool,
    /// Whether its cells have changed since they were last asked for, and whether they are on their way.
    stale: bool,
    fetching: bool,
    /// Whether its form may be in several pieces.
    unchecked: bool,
    /// The body's latest load, with the tick at which it was measured.
    load: Option<(Load, u64)>,
    pub forces: ForceModel,
    /// Its velocity as it was last placed.
    pub velocity: Velocity,
    /// An impact that may yet shatter it, and the tick before which it can have no other.
    pub struck: Option<Impact>,
    pub quiet_until: u64,
}

/// Brings back what a world's cells do to its bodies. A world takes one tracker, which follows it through
/// a [restore](World::restore) and keeps the bodies' [motions](crate::Snapshot::motions) for its snapshots.
///
/// Each tick: [`update`](Self::update), [`push`](Self::push) each body that is awake, step your
/// physics, [`place`](Self::place) those bodies, and step the world. Nothing waits for the GPU.
#[derive(Clone, Debug, Default)]
pub struct Tracker {
    pub(super) bodies: BTreeMap<BodyId, Tracked>,
    pub(super) impacts: Vec<Impact>,
    delay: Option<u64>,
    /// A counter that numbers the tracker's requests.
    number: u64,
    /// The world's tick at the last update.
    updated: Option<u64>,
    /// The epoch of the world that the tracker follows, by which it notices a restore or another world.
    epoch: Option<u64>,
    pub(crate) motions: Motions,
    /// The bodies that a restore has taken away, to be told of at the next update.
    dropped: BTreeSet<BodyId>,
    /// The waders that came with a save, and wait for the game to add them again.
    unclaimed: BTreeSet<BodyId>,
    /// The density of each material when the forms were worked out.
    densities: Vec<f64>,
}

impl Tracker {
    /// A tracker with no bodies. It uses whatever the GPU has sent back so far.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses what was measured exactly this many ticks ago, so that every machine and either backend
    /// gets the same forces. With 0 you must wait for each step; a GPU is usually within 3.
    #[must_use]
    pub fn with_delay(self, ticks: u64) -> Self {
        Self { delay: Some(ticks), ..self }
    }

    /// Follows a body that a world starts with. [`update`](Self::update) does that for each one that has a
    /// motion.
    pub fn adopt(&mut self, body: Body, materials: &Materials) {
        let form = match body.wader {
            true => Form::with_density(body.cells, |_| 1.0),
            false => Form::new(body.cells, materials),
        };
        self.follow(body.id, form, body.wader);
    }

    /// Starts to follow a world that is new to it, or has been restored. Returns whether it has dropped the
    /// bodies of another.
    pub(crate) fn attach(&mut self, world: &World) -> bool {
        let before = self.epoch.replace(world.mirror().epoch);
        if before == self.epoch {
            return false;
        }
        let early = std::mem::replace(&mut self.motions, world.motions().clone());
        if before.is_some() {
            self.dropped.extend(std::mem::take(&mut self.bodies).into_keys());
        } else {
            let early = std::mem::take(&mut *early.lock());
            early.into_values().for_each(|motion| self.motions.set(motion));
        }
        let waders = world.body_table().iter().filter(|slot| slot.placed.is(WADER));
        let saved = |body: &BodyId| self.motions.lock().contains_key(body);
        self.unclaimed = waders.map(|slot| slot.id).filter(saved).collect();
        self.unclaimed.retain(|body| !self.bodies.contains_key(body));
        (self.updated, self.densities) = (None, densities(world.materials()));
        before.is_some()
    }

    /// [Adds a body](Edit::add_body) under a new id, and follows it.
    ///
    /// # Errors
    /// As for [`World::edit`], or if it has no cells.
    pub fn add(
        &mut self,
        world: &mut World,
        cells: Stamp,
        pose: impl Into<Pose>,
    ) -> Result<BodyId> {
        self.attach(world);
        let body = world.body_table().next_id();
        let edit = Edit::add_body(body, cells.clone(), pose);
        edit.check(world.materials())?;
        let form = Form::new(cells, world.materials());
        if form.cell_count() == 0 {
            return Err(Error::out_of_range("the number of cells in a body", 0, "at least 1"));
        }
        world.edit(edit)?;
        self.follow(body, form, false);
        self.note_checked(body);
        Ok(body)
    }

    /// The same for [a wader](Edit::add_wader). It is as dense as water until you
    /// [set its mass](Self::set_mass).
    ///
    /// After a load, this takes over the nearest saved wader of the same size, with its id. Any that the game
    /// has not added again by the first call of [`place`](Self::place) are removed.
    ///
    /// # Errors
    /// As for [`World::edit`].
    pub fn add_wader(
        &mut self,
        world: &mut World,
        width: u32,
        height: u32,
        pose: impl Into<Pose>,
    ) -> Result<BodyId> {
        self.attach(world);
        let (size, pose, table) = ([width, height], pose.into(), world.body_table());
        let saved = self.unclaimed.iter().filter_map(|&body| table.get(body));
        let nearest = saved.filter(|slot| slot.size() == size).min_by_key(|slot| {
            slot.pose.at[0].abs_diff(pose.at[0]) + slot.pose.at[1].abs_diff(pose.at[1])
        });
        let body = nearest.map_or(table.next_id(), |slot| slot.id);
        world.edit(match nearest {
            Some(_) => Edit::move_bodies([(body, pose)]),
            None => Edit::add_wader(body, width, height, pose),
        })?;
        self.unclaimed.remove(&body);
        self.dropped.remove(&body);
        let cells = Cells::default().with_words(capsule(size)).to_stamp(size);
        self.follow(body, Form::with_density(cells, |_| 1.0), true);
        self.note_checked(body);
        Ok(body)
    }

    /// Whether a body of these cells could be added.
    #[cfg(feature = "rapier")]
    pub(crate) fn check_room(world: &World, cells: &Stamp) -> Result<()> {
        let edit = Edit::add_body(BodyId::UNNAMED, cells.clone(), Pose::default());
        edit.check(world.materials())?;
        edit.check_now(world.grid(), world.body_table())
    }

    fn follow(&mut self, body: BodyId, form: Form, wader: bool) {
        self.number += 1;
        let ((placed, stale, fetching, unchecked, load, forces), born) =
            (Default::default(), self.number);
        let tracked = Tracked {
            form,
            wader,
            born,
            placed,
            awake: true,
            stale,
            fetching,
            unchecked,
            load,
            forces,
            velocity: Velocity::default(),
            struck: None,
            quiet_until: 0,
        };
        self.bodies.insert(body, tracked);
    }

    /// Records that a body needs no splitting as its form now is.
    fn note_checked(&self, body: BodyId) {
        let cells = self.form(body).map(Form::cell_count);
        self.motions.update(body, |motion| motion.checked_cells = cells);
    }

    /// A body's shape and mass, as last heard.
    pub fn form(&self, body: BodyId) -> Option<&Form> {
        self.bodies.get(&body).map(|tracked| &tracked.form)
    }

    /// Says that a body has another mass than its cells give it, until it is reshaped.
    ///
    /// # Errors
    /// If it is not followed, or the mass is not from 0.001 to 10⁹.
    pub fn set_mass(&mut self, body: BodyId, mass: f32) -> Result<()> {
        check_range("mass", mass, 1e-3..=1e9)?;
        let form = &mut self.bodies.get_mut(&body).ok_or(Error::NoSuchBody(body))?.form;
        (form.mass, form.inertia) = (mass, form.inertia * mass / form.mass);
        Ok(())
    }

    /// Takes in what the world has [collected](World::collect), splits the bodies that have fallen apart,
    /// and says what has changed. A piece of under four cells crumbles away.
    ///
    /// # Errors
    /// [`Error::Behind`], and then nothing has changed; or as for [`World::edit`].
    pub fn update(&mut self, world: &mut World) -> Result<Vec<Event>> {
        let latest = self.delay.map_or(u64::MAX, |delay| world.tick().saturating_sub(delay));
        if self.delay.is_some() && world.owes_answer(latest) {
            return Err(Error::Behind);
        }
        self.attach(world);
        let mut events = self.take_departures(world);
        self.take_arrivals(world, &mut events);
        self.follow_densities(world.materials(), &mut events);
        self.take_shoves(world, &mut events);
        let mut request = BodyRequest::default();
        while let Some(answer) = world.take_answer(latest) {
            self.take_in(world, answer, &mut request, &mut events)?;
        }
        self.shatter(world, &mut events)?;
        // A world tells only of its last two ticks, so after more than that any body may be disturbed.
        let missed = self.updated.replace(world.tick()).is_some_and(|last| world.tick() > last + 2);
        for (&body, tracked) in &mut self.bodies {
            request.weigh.extend(missed.then_some(body));
            if tracked.stale && !tracked.fetching {
                (tracked.stale, tracked.fetching) = (false, true);
                request.fetch.insert(body);
            }
        }
        world.ask(BodyRequest { number: self.number, ..request });
        Ok(events)
    }

    fn take_departures(&mut self, world: &mut World) -> Vec<Event> {
        let mut events =
            Vec::from_iter(std::mem::take(&mut self.dropped).into_iter().map(Event::Gone));
        let parked = world.take_parked().into_iter();
        events.extend(parked.filter(|body| self.bodies.remove(body).is_some()).map(Event::Parked));
        for (body, _) in self.bodies.extract_if(.., |&body, _| world.body_pose(body).is_none()) {
            self.motions.lock().remove(&body);
            events.push(Event::Gone(body));
        }
        events
    }

    /// Follows the bodies that have come with the world, or into its window, and have a motion.
    fn take_arrivals(&mut self, world: &mut World, events: &mut Vec<Event>) {
        for body in world.take_arrivals() {
            let id = body.id;
            let Some(Motion { checked_cells, .. }) = world.noted_motion(id) else { continue };
            if !self.bodies.contains_key(&id) {
                self.adopt(body, world.materials());
                events.push(Event::Returned(id));
            }
            match (checked_cells, self.bodies.get_mut(&id)) {
                // It was saved or parked before its last damage was dealt with.
                (Some(cells), Some(tracked)) if cells != tracked.form.cell_count() => {
                    (tracked.unchecked, tracked.stale) = (true, true);
                }
                _ => self.note_checked(id),
            }
        }
    }

    fn follow_densities(&mut self, materials: &Materials, events: &mut Vec<Event>) {
        let old = std::mem::replace(&mut self.densities, densities(materials));
        if old == self.densities {
            return;
        }
        for (&body, tracked) in self.bodies.iter_mut().filter(|(_, tracked)| !tracked.wader) {
            let mut held = tracked.form.cells().materials().iter().map(|id| usize::from(id.0));
            if held.any(|id| old.get(id) != self.densities.get(id)) {
                tracked.form = Form::new(tracked.form.cells().clone(), materials);
                events.push(Event::Reshaped(body));
            }
        }
    }

    fn take_in(
        &mut self,
        world: &mut World,
        answer: BodyReport,
        next: &mut BodyRequest,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        let BodyReport { number, tick, notices, loads, cells } = answer;
        for (body, bits) in notices {
            let Some(tracked) = self.since(number, body) else { continue };
            tracked.stale |= bits & DAMAGED != 0;
            next.weigh.extend((bits & DISTURBED != 0).then_some(body));
        }
        for load in loads {
            let Some(tracked) = self.since(number, load.body) else { continue };
            tracked.forces.receive(&load, &tracked.form);
            if !tracked.awake {
                tracked.awake =
                    tracked.forces.would_move(&load, &tracked.form, world.mirror().gravity());
                if tracked.awake {
                    events.push(Event::Woken(load.body))
                } else {
                    tracked.forces.rest()
                }
            }
            tracked.load = Some((load, tick));
        }
        for (body, cells) in cells {
            let Some(tracked) = self.since(number, body) else { continue };
            tracked.fetching = false;
            if std::mem::take(&mut tracked.unchecked) || *tracked.form.cells() != cells {
                self.reshape(world, body, &cells, pieces::of(&cells), events)?;
            }
        }
        Ok(())
    }

    /// A body, if it was there for the request with this number.
    fn since(&mut self, number: u64, body: BodyId) -> Option<&mut Tracked> {
        self.bodies.get_mut(&body).filter(|tracked| tracked.born <= number)
    }

    /// Splits a damaged body into its `pieces`. The first and largest keeps the id, and also any pieces that find no
    /// room as bodies.
    pub(super) fn reshape(
        &mut self,
        world: &mut World,
        body: BodyId,
        cells: &Stamp,
        pieces: Vec<Piece>,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        let (mut kept, crumbs): (Vec<_>, Vec<_>) =
            pieces.into_iter().partition(|piece| piece.count() >= LEAST_CELLS);
        if kept.is_empty() {
            world.edit(Edit::remove_body(body))?;
            self.bodies.remove(&body);
            self.motions.lock().remove(&body);
            events.push(Event::Gone(body));
            return Ok(());
        }
        let whole = cells.placed_at(CellPos::default());
        let cut = |piece: &Piece| piece.cut(|at| (cells.material(at), cells.color(at)));
        if !crumbs.is_empty() {
            world.edit(Edit::split_body(
                body,
                (0, 0),
                cut(&pieces::joined(crumbs, whole))?,
                None,
            ))?;
        }
        for piece in kept.split_off(1) {
            let (part, corner) = (cut(&piece)?, (piece.bounds.x, piece.bounds.y));
            let id = world.body_table().next_id();
            if world.edit(Edit::split_body(body, corner, part.clone(), Some(id))).is_err() {
                kept.push(piece);
                continue;
            }
            self.follow(id, Form::new(part, world.materials()), false);
            self.note_checked(id);
            // It may have lost more while its cells were on their way.
            self.bodies.entry(id).and_modify(|tracked| tracked.stale = true);
            events.push(Event::Split { from: body, piece: id });
        }
        let form = Form::new(cut(&pieces::joined(kept, whole))?, world.materials());
        self.bodies.entry(body).and_modify(|tracked| tracked.form = form);
        self.note_checked(body);
        events.push(Event::Reshaped(body));
        Ok(())
    }

    /// The push for the coming tick, on a body whose centre of mass has this velocity and which spins by
    /// this many radians a tick. `None` until its first measurement is in.
    ///
    /// It holds buoyancy, drag, currents, the support and weight of sand, and the shove of blasts. Ask
    /// once a tick and apply the result, under the world's own gravity, since the next allows for it.
    pub fn push(
        &mut self,
        world: &World,
        body: BodyId,
        velocity: impl Into<Velocity>,
        spin: f32,
    ) -> Option<Push> {
        let (tracked, Velocity { x, y }) = (self.bodies.get_mut(&body)?, velocity.into());
        let sound = tracked.form.mass > 0.0 && [x, y, spin].iter().all(|part| part.is_finite());
        let (load, tick) = tracked.load.as_ref().filter(|_| sound)?;
        let (gravity, age) = (world.mirror().gravity(), world.tick().saturating_sub(*tick));
        let [x, y, torque] = tracked.forces.push(load, &tracked.form, gravity, age, [x, y, spin]);
        Some(Push { force: [x, y], torque, tick: *tick })
    }

    /// Moves the bodies that are awake, and has them measured after the next tick. Those left out are
    /// asleep, and cost nothing until something near them changes.
    ///
    /// It removes a body that has left by an open edge, or fallen 500,000 cells out of a world that is not a
    /// window. It [notes](World::note_motion) each move as that body's velocity.
    ///
    /// # Errors
    /// As for [`World::edit`].
    pub fn place(
        &mut self,
        world: &mut World,
        poses: impl IntoIterator<Item = (BodyId, Pose)>,
    ) -> Result<()> {
        self.attach(world);
        let mut poses = BTreeMap::from_iter(poses);
        for body in std::mem::take(&mut self.unclaimed) {
            self.motions.lock().remove(&body);
            world.body_pose(body).map(|_| world.edit(Edit::remove_body(body))).transpose()?;
        }
        for body in Vec::from_iter(poses.keys().copied().filter(|&body| has_left(world, body))) {
            world.edit(Edit::remove_body(body))?;
            poses.remove(&body);
        }
        let moved = poses.iter().filter(|&(&body, &pose)| world.body_pose(body) != Some(pose));
        let moved = Vec::from_iter(moved.map(|(&body, &pose)| (body, pose)));
        if !moved.is_empty() {
            world.edit(Edit::move_bodies(moved))?;
        }
        let (mut weigh, mut moving) = (BTreeSet::new(), Vec::new());
        for (&body, tracked) in self.bodies.iter_mut() {
            // A body that has just gone to sleep is weighed once more, in case it was only slow.
            tracked.awake = poses.contains_key(&body);
            let was_placed = std::mem::replace(&mut tracked.placed, tracked.awake);
            if was_placed || tracked.awake {
                weigh.insert(body);
                let (velocity, spin) = velocities(world, body, &tracked.form);
                self.motions.update(body, |old| (old.velocity, old.spin) = (velocity, spin));
                moving.push((body, velocity));
            }
            if !tracked.awake {
                tracked.forces.rest();
            }
        }
        self.find_impacts(world, &moving);
        world.ask(BodyRequest { number: self.number, weigh, ..BodyRequest::default() });
        Ok(())
    }

    /// Whether every body is asleep, with no news on its way that could wake one.
    pub fn is_asleep(&self, world: &World) -> bool {
        !world.has_news()
            && self
                .bodies
                .values()
                .all(|one| !(one.awake || one.stale || one.fetching || one.struck.is_some()))
    }
}

fn has_left(world: &World, body: BodyId) -> bool {
    let bitmap = world.mirror().bitmap;
    world.body_table().get(body).is_some_and(|slot| {
        let astray = slot.pose.position().iter().any(|along| along.abs() > FARTHEST);
        slot.has_left(bitmap.open_edges(), bitmap.layout()) || (astray && !world.grid().is_window())
    })
}

/// The velocity and the spin that a body's move before the coming tick amounts to.
fn velocities(world: &World, body: BodyId, form: &Form) -> (Velocity, f32) {
    let slot = world.body_table().get(body);
    let Some((from, to)) = slot.and_then(|slot| Some((slot.moving_from(world.tick())?, slot.pose)))
    else {
        return Default::default();
    };
    let [start, end] = [from, to].map(|pose| pose.to_world(form.center()));
    let turned = Pose { turn: to.turn.wrapping_sub(from.turn), ..to };
    (Velocity::new((end[0] - start[0]) as f32, (end[1] - start[1]) as f32), turned.angle())
}
