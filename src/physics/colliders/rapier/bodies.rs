//! Runs a world's bodies as rapier's.

use super::Terrain;
use super::link::Link;
use super::push::capped;
use super::units::Units;
use crate::base::ids::BodyId;
use crate::physics::bodies::pieces::LEAST_CELLS;
use crate::physics::bodies::{Event, Tracker};
use crate::physics::colliders::walls;
use crate::physics::islands::Search;
use crate::sim::bodies::motion::{Drive, Motion};
use crate::sim::bodies::pose::Pose;
use crate::{ChunkPos, Edit, Error, Rect, Result, Snapshot, Stamp, Velocity, World};
use rapier2d::prelude::{
    ColliderBuilder, ColliderHandle, PhysicsWorld, RigidBodyHandle, RigidBodyType,
};
use std::collections::BTreeMap;

/// A world's terrain and [bodies](crate::bodies) in one rapier world, which it steps.
///
/// One of rapier's steps is one tick, and water has its density 1. Bodies and waders fall with the
/// cells' gravity, whatever rapier's is, and the world's closed edges are walls. The bodies that come with a scene,
/// a save or a [restore](World::restore) carry on as they were moving. When a body breaks, its pin and its impulse
/// joints follow the piece with the cell that was nearest to their anchor, and they go when that cell does.
///
/// In a [window](crate::Grid::window_at), a body stands still while the terrain's colliders do not
/// [cover](crate::colliders::Colliders::covers) it, and is out of rapier while it is parked. Then it goes on as it was.
///
/// ```
/// use grainfall::colliders::rapier::rapier2d::prelude::PhysicsWorld;
/// use grainfall::colliders::rapier::{Bodies, Terrain};
/// use grainfall::{Bitmap, CellPos, Edit, Grid, MaterialId, Materials, Rect, Stamp, World};
///
/// let mut level = Bitmap::new(Grid::new(96, 96)?, Materials::default());
/// level.apply(&Edit::paint(Rect::new(0, 60, 96, 36), MaterialId::WATER))?;
/// let mut world = World::on_cpu(level)?;
/// let mut physics = PhysicsWorld::new();
/// let mut bodies = Bodies::new(Terrain::new(0.05)?);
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
    pub(super) terrain: Terrain,
    pub(super) tracker: Tracker,
    pub(super) links: BTreeMap<BodyId, Link>,
    pub(super) template: ColliderBuilder,
    /// How to look for loose pieces, if they are wanted.
    search: Option<Search>,
    /// Whether to add walls. With `None`, every world but a window gets them.
    wants_walls: Option<bool>,
    walls: Vec<(Rect, ColliderHandle)>,
    /// The rigid body and the size of each wader that a restore has taken away.
    lost_waders: Vec<(RigidBodyHandle, [u32; 2])>,
    dirty: Vec<ChunkPos>,
}

