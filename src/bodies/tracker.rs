//! Follows some bodies for a physics engine: their loads, their damage and their pieces.

use super::grip::Grip;
use super::pieces::{self, LEAST_CELLS};
use super::{Body, BodyId, Form, Pose};
use crate::bitmap::bodies::{Answer, Cells, Load, Question};
use crate::colliders::mask::Piece;
use crate::edit::capsule;
use crate::error::check_range;
use crate::limits::MAX_BODIES;
use crate::rules::bodies::{DAMAGED, DISTURBED};
use crate::{CellPos, Edit, Error, Materials, Result, Stamp, Velocity, World};
use std::collections::{BTreeMap, BTreeSet};

/// What a [`Tracker`] has learnt of a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// It has a new [`Form`].
    Reshaped(BodyId),
    /// A piece has come off it, and is a new body. Start that with the velocity that the old one has
    /// at the piece's own centre.
    #[non_exhaustive]
    Split {
        /// The old body.
        from: BodyId,
        /// The new one.
        piece: BodyId,
    },
    /// Nothing is left of it, or an edit has taken it away.
    Gone(BodyId),
    /// It was asleep, and what bears on it would now move it.
    Woken(BodyId),
    /// A [window](crate::Grid::window_at) has moved off it, and its id is free.
    Parked(BodyId),
    /// A window has moved onto it. It has the id that it had, if that was free, and
    /// [`World::noted_motion`] says how it was moving.
    Returned(BodyId),
}

/// What the cells do to a body in one tick. A cell of water has mass 1, and lengths are in cells.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Push {
    /// On its centre of mass, with y downward. Its own weight is no part of it.
    pub force: [f32; 2],
    /// About that centre, clockwise on screen.
    pub torque: f32,
    /// How many ticks had run when the cells were measured.
    pub tick: u64,
}

#[derive(Clone, Debug)]
struct Tracked {
    form: Form,
    /// The number of the first question that can be about this body, and not an older one of its id.
    born: u64,
    /// Whether it was in the last call of `place`, and whether that or it has been woken since.
    placed: bool,
    awake: bool,
    /// Whether its cells have changed since they were last asked for, and whether they are on their way.
    stale: bool,
    fetching: bool,
    /// The last, with its tick.
    load: Option<(Load, u64)>,
    grip: Grip,
}

/// Brings back what a world's cells do to its bodies. A world takes one, and after a
/// [restore](World::restore) a new one.
///
/// Each tick: [`update`](Self::update), [`push`](Self::push) each body that is awake, step your
/// physics, [`place`](Self::place) those bodies, and step the world. Nothing waits for the GPU.
#[derive(Clone, Debug, Default)]
pub struct Tracker {
    bodies: BTreeMap<BodyId, Tracked>,
    delay: Option<u64>,
    /// Counts up, to number questions by.
    number: u64,
    /// The world's tick at the last update.
    updated: Option<u64>,
}

impl Tracker {
    /// With no bodies. It uses whatever the GPU has sent back so far.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses what was measured exactly this many ticks ago, so that every machine and either backend
    /// gets the same forces. With 0 you must wait for each step; a GPU is usually within 3.
    #[must_use]
    pub fn with_delay(self, ticks: u64) -> Self {
        Self { delay: Some(ticks), ..self }
    }

    /// Follows a body that a world started with.
    pub fn adopt(&mut self, body: Body, materials: &Materials) {
        let form = match body.wader {
            true => Form::with_density(body.cells, |_| 1.0),
            false => Form::new(body.cells, materials),
        };
        self.follow(body.id, form);
    }

    /// [Adds a body](Edit::add_body) under the lowest id that is free, and follows it.
    ///
    /// # Errors
    /// As for [`World::edit`], or if it has no cells.
    pub fn add(
        &mut self,
        world: &mut World,
        cells: Stamp,
        pose: impl Into<Pose>,
    ) -> Result<BodyId> {
        let body = free_id(world)?;
        let edit = Edit::add_body(body, cells.clone(), pose);
        edit.check(world.materials())?;
        let form = Form::new(cells, world.materials());
        if form.cell_count() == 0 {
            return Err(Error::out_of_range("the number of cells in a body", 0, "at least 1"));
        }
        world.edit(edit)?;
        self.follow(body, form);
        Ok(body)
    }

