//! Gives each body an entity with a rigid body, and follows its damage.

use super::units::Units;
use super::{Link, SandPhysics};
use crate::SandWorld;
use crate::messages::Outbox;
use avian2d::prelude::*;
use bevy::math::DVec2;
use bevy::prelude::*;
use bevy::transform::helper::TransformHelper;
use grainfall::bodies::{BodyId, Drive, Event, Form, Motion, Tracker};
use grainfall::{Error, Result, Stamp};
use std::collections::BTreeMap;

/// A rigid body that is also in a world with [`SandPhysics`], where it holds up sand, floats, burns and
/// breaks. Its cells are centred on the entity's transform, which must not be scaled.
///
/// The plugin spawns these for the bodies of a scene or a save, and for pieces that break off. Despawn one to
/// remove its cells. It is despawned when they are gone, or when its world starts again.
#[derive(Component, Clone, Debug)]
#[require(Transform, Visibility)]
pub struct SandBody {
    world: Entity,
    state: State,
}

#[derive(Clone, Debug)]
enum State {
    /// It has yet to be added.
    New(Stamp),
    Cells(BodyId),
    Wader(UVec2, Option<BodyId>),
}

impl SandBody {
    /// A body of static cells. It gets their collider and mass, the world's gravity in place of avian's,
    /// and `RigidBody::Dynamic` unless you give it another.
    pub fn new(world: Entity, cells: Stamp) -> Self {
        Self { world, state: State::New(cells) }
    }

    /// Has a rigid body of your own, with its own collider, push liquid aside and float, as an unseen
    /// capsule of this size in cells. The plugin never despawns it.
    pub fn wader(world: Entity, size: UVec2) -> Self {
        Self { world, state: State::Wader(size, None) }
    }

    /// The entity of its world.
    pub fn world(&self) -> Entity {
        self.world
    }