impl Bodies {
    /// With no bodies yet. It keeps `terrain` up to date too.
    pub fn new(terrain: Terrain) -> Self {
        let (tracker, links, template, search, wants_walls, walls, lost_waders, dirty) =
            Default::default();
        Self { terrain, tracker, links, template, search, wants_walls, walls, lost_waders, dirty }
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

    /// Puts [`walls`] round a [window](crate::Grid::window_at) too, so that bodies bounce off its rim and do
    /// not stop there. Any other world has them by default.
    #[must_use]
    pub fn with_walls(self) -> Self {
        Self { wants_walls: Some(true), ..self }
    }

    /// Leaves the walls out, for a game that has its own.
    #[must_use]
    pub fn without_walls(self) -> Self {
        Self { wants_walls: Some(false), ..self }
    }

    /// Turns into bodies the pieces of terrain that a carve, a blast or a fire cuts loose. Of something
    /// that had no anchor before, the largest piece stays afloat. A world that [collapses](crate::Bitmap::with_collapse)
    /// gets the default search without this.
    ///
    /// This goes by the mirror, so a lockstep game must wait for each step to use it.
    #[must_use]
    pub fn with_loose_pieces(self, search: Search) -> Self {
        Self { search: Some(search), ..self }
    }

    /// The terrain, which also converts between cells and rapier's units.
    pub fn terrain(&self) -> &Terrain {
        &self.terrain
    }

    /// The tracker, which has each body's form, and the last step's [impacts](Tracker::impacts).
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

    /// Gives rigid bodies to the bodies that have [motions](Snapshot::motions) in the snapshot that the world
    /// starts from. The first step does that too, so call this if you need their handles before it.
    ///
    /// # Errors
    /// If a motion is not finite.
    pub fn adopt(&mut self, start: &Snapshot, physics: &mut PhysicsWorld) -> Result<()> {
        start.motions.iter().try_for_each(Motion::check)?;
        self.terrain.prepare(start.bitmap.grid(), physics);
        let motions: BTreeMap<_, _> =
            start.live_motions().iter().map(|one| (one.body, *one)).collect();
        for body in start.bitmap.bodies().filter(|body| !body.wader) {
            let (id, pose) = (body.id, body.pose);
            if let Some(&motion) = motions.get(&id).filter(|_| !self.links.contains_key(&id)) {
                self.tracker.adopt(body, start.bitmap.materials());
                self.insert(physics, id, pose);
                // It fails only for a body that has no cells left, which the first step removes.
                _ = self.set_motion(physics, motion);
            }
        }
        Ok(())
    }

    /// How each body but the waders is moving.
    pub fn motions(&self, physics: &PhysicsWorld) -> Vec<Motion> {
        self.links.keys().filter_map(|&body| self.motion(physics, body)).collect()
    }

    /// How one body is moving. `None` for a wader, or if there is no such body.
    pub fn motion(&self, physics: &PhysicsWorld, body: BodyId) -> Option<Motion> {
        let link = self.links.get(&body).filter(|link| link.collider.is_some())?;
        let motion = link.motion(body, Units::new(&self.terrain, physics), physics)?;
        let noted = self.tracker.motions.lock().get(&body).copied();
        Some(Motion { checked_cells: noted.and_then(|noted| noted.checked_cells), ..motion })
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
        let pin = motion.pin.filter(|_| pinned);
        let moved = std::mem::replace(&mut link.pin, pin) != pin;
        let form = self.tracker.form(motion.body).filter(|_| moved);
        if let Some((collider, form)) =
            link.collider.and_then(|one| physics.colliders.get_mut(one)).zip(form)
        {
            collider.set_mass_properties(units.mass_properties(form, pin));
            rigid.recompute_mass_properties_from_colliders(&physics.colliders);
        }
        rigid.set_body_type(kind, true);
        rigid.lock_translations(pinned, true);
        // An axle rubs, or a wheel would turn for ever.
        rigid.set_angular_damping(if pinned { 0.5 } else { 0.0 });
        let velocity = if pinned { Velocity::default() } else { capped(motion.velocity) };
        units.set_velocities(
            rigid,
            velocity,
            motion.spin.clamp(-Motion::MAX_SPIN, Motion::MAX_SPIN),
        );
        self.tracker.motions.set(Motion { velocity, pin, ..motion });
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
        self.attach(world);
        let body = self.tracker.add(world, cells, pose)?;
        self.terrain.prepare(world.grid(), physics);
        self.insert(physics, body, pose);
        Ok(body)
    }

    /// Has a [wader](Edit::add_wader) of this size in cells follow a rigid body of your own, centred on
    /// its origin. A dynamic one floats and is dragged. After a load it takes over the saved wader, and it lasts
    /// through a restore.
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
        self.attach(world);
        self.lost_waders.retain(|&(old, _)| old != handle);
        let missing = || Error::Unsupported("rapier has no rigid body for this wader".into());
        let corner = [width, height].map(|side| side as f32 / -2.0);
        let rigid = physics.bodies.get(handle).ok_or_else(missing)?;
        let pose = Units::new(&self.terrain, physics).pose(rigid, corner)?;
        let body = self.tracker.add_wader(world, width, height, pose)?;
        self.links.insert(
            body,
            Link { handle, collider: None, corner, drive: Drive::Free, pin: None, frozen: None },
        );
        Ok(body)
    }

    /// After a restore, notes the waders that the next step is to add again. The tracker tells of the rest.
    fn attach(&mut self, world: &World) {
        if self.tracker.attach(world) {
            let waders = self.links.extract_if(.., |_, link| link.collider.is_none());
            let size = |link: &Link| link.corner.map(|along| (-2.0 * along) as u32);
            self.lost_waders.extend(waders.map(|(_, link)| (link.handle, size(&link))));
        }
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
        self.attach(world);
        for (handle, size) in std::mem::take(&mut self.lost_waders) {
            if physics.bodies.get(handle).is_some() {
                self.add_wader(world, physics, handle, size)?;
            }
        }
        let fastened = self.fastened(physics);
        let mut events = self.tracker.update(world)?;
        let frozen = |body| self.links.get(&body).is_some_and(|link| link.frozen.is_some());
        events.retain(|event| !matches!(event, Event::Woken(body) if frozen(*body)));
        self.terrain.prepare(world.grid(), physics);
        events.iter().for_each(|&event| self.follow(world, physics, event));
        self.refasten(world, physics, fastened, &events)?;
        self.update_terrain(world, physics)?;
        if world.grid().is_window() {
            for (&body, link) in &mut self.links {
                let Some(slot) = world.body_table().get(body) else { continue };
                link.set_frozen(!self.terrain.colliders().covers(slot.bounds()), physics);
            }
        }

        let pushed = self.push(world, physics);
        step(physics);
        pushed.into_iter().for_each(|borrowed| borrowed.put_back(physics));
        self.place(world, physics)?;
        Ok(events)
    }

