//! Runs a world's bodies as rapier's.

use super::Terrain;
use super::link::Link;
use super::units::Units;
use crate::bodies::pieces::LEAST_CELLS;
use crate::bodies::{BodyId, Drive, Event, Motion, Pose, Tracker};
use crate::islands::{Cuts, Search};
use crate::rules::flight::{ONE, TOP_SPEED};
use crate::{ChunkPos, Edit, Error, Rect, Result, Snapshot, Stamp, Velocity, World};
use rapier2d::prelude::{
    ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
    RigidBodyType, Vector,
};
use std::collections::BTreeMap;

/// In cells a tick. A body that went farther would jump.
const FASTEST: f32 = (TOP_SPEED / ONE - 2) as f32;

/// In cells a tick, at the rim. It is well under the speed at which rapier lets a body sleep.
const STILL: f32 = 0.01;

/// In cells. A body that has fallen this far out of a world with no walls is removed.
const FARTHEST: f64 = 500_000.0;

/// A world's terrain and [bodies](crate::bodies) in one rapier world, which it steps.
///
/// One of rapier's steps is one tick, and water has its density 1. Give both worlds the same gravity.
/// After a [restore](World::restore), start again with a new one and a new rapier world.
///
/// In a [window](crate::Grid::window_at), a body stands still while the terrain's colliders do not
/// [cover](crate::colliders::Colliders::covers) it, and is out of rapier while it is parked. Then it goes on as it was.
///
/// ```
/// use grainfall::colliders::rapier::rapier2d::prelude::{PhysicsWorld, Vector};
/// use grainfall::colliders::rapier::{Bodies, Terrain};
/// use grainfall::{Bitmap, CellPos, Edit, Grid, MaterialId, Materials, Rect, Stamp, World};
///
/// let mut level = Bitmap::new(Grid::new(96, 96)?, Materials::default());
/// level.apply(&Edit::paint(Rect::new(0, 60, 96, 36), MaterialId::WATER))?;
/// let mut world = World::on_cpu(level)?;
/// let mut physics = PhysicsWorld { gravity: Vector::Y * 22.5, ..PhysicsWorld::new() };
/// let mut bodies = Bodies::new(Terrain::new(0.05)?).with_walls();
///
/// let cells = Stamp::from_fn(24, 10, |_| MaterialId::WOOD)?;
/// let raft = bodies.add(&mut world, &mut physics, cells, CellPos::new(36, 40))?;
/// while !bodies.is_asleep(&world, &physics) {
///     bodies.step(&mut world, &mut physics)?;
///     world.step(None, 1)?;
/// }
/// assert!(world.body_pose(raft).is_some_and(|pose| pose.position()[1] < 56.0));
/// # Ok::<(), grainfall::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bodies {
    terrain: Terrain,
    tracker: Tracker,
    links: BTreeMap<BodyId, Link>,
    template: ColliderBuilder,
    cuts: Option<Cuts>,
    /// If walls are wanted: the cells that they go round, and their colliders.
    walls: Option<(Rect, Vec<ColliderHandle>)>,
}

impl Bodies {
    /// With no bodies yet. It keeps `terrain` up to date too.
    pub fn new(terrain: Terrain) -> Self {
        let (tracker, links, template, cuts, walls) = Default::default();
        Self { terrain, tracker, links, template, cuts, walls }
    }

    /// See [`Tracker::with_delay`].
    #[must_use]
    pub fn with_delay(self, ticks: u64) -> Self {
        Self { tracker: self.tracker.with_delay(ticks), ..self }
    }

    /// Gives every body's collider the friction, groups and so on of `template`.
    #[must_use]
    pub fn with_template(self, template: ColliderBuilder) -> Self {
        Self { template: template.position(Default::default()), ..self }
    }

    /// Puts walls round the world where its cells have them. A body that leaves by an open edge is removed,
    /// and counted as [lost](crate::Bitmap::lost). A window's go round the [area](crate::colliders::Colliders::area)
    /// that has colliders, and move with it.
    #[must_use]
    pub fn with_walls(self) -> Self {
        Self { walls: Some(Default::default()), ..self }
    }