    /// The same for [a wader](Edit::add_wader). It is as dense as water until you
    /// [set its mass](Self::set_mass).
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
        let (body, size) = (free_id(world)?, [width, height]);
        world.edit(Edit::add_wader(body, width, height, pose))?;
        self.follow(
            body,
            Form::with_density(Cells::default().with_words(capsule(size)).to_stamp(size), |_| 1.0),
        );
        Ok(body)
    }

    /// Whether a body of these cells could be added.
    #[cfg(feature = "rapier")]
    pub(crate) fn check_room(world: &World, cells: &Stamp) -> Result<()> {
        let edit = Edit::add_body(free_id(world)?, cells.clone(), Pose::default());
        edit.check(world.materials())?;
        edit.body_edit().map_or(Ok(()), |edit| world.body_table().check(edit))
    }

    fn follow(&mut self, body: BodyId, form: Form) {
        self.number += 1;
        let (stale, fetching, load, grip) = Default::default();
        self.bodies.insert(
            body,
            Tracked {
                form,
                born: self.number,
                placed: false,
                awake: true,
                stale,
                fetching,
                load,
                grip,
            },
        );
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
        let mut events = Vec::new();
        for (id, crossed) in world.take_crossed() {
            if crossed.left && self.bodies.remove(&id).is_some() {
                events.push(Event::Parked(id));
            }
            if let Some(body) = crossed.entered {
                self.adopt(body, world.materials());
                events.push(Event::Returned(id));
            }
        }
        let gone = self.bodies.extract_if(.., |&body, _| world.body_pose(body).is_none());
        events.extend(gone.map(|(body, _)| Event::Gone(body)));
        let mut question = Question::default();
        while let Some(answer) = world.take_answer(latest) {
            self.take_in(world, answer, &mut question, &mut events)?;
        }
        // A world tells only of its last two ticks, so after more than that any body may be disturbed.
        let missed = self.updated.replace(world.tick()).is_some_and(|last| world.tick() > last + 2);
        for (&body, tracked) in &mut self.bodies {
            question.weigh.extend(missed.then_some(body));
            if tracked.stale && !tracked.fetching {
                (tracked.stale, tracked.fetching) = (false, true);
                question.fetch.insert(body);
            }
        }
        world.ask(Question { number: self.number, ..question });
        Ok(events)
    }

    fn take_in(
        &mut self,
        world: &mut World,
        answer: Answer,
        next: &mut Question,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        let Answer { number, tick, notices, loads, cells } = answer;
        for (body, bits) in notices {
            let Some(tracked) = self.since(number, body) else { continue };
            tracked.stale |= bits & DAMAGED != 0;
            next.weigh.extend((bits & DISTURBED != 0).then_some(body));
        }
        for load in loads {
            let Some(tracked) = self.since(number, load.body) else { continue };
            tracked.grip.receive(&load, &tracked.form);
            if !tracked.awake {
                tracked.awake =
                    tracked.grip.would_move(&load, &tracked.form, world.mirror().gravity());
                if tracked.awake {
                    events.push(Event::Woken(load.body))
                } else {
                    tracked.grip.rest()
                }
            }
            tracked.load = Some((load, tick));
        }
        for (body, cells) in cells {
            let Some(tracked) = self.since(number, body) else { continue };
            tracked.fetching = false;
            if *tracked.form.cells() != cells {
                self.reshape(world, body, &cells, events)?;
            }
        }
        Ok(())
    }

    /// A body, if it was there for the question with this number.
    fn since(&mut self, number: u64, body: BodyId) -> Option<&mut Tracked> {
        self.bodies.get_mut(&body).filter(|tracked| tracked.born <= number)
    }

    /// The largest piece keeps the id, and with it any for which there is no room.
    fn reshape(
        &mut self,
        world: &mut World,
        body: BodyId,
        cells: &Stamp,
        events: &mut Vec<Event>,
    ) -> Result<()> {
        let (mut kept, crumbs): (Vec<_>, Vec<_>) =
            pieces::of(cells).into_iter().partition(|piece| piece.count() >= LEAST_CELLS);
        if kept.is_empty() {
            world.edit(Edit::remove_body(body))?;
            self.bodies.remove(&body);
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
            let split = |id| Edit::split_body(body, corner, part.clone(), Some(id));
            let Ok(id) = free_id(world).and_then(|id| world.edit(split(id)).map(|_| id)) else {
                kept.push(piece);
                continue;
            };
            self.follow(id, Form::new(part, world.materials()));
            // It may have lost more while its cells were on their way.
            self.bodies.entry(id).and_modify(|tracked| tracked.stale = true);
            events.push(Event::Split { from: body, piece: id });
        }
        let form = Form::new(cut(&pieces::joined(kept, whole))?, world.materials());
        self.bodies.entry(body).and_modify(|tracked| tracked.form = form);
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
        let [x, y, torque] = tracked.grip.push(load, &tracked.form, gravity, age, [x, y, spin]);
        Some(Push { force: [x, y], torque, tick: *tick })
    }

    /// Moves the bodies that are awake, and has them measured after the next tick. Those left out are
    /// asleep, and cost nothing until something near them changes.
    ///
    /// # Errors
    /// As for [`World::edit`].
    pub fn place(
        &mut self,
        world: &mut World,
        poses: impl IntoIterator<Item = (BodyId, Pose)>,
    ) -> Result<()> {
        let poses = BTreeMap::from_iter(poses);
        let moved = poses.iter().filter(|&(&body, &pose)| world.body_pose(body) != Some(pose));
        let moved = Vec::from_iter(moved.map(|(&body, &pose)| (body, pose)));
        if !moved.is_empty() {
            world.edit(Edit::move_bodies(moved))?;
        }
        let mut weigh = BTreeSet::new();
        for (&body, tracked) in self.bodies.iter_mut() {
            // One that has just gone to sleep is weighed once more, in case it was only slow.
            tracked.awake = poses.contains_key(&body);
            let was_placed = std::mem::replace(&mut tracked.placed, tracked.awake);
            weigh.extend((was_placed || tracked.awake).then_some(body));
            if !tracked.awake {
                tracked.grip.rest();
            }
        }
        world.ask(Question { number: self.number, weigh, ..Question::default() });
        Ok(())
    }

    /// Whether every body is asleep, with no news on its way that could wake one.
    pub fn is_asleep(&self, world: &World) -> bool {
        !world.has_news()
            && self.bodies.values().all(|one| !(one.awake || one.stale || one.fetching))
    }
}

fn free_id(world: &World) -> Result<BodyId> {
    let free = (0..MAX_BODIES as u16).map(BodyId).find(|&body| world.body_pose(body).is_none());
    free.ok_or_else(|| {
        Error::out_of_range("the number of bodies", MAX_BODIES + 1, format!("at most {MAX_BODIES}"))
    })
}