    /// Moves the bodies to where their rigid bodies are, and notes how those are moving.
    fn place(&mut self, world: &mut World, physics: &mut PhysicsWorld) -> Result<()> {
        let (units, mut poses, mut lost) = (Units::new(&self.terrain, physics), vec![], vec![]);
        for (&body, link) in &self.links {
            let rigid = physics.bodies.get(link.handle);
            match rigid.and_then(|rigid| Some((rigid, units.pose(rigid, link.corner).ok()?))) {
                // The game may have set the position of one that is not awake.
                Some((rigid, pose)) => {
                    let there = world.body_pose(body).is_some_and(|old| is_near(old, pose));
                    poses.extend((is_awake(rigid) || !there).then_some((body, pose)));
                }
                None => lost.push(body),
            }
        }
        lost.into_iter().try_for_each(|body| world.edit(Edit::remove_body(body)).map(drop))?;
        self.tracker.place(world, poses)?;
        for body in Vec::from_iter(self.links.keys().copied()) {
            match self.links[&body].motion(body, units, physics) {
                Some(motion) if world.body_pose(body).is_some() => world.note_motion(motion),
                _ => self.follow(world, physics, Event::Gone(body)),
            }
        }
        Ok(())
    }

    pub(super) fn awake<'a>(
        &'a self,
        physics: &'a PhysicsWorld,
    ) -> impl Iterator<Item = (BodyId, Link)> + 'a {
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
        self.terrain.prepare(world.grid(), physics);
        let wanted = self.wants_walls.unwrap_or(!world.grid().is_window());
        let walls = Vec::from_iter(walls(world.mirror()).filter(|_| wanted));
        if !self.walls.iter().map(|(wall, _)| wall).eq(&walls) {
            self.walls.drain(..).for_each(|(_, old)| _ = physics.remove_collider(old));
            let insert = |wall| (wall, self.terrain.insert_wall(wall, physics));
            self.walls.extend(walls.into_iter().map(insert));
        }
        let (mut dirty, mut islands) = (world.take_dirty_chunks(), Vec::new());
        let search =
            self.search.clone().or_else(|| world.mirror().bitmap.collapses().then(Search::new));
        if let Some(search) = &search {
            let cuts = world.take_cuts(&dirty);
            islands = search.cut_loose(world.mirror().bitmap, &cuts)?;
        }
        // A smaller piece would crumble as a body, so it stays where it is.
        for island in islands.iter().filter(|island| island.cell_count() >= LEAST_CELLS) {
            // One that cannot be a body stays as terrain.
            if Tracker::check_room(world, island.cells()).is_ok() {
                world.edit(island.lift().replacing(world.materials().statics()))?;
                self.add(world, physics, island.cells().clone(), island.origin())?;
            }
        }
        let lifted = world.take_dirty_chunks();
        // Lifting a piece cuts nothing else loose.
        search.iter().for_each(|_| _ = world.take_cuts(&lifted));
        dirty.extend(lifted);
        dirty.sort_unstable();
        dirty.dedup();
        self.terrain.update_from(world.mirror(), dirty.iter().copied(), physics);
        self.dirty.clone_from(&dirty);
        Ok(dirty)
    }

    /// The dirty chunks that the last [`step`](Self::step) or [`update_terrain`](Self::update_terrain) took.
    pub fn dirty_chunks(&self) -> &[ChunkPos] {
        &self.dirty
    }
}

/// A kinematic body that a game moves by its position has a velocity too, once it is stepped.
fn is_awake(rigid: &rapier2d::prelude::RigidBody) -> bool {
    if rigid.is_dynamic() { !rigid.is_sleeping() } else { rigid.is_moving() }
}

/// Whether two poses differ by no more than rapier's `f32` could have rounded them.
fn is_near(a: Pose, b: Pose) -> bool {
    let turned = a.turn.wrapping_sub(b.turn) as i16;
    turned.unsigned_abs() <= 1
        && (0..2).all(|i| (a.position()[i] - b.position()[i]).abs() < 1.0 / 64.0)
}