    /// Its id in that world, for edits such as [`fix_body`](grainfall::Edit::fix_body). `None` until the next tick, or the
    /// end of the frame.
    pub fn id(&self) -> Option<BodyId> {
        match self.state {
            State::New(_) => None,
            State::Cells(id) => Some(id),
            State::Wader(_, id) => id,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Tie {
    pub entity: Entity,
    /// Where the entity's origin is among the cells.
    pub middle: Vec2,
    pub wader: bool,
    /// The tick from which a kinematic body stands still.
    pub until: Option<u64>,
}

impl Tie {
    fn new(entity: Entity, size: UVec2) -> Self {
        Self { entity, middle: size.as_vec2() / 2.0, wader: false, until: None }
    }

    /// A wader's entity is the game's, and is added again if there is a world for it.
    pub fn end(self, commands: &mut Commands) {
        if !self.wader {
            return commands.entity(self.entity).try_despawn();
        }
        commands.queue(move |world: &mut World| {
            let body = world.get_mut::<SandBody>(self.entity);
            if let Some(State::Wader(_, id)) = body.map(|body| &mut body.into_inner().state) {
                *id = None;
            }
        });
    }
}

pub struct Bodies {
    world: Entity,
    pub tracker: Tracker,
    pub ties: BTreeMap<BodyId, Tie>,
}

impl Bodies {
    pub fn new(world: Entity) -> Self {
        Self { world, tracker: Tracker::new(), ties: BTreeMap::new() }
    }

    pub fn clear(&self, commands: &mut Commands) {
        self.ties.values().for_each(|tie| tie.end(commands));
    }

    /// Takes over the bodies that a world started with. One without a motion is left to its script.
    pub fn adopt(
        &mut self,
        commands: &mut Commands,
        sand: &mut SandWorld,
        physics: &SandPhysics,
        units: Units,
    ) -> Result<()> {
        sand.restarted = false;
        for event in self.tracker.update(&mut sand.world)? {
            if let Event::Returned(body) = event
                && let Some(motion) = sand.noted_motion(body)
            {
                self.spawn(commands, sand, (physics.layers, physics.friction), units, motion);
            }
        }
        Ok(())
    }

    /// Gives an entity to a body that the tracker has.
    fn spawn(
        &mut self,
        commands: &mut Commands,
        sand: &SandWorld,
        surface: (CollisionLayers, Friction),
        units: Units,
        motion: Motion,
    ) {
        let id = motion.body;
        let Some((form, pose)) = self.tracker.form(id).zip(sand.body_pose(id)) else { return };
        let mut entity =
            commands.spawn((SandBody { world: self.world, state: State::Cells(id) }, surface));
        let mut tie = Tie::new(entity.id(), size(form.cells()));
        let (position, rotation) = units.position(pose, tie.middle);
        let mut kind = RigidBody::Dynamic;
        match motion.drive {
            Drive::Kinematic { until } => (kind, tie.until) = (RigidBody::Kinematic, until),
            // An axle rubs, or a wheel would turn for ever.
            Drive::Pinned => {
                _ = entity.insert((LockedAxes::TRANSLATION_LOCKED, AngularDamping(0.5)))
            }
            _ => {}
        }
        entity.insert((
            Transform::from_translation(position.extend(units.origin.z))
                .with_rotation(Quat::from_rotation_z(rotation.as_radians())),
            (kind, units.velocities(motion)),
            (substance(form, tie, units), laws(sand, units)),
        ));
        self.ties.insert(id, tie);
    }

    /// Carries the bodies along with a world that has moved.
    pub fn refit(&self, commands: &mut Commands, sand: &SandWorld, units: Units) {
        for (&id, &tie) in self.ties.iter().filter(|(_, tie)| !tie.wader) {
            let known = (sand.noted_motion(id), self.tracker.form(id), sand.body_pose(id));
            if let (Some(motion), Some(form), Some(pose)) = known {
                commands.entity(tie.entity).try_insert((
                    (units.position(pose, tie.middle), units.velocities(motion)),
                    (substance(form, tie, units), laws(sand, units)),
                ));
            }
        }
    }
}

fn size(cells: &Stamp) -> UVec2 {
    UVec2::new(cells.width(), cells.height())
}

fn center(form: &Form, tie: Tie, units: Units) -> Vec2 {
    units.local(Vec2::from(form.center()) - tie.middle)
}

/// For a form that has cells, as all of a tracker's have.
fn substance(form: &Form, tie: Tie, units: Units) -> impl Bundle + use<> {
    let triangle = |corners: [[f64; 2]; 3]| {
        let [a, b, c] =
            corners.map(|corner| units.local(DVec2::from(corner).as_vec2() - tie.middle));
        (Position::default(), Rotation::default(), Collider::triangle(a, b, c))
    };
    (
        Collider::compound(form.outline().triangles().into_iter().map(triangle).collect()),
        Mass(form.mass() * units.mass()),
        AngularInertia(form.inertia() * units.mass().powi(2)),
        CenterOfMass(center(form, tie, units)),
    )
}

/// Buoyancy is worked out for the world's own gravity, so no other would do.
fn laws(sand: &SandWorld, units: Units) -> impl Bundle + use<> {
    (
        (GravityScale(0.0), ConstantLinearAcceleration(units.gravity(sand))),
        MaxLinearSpeed(Motion::MAX_SPEED * units.cell / units.tick),
        MaxAngularSpeed(Motion::MAX_SPIN / units.tick),
    )
}

/// Adds the game's new bodies to their worlds.
pub(super) fn join(
    mut commands: Commands,
    mut worlds: Query<(&mut SandWorld, &SandPhysics, &mut Link)>,
    mut newcomers: Query<(Entity, &mut SandBody)>,
    transforms: TransformHelper,
    mut errors: Outbox<Error>,
) {
    for (entity, mut body) in newcomers.iter_mut().filter(|(_, body)| body.id().is_none()) {
        let Ok((mut sand, physics, link)) = worlds.get_mut(body.world) else { continue };
        // The link is still that of the world before it started again.
        if sand.restarted {
            continue;
        }
        // Its `GlobalTransform` is not yet known if it was spawned in this frame.
        let Ok(transform) = transforms.compute_global_transform(entity) else { continue };
        let Link { units, bodies, .. } = link.into_inner();
        let angle = transform.affine().x_axis.truncate().to_angle();
        let pose = |tie: Tie| units.pose(transform.translation().truncate(), angle, tie.middle);
        let (tracker, world) = (&mut bodies.tracker, &mut **sand);
        let added = match &body.state {
            State::New(cells) => {
                let tie = Tie::new(entity, size(cells));
                let id = pose(tie).and_then(|pose| tracker.add(world, cells.clone(), pose));
                id.map(|id| (id, tie, State::Cells(id)))
            }
            &State::Wader(size, _) => {
                let tie = Tie { wader: true, ..Tie::new(entity, size) };
                let id = pose(tie).and_then(|pose| tracker.add_wader(world, size.x, size.y, pose));
                id.map(|id| (id, tie, State::Wader(size, Some(id))))
            }
            State::Cells(_) => continue,
        };
        let Some((id, tie, state)) = errors.check(body.world, added) else {
            commands.entity(entity).remove::<SandBody>();
            continue;
        };
        body.state = state;
        bodies.ties.insert(id, tie);
        let mut entity = commands.entity(entity);
        if let Some(form) = bodies.tracker.form(id).filter(|_| !tie.wader) {
            entity.insert_if_new((physics.layers, physics.friction));
            entity.insert((substance(form, tie, *units), laws(&sand, *units)));
        }
        entity.insert_if_new(RigidBody::Dynamic);
    }
}

/// Does in avian what the cells have done to the bodies.
pub(super) fn follow(
    mut commands: Commands,
    mut worlds: Query<(Entity, &mut SandWorld, &mut Link)>,
    rigid: Query<(
        (&Position, &Rotation, &ComputedCenterOfMass),
        (&LinearVelocity, &AngularVelocity),
        (&RigidBody, Option<&LockedAxes>),
    )>,
    surfaces: Query<(&CollisionLayers, &Friction)>,
    (mut news, mut errors): (Outbox<Event>, Outbox<Error>),
) {
    for (world, mut sand, link) in worlds.iter_mut().filter(|(_, sand, _)| !sand.failed) {
        let (sand, Link { units, bodies, .. }) =
            (sand.bypass_change_detection(), link.into_inner());
        let units = *units;
        let events =
            errors.check(world, bodies.tracker.update(&mut sand.world)).unwrap_or_default();
        sand.touched |= !events.is_empty();
        for &event in &events {
            let (Event::Woken(id)
            | Event::Gone(id)
            | Event::Reshaped(id)
            | Event::Split { from: id, .. }) = event
            else {
                continue;
            };
            let Some(&tie) = bodies.ties.get(&id) else { continue };
            commands.queue_silenced(WakeBody(tie.entity));
            if let Event::Gone(_) = event {
                bodies.ties.remove(&id).into_iter().for_each(|tie| tie.end(&mut commands));
            }
            let state = rigid.get(tie.entity).ok();
            // Each cell keeps the velocity that it had, whichever centre it now has.
            let velocity_at = |point: Vec2| {
                let Some(((at, turn, center), (linear, angular), _)) = &state else {
                    return (Vec2::ZERO, 0.0);
                };
                (linear.0 + (point - at.0 - **turn * center.0).perp() * angular.0, angular.0)
            };
            match event {
                Event::Split { piece, .. } => {
                    let (form, pose) = (bodies.tracker.form(piece), sand.body_pose(piece));
                    let Some((form, pose)) = form.zip(pose) else { continue };
                    let (linear, angular) =
                        velocity_at(units.position(pose, form.center().into()).0.0);
                    let mut motion = Motion::new(piece);
                    (motion.velocity, motion.spin) = units.pace(linear, angular);
                    let surface = surfaces.get(tie.entity).map(|(&layers, &grip)| (layers, grip));
                    bodies.spawn(&mut commands, sand, surface.unwrap_or_default(), units, motion);
                }
                Event::Reshaped(_) => {
                    let Some(form) = bodies.tracker.form(id) else { continue };
                    commands.entity(tie.entity).try_insert(substance(form, tie, units));
                    if let Some(((at, turn, _), _, (RigidBody::Dynamic, locks))) = &state {
                        let (linear, _) = velocity_at(at.0 + **turn * center(form, tie, units));
                        if !locks.is_some_and(LockedAxes::is_translation_locked) {
                            commands.entity(tie.entity).try_insert(LinearVelocity(linear));
                        }
                    }
                }
                _ => {}
            }
        }
        news.send(world, events);
    }
}