    /// Turns into bodies the pieces of terrain that a carve, a blast or a fire cuts loose. Of something
    /// that had no anchor before, the largest piece stays afloat.
    ///
    /// This goes by the mirror, so a lockstep game must wait for each step to use it.
    #[must_use]
    pub fn with_loose_pieces(self, search: Search) -> Self {
        Self { cuts: Some(Cuts::new(search)), ..self }
    }

    /// The terrain, which also converts between cells and rapier's units.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The tracker, which has each body's form.
    pub fn tracker(&self) -> &Tracker {
        &self.tracker
    }

    /// Each body with its rigid body, in order of id. Removing the rigid body removes the other.
    pub fn handles(&self) -> impl Iterator<Item = (BodyId, RigidBodyHandle)> + '_ {
        self.links.iter().map(|(&body, link)| (body, link.handle))
    }

    /// One body's rigid body.
    pub fn handle(&self, body: BodyId) -> Option<RigidBodyHandle> {
        self.links.get(&body).map(|link| link.handle)
    }

    /// Runs the bodies that have [motions](Snapshot::motions) in the snapshot that the world starts from.
    ///
    /// # Errors
    /// If a motion is not finite.
    pub fn adopt(&mut self, start: &Snapshot, physics: &mut PhysicsWorld) -> Result<()> {
        start.motions.iter().try_for_each(Motion::check)?;
        self.terrain.keep_near(start.bitmap.grid(), physics);
        let motions: BTreeMap<_, _> = start.motions.iter().map(|one| (one.body, *one)).collect();
        for body in start.bitmap.bodies().filter(|body| !body.wader) {
            let (id, pose) = (body.id, body.pose);
            if let Some(&motion) = motions.get(&id) {
                self.tracker.adopt(body, start.bitmap.materials());
                self.insert(physics, id, pose);
                self.set_motion(physics, motion)?;
            }
        }
        Ok(())
    }

    /// How each body but the waders is moving, to put in a snapshot before saving it.
    pub fn motions(&self, physics: &PhysicsWorld) -> Vec<Motion> {
        let units = Units::new(&self.terrain, physics);
        self.links.iter().filter_map(|(&body, link)| link.motion(body, units, physics)).collect()
    }

    /// Sets how a body moves, at up to 10 cells and half a radian a tick.
    ///
    /// # Errors
    /// If there is no such body, or the motion is not finite.
    pub fn set_motion(&mut self, physics: &mut PhysicsWorld, motion: Motion) -> Result<()> {
        motion.check()?;
        let (units, missing) = (Units::new(&self.terrain, physics), Error::NoSuchBody(motion.body));
        let link = self.links.get_mut(&motion.body).ok_or(missing.clone())?;
        let rigid = physics.bodies.get_mut(link.handle).ok_or(missing)?;
        let (kind, pinned) = match motion.drive {
            Drive::Kinematic { .. } => (RigidBodyType::KinematicVelocityBased, false),
            drive => (RigidBodyType::Dynamic, drive == Drive::Pinned),
        };
        (link.drive, link.frozen) = (motion.drive, None);
        rigid.set_body_type(kind, true);
        rigid.lock_translations(pinned, true);
        // An axle rubs, or a wheel would turn for ever.
        rigid.set_angular_damping(if pinned { 0.5 } else { 0.0 });
        let velocity = if pinned { Velocity::default() } else { capped(motion.velocity) };
        units.set_velocities(rigid, velocity, motion.spin.clamp(-0.5, 0.5));
        Ok(())
    }

    /// Adds a free body to both worlds.
    ///
    /// # Errors
    /// As for [`Tracker::add`].
    pub fn add(
        &mut self,
        world: &mut World,
        physics: &mut PhysicsWorld,
        cells: Stamp,
        pose: impl Into<Pose>,
    ) -> Result<BodyId> {
        let pose = pose.into();
        let body = self.tracker.add(world, cells, pose)?;
        self.terrain.keep_near(world.grid(), physics);
        self.insert(physics, body, pose);
        world.note_motion(Motion::new(body));
        Ok(body)
    }

    /// Has a [wader](Edit::add_wader) of this size in cells follow a rigid body of your own, centred on
    /// its origin. A dynamic one floats and is dragged.
    ///
    /// # Errors
    /// As for [`Tracker::add_wader`], or if rapier has no such body.
    pub fn add_wader(
        &mut self,
        world: &mut World,
        physics: &PhysicsWorld,
        handle: RigidBodyHandle,
        [width, height]: [u32; 2],
    ) -> Result<BodyId> {
        let missing = || Error::Unsupported("rapier has no rigid body for this wader".into());
        let corner = [width, height].map(|side| side as f32 / -2.0);
        let rigid = physics.bodies.get(handle).ok_or_else(missing)?;
        let pose = Units::new(&self.terrain, physics).pose(rigid, corner)?;
        let body = self.tracker.add_wader(world, width, height, pose)?;
        self.links.insert(
            body,
            Link { handle, collider: None, corner, drive: Drive::Free, frozen: None },
        );
        Ok(body)
    }

    /// Whether nothing moves, or is about to.
    pub fn is_asleep(&self, world: &World, physics: &PhysicsWorld) -> bool {
        self.tracker.is_asleep(world) && self.awake(physics).next().is_none()
    }

    /// Does a tick's work, before the world is stepped by one: brings rapier up to date with the terrain
    /// and with damage, pushes the bodies, steps rapier, and moves the bodies among the cells. An edit
    /// that removes or [fixes](Edit::fix_body) a body also ends its rigid body.
    ///
    /// Returns what has happened to bodies, which it has already dealt with.
    ///
    /// # Errors
    /// As for [`Tracker::update`].
    pub fn step(&mut self, world: &mut World, physics: &mut PhysicsWorld) -> Result<Vec<Event>> {
        self.step_with(world, physics, PhysicsWorld::step)
    }

    /// The same, with your own call to step rapier.
    ///
    /// # Errors
    /// As for [`Tracker::update`].
    pub fn step_with(
        &mut self,
        world: &mut World,
        physics: &mut PhysicsWorld,
        step: impl FnOnce(&mut PhysicsWorld),
    ) -> Result<Vec<Event>> {
        let mut events = self.tracker.update(world)?;
        let frozen = |body| self.links.get(&body).is_some_and(|link| link.frozen.is_some());
        events.retain(|event| !matches!(event, Event::Woken(body) if frozen(*body)));
        self.terrain.keep_near(world.grid(), physics);
        events.iter().for_each(|&event| self.follow(world, physics, event));
        self.update_terrain(world, physics)?;
        if world.grid().is_window() {
            for (&body, link) in &mut self.links {
                let Some(slot) = world.body_table().get(body) else { continue };
                let cells = slot.placed.bounds(0).moved_by(slot.origin);
                link.set_frozen(!self.terrain.colliders().covers(cells), physics);
            }
        }

        let units = Units::new(&self.terrain, physics);
        let (mut pushes, mut stopped) = (Vec::new(), Vec::new());
        for (body, link) in Vec::from_iter(self.awake(physics)) {
            let rigid = &mut physics.bodies[link.handle];
            let (velocity, spin) = units.velocities(rigid);
            if matches!(link.drive, Drive::Kinematic { until: Some(until) } if world.tick() >= until)
            {
                units.set_velocities(rigid, Velocity::default(), 0.0);
            } else if link.collider.is_none() {
                _ = self.tracker.set_mass(body, rigid.mass() / units.mass());
            } else if capped(velocity) != velocity {
                units.set_velocities(rigid, capped(velocity), spin);
            }
            // Rapier keeps nudging a body that is wedged into something, and takes that for movement.
            // One with no velocity of its own is let off that test, so that it can sleep.
            let rim = self.tracker.form(body).map_or(0.0, |form| spin * form.radius());
            let still = velocity.x.abs() + velocity.y.abs() + rim.abs() < STILL;
            let threshold = &mut rigid.activation_mut().normalized_linear_threshold;
            if still && link.collider.is_some() && *threshold > 0.0 {
                stopped.push((link.handle, std::mem::replace(threshold, f32::INFINITY)));
            }
            let push = self
                .tracker
                .push(world, body, capped(velocity), spin)
                .filter(|_| rigid.is_dynamic());
            if let Some((force, torque)) = push.map(|push| units.push(push)) {
                pushes.push((link.handle, rigid.user_force(), rigid.user_torque()));
                rigid.add_force(force, false);
                rigid.add_torque(torque, false);
            }
        }
        step(physics);
        for (handle, threshold) in stopped {
            let Some(rigid) = physics.bodies.get_mut(handle) else { continue };
            rigid.activation_mut().normalized_linear_threshold = threshold;
        }
        // Rapier keeps a force until it is reset, and the game may have some of its own.
        for (handle, force, torque) in pushes {
            let Some(rigid) = physics.bodies.get_mut(handle) else { continue };
            rigid.reset_forces(false);
            rigid.reset_torques(false);
            rigid.add_force(force, false);
            rigid.add_torque(torque, false);
        }

        let (mut poses, mut lost) = (Vec::new(), Vec::new());
        let (open, layout) = (world.mirror().open_edges(), world.mirror().layout());
        for (&body, link) in &self.links {
            let left = world.body_table().get(body).is_some_and(|slot| {
                let astray = slot.pose.position().iter().any(|along| along.abs() > FARTHEST);
                slot.has_left(open, layout) || (astray && !world.grid().is_window())
            });
            let rigid = physics.bodies.get(link.handle).filter(|_| !left);
            match rigid.map(|rigid| is_awake(rigid).then(|| units.pose(rigid, link.corner))) {
                Some(None) => {}
                Some(Some(Ok(pose))) => poses.push((body, pose)),
                None | Some(Some(Err(_))) => lost.push(body),
            }
        }
        for body in lost {
            world.edit(Edit::remove_body(body))?;
            self.follow(world, physics, Event::Gone(body));
        }
        self.tracker.place(world, poses)?;
        if world.grid().is_window() {
            self.motions(physics).into_iter().for_each(|motion| world.note_motion(motion));
        }
        Ok(events)
    }

    fn awake<'a>(&'a self, physics: &'a PhysicsWorld) -> impl Iterator<Item = (BodyId, Link)> + 'a {
        let all = self.links.iter().map(|(&body, &link)| (body, link));
        all.filter(|(_, link)| physics.bodies.get(link.handle).is_some_and(is_awake))
    }

    /// The part of a [`step`](Self::step) that takes the dirty chunks, frees what is cut loose and
    /// rebuilds the colliders. Call it first if you need those chunks too, which it returns.
    ///
    /// # Errors
    /// As for [`World::edit`].
    pub fn update_terrain(
        &mut self,
        world: &mut World,
        physics: &mut PhysicsWorld,
    ) -> Result<Vec<ChunkPos>> {
        self.terrain.keep_near(world.grid(), physics);
        let area = crate::colliders::area_of(world.grid());
        if let Some((around, walls)) = self.walls.as_mut().filter(|(around, _)| *around != area) {
            walls.iter().for_each(|&wall| _ = physics.remove_collider(wall));
            (*around, *walls) =
                (area, self.terrain.insert_walls(area, world.mirror().open_edges(), physics));
        }
        let mut dirty = world.take_dirty_chunks();
        let islands = self.cuts.as_mut().map(|cuts| cuts.loose_pieces(world.mirror(), &dirty));
        let islands = islands.transpose()?.unwrap_or_default();
        // A smaller piece would crumble as a body, so it stays where it is.
        for island in islands.iter().filter(|island| island.cell_count() >= LEAST_CELLS) {
            // One that cannot be a body stays as terrain.
            if Tracker::check_room(world, island.cells()).is_ok() {
                world.edit(island.lift().replacing(world.materials().statics()))?;
                self.add(world, physics, island.cells().clone(), island.origin())?;
            }
        }
        let lifted = world.take_dirty_chunks();
        self.cuts.iter_mut().for_each(|cuts| _ = cuts.follow(world.mirror(), &lifted));
        dirty.extend(lifted);
        dirty.sort_unstable();
        dirty.dedup();
        self.terrain.update_from(world.mirror(), dirty.iter().copied(), physics);
        Ok(dirty)
    }

    /// Does in rapier what has happened to a body.
    fn follow(&mut self, world: &World, physics: &mut PhysicsWorld, event: Event) {
        match event {
            Event::Woken(body) => {
                self.handle(body).into_iter().for_each(|one| physics.wake_up(one, true))
            }
            Event::Returned(body) => {
                if let Some((pose, motion)) = world.body_pose(body).zip(world.noted_motion(body)) {
                    self.insert(physics, body, pose);
                    // It fails only for a body that has no cells left, and so no rigid body.
                    _ = self.set_motion(physics, motion);
                }
            }
            Event::Gone(body) | Event::Parked(body) => {
                let link = self.links.remove(&body).filter(|link| link.collider.is_some());
                link.and_then(|link| physics.remove_body(link.handle));
            }
            Event::Reshaped(body) => self.reshape(physics, body),
            Event::Split { from, piece } => {
                let Some(pose) = world.body_pose(piece) else { return };
                self.insert(physics, piece, pose);
                let [old, new] = [from, piece].map(|body| self.handle(body));
                if let Some((old, new)) = old.and_then(|old| physics.bodies.get(old)).zip(new) {
                    let velocity = old.velocity_at_point(physics.bodies[new].center_of_mass());
                    let spin = old.angvel();
                    physics.bodies[new].set_linvel(velocity, true);
                    physics.bodies[new].set_angvel(spin, true);
                }
            }
        }
    }

    fn insert(&mut self, physics: &mut PhysicsWorld, body: BodyId, pose: Pose) {
        let units = Units::new(&self.terrain, physics);
        let Some(collider) = self.collider(units, body) else { return };
        let (handle, collider) =
            physics.insert(RigidBodyBuilder::dynamic().pose(units.position(pose)), collider);
        physics.bodies[handle].recompute_mass_properties_from_colliders(&physics.colliders);
        let link = Link {
            handle,
            collider: Some(collider),
            corner: [0.0; 2],
            drive: Drive::Free,
            frozen: None,
        };
        // The id of one that an edit removed may be taken again before its going is heard of.
        if let Some(old) = self.links.insert(body, link).filter(|old| old.collider.is_some()) {
            physics.remove_body(old.handle);
        }
    }

    fn reshape(&mut self, physics: &mut PhysicsWorld, body: BodyId) {
        let new = self.collider(Units::new(&self.terrain, physics), body);
        let Some((new, link)) = new.zip(self.links.get_mut(&body)) else { return };
        if physics.bodies.get(link.handle).is_none() {
            return;
        }
        let before = physics.bodies[link.handle].center_of_mass();
        let old = link.collider.replace(physics.insert_collider(new, Some(link.handle)));
        old.and_then(|old| physics.remove_collider(old));
        let rigid = &mut physics.bodies[link.handle];
        rigid.recompute_mass_properties_from_colliders(&physics.colliders);
        // Its centre has shifted, and each of its cells must keep the velocity that it had.
        let shift = (rigid.center_of_mass() - before).perp() * rigid.angvel();
        let free = link.drive == Drive::Free;
        rigid.set_linvel(rigid.linvel() + if free { shift } else { Vector::ZERO }, true);
    }

    fn collider(&self, units: Units, body: BodyId) -> Option<ColliderBuilder> {
        let form = self.tracker.form(body).filter(|form| !form.outline().is_empty())?;
        let mut collider = self.template.clone().mass_properties(units.mass_properties(form));
        collider.shape = self.terrain.solid(form.outline());
        Some(collider)
    }
}

/// A kinematic body that a game moves by its position has a velocity too, once it is stepped.
fn is_awake(rigid: &rapier2d::prelude::RigidBody) -> bool {
    if rigid.is_dynamic() { !rigid.is_sleeping() } else { rigid.is_moving() }
}

fn capped(Velocity { x, y }: Velocity) -> Velocity {
    let excess = (x.abs().max(y.abs()) / FASTEST).max(1.0);
    Velocity::new(x / excess, y / excess)
}
