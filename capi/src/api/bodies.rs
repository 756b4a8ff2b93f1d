//! Adds and moves rigid bodies, which the world's own rapier runs.

use super::edits::stamp;
use super::status::Status;
use super::values::{BodyId, CellRect, MaterialId, Rgba, Vec2, WorldId};
use crate::boundary::error::{Result, guard, invalid};
use crate::boundary::handles::{Handle, stale};
use crate::boundary::pointers::{COOKIE, Out, Raw, check_cookie, give, lend, required};
use crate::game::Game;
use crate::game::physics::Physics;
use grainfall::bodies::{self as gf, Motion, Pose};
use grainfall::{Edit, Velocity};

/// What moves a body.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum Drive {
    /// Gravity, and whatever it meets.
    Free,
    /// The same, but it can only turn about its centre of mass.
    Pinned,
    /// It keeps its velocity and spin, whatever it meets.
    Kinematic,
}

/// How a body starts.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct BodyDef {
    /// Of its box of cells, up to 512 each.
    pub width: i32,
    pub height: i32,
    /// Of that box's top left corner.
    pub position: Vec2,
    /// About that corner.
    pub angle: f32,
    pub drive: Raw<Drive>,
    pub velocity: Vec2,
    pub spin: f32,
    /// Leave this as it is.
    cookie: u32,
}

/// Where a body is, and how it moves. A client knows only `position` and `angle`.
#[repr(C)]
pub struct BodyState {
    /// Of the top left corner of its box.
    pub position: Vec2,
    /// About that corner.
    pub angle: f32,
    /// Its centre of mass, in the world.
    pub center: Vec2,
    pub drive: Drive,
    /// That of its centre of mass.
    pub velocity: Vec2,
    pub spin: f32,
    /// A cell of water has 1.
    pub mass: f32,
    pub cell_count: i32,
}

impl BodyId {
    fn in_game<T>(self, body: impl FnOnce(&mut Game, gf::BodyId, Pose) -> Result<T>) -> Result<T> {
        self.world.with(|game| {
            let id = gf::BodyId::from_bits(self.number);
            let pose = game.world.body_pose(id).ok_or_else(|| stale("body"))?;
            body(game, id, pose)
        })
    }

    pub(crate) fn with<T>(
        self,
        body: impl FnOnce(&mut Physics, gf::BodyId) -> Result<T>,
    ) -> Result<T> {
        self.in_game(|game, id, _| body(game.physics()?.0, id))
    }
}

/// Checked here, so that a body is not added before its motion is refused.
fn checked_motion(
    drive: Raw<Drive>,
    velocity: Vec2,
    spin: f32,
) -> Result<impl Fn(Motion) -> Motion> {
    let drive = match drive.among(&[Drive::Free, Drive::Pinned, Drive::Kinematic], "gfDrive")? {
        Drive::Free => gf::Drive::Free,
        Drive::Pinned => gf::Drive::Pinned,
        Drive::Kinematic => gf::Drive::Kinematic { until: None },
    };
    let velocity = Velocity::from(velocity);
    if ![velocity.x, velocity.y, spin].iter().all(|number| number.is_finite()) {
        return Err(invalid("a body's velocity and spin must be finite"));
    }
    Ok(move |mut motion: Motion| {
        (motion.drive, motion.velocity, motion.spin) = (drive, velocity, spin);
        motion
    })
}

/// A free body at rest, of 16 by 16 cells.
#[unsafe(no_mangle)]
pub extern "C" fn gfDefaultBodyDef() -> BodyDef {
    let (position, angle, velocity, spin) = Default::default();
    let drive = Raw::new(Drive::Free as _);
    BodyDef { width: 16, height: 16, position, angle, drive, velocity, spin, cookie: COOKIE }
}

/// Adds a body that floats, burns and breaks. Its cells are as for `gfWorld_Stamp`, and are static materials or air.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gfWorld_CreateBody(
    world: WorldId,
    def: Option<&BodyDef>,
    materials: *const MaterialId,
    material_count: usize,
    colors: *const Rgba,
    color_count: usize,
    body: Out<BodyId>,
) -> Status {
    give(body, || {
        let def = required(def, "the definition")?;
        check_cookie(def.cookie, "gfDefaultBodyDef")?;
        let size = CellRect { x: 0, y: 0, width: def.width, height: def.height };
        // SAFETY: The header asks for lists as long as their counts.
        let cells = unsafe { stamp(size, (materials, material_count), (colors, color_count)) }?;
        let pose = Pose::new(def.position.into(), def.angle)?;
        let motion = checked_motion(def.drive, def.velocity, def.spin)?;
        world.with(|game| {
            let (physics, running) = game.physics()?;
            let id = physics.bodies.add(running, &mut physics.rapier, cells, pose)?;
            physics.change_motion(id, motion)?;
            Ok(world.body(Some(id)))
        })
    })
}

/// Takes a body away, with its cells.
#[unsafe(no_mangle)]
pub extern "C" fn gfDestroyBody(body: BodyId) -> Status {
    guard(|| body.in_game(|game, id, _| Ok(_ = game.editable()?.edit(Edit::remove_body(id))?)))
}

/// Takes a body away, and leaves its cells as terrain.
#[unsafe(no_mangle)]
pub extern "C" fn gfBody_Fix(body: BodyId) -> Status {
    guard(|| body.in_game(|game, id, _| Ok(_ = game.editable()?.edit(Edit::fix_body(id))?)))
}

/// Every body: yours, a level's, and the pieces that have broken off bodies or terrain.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_GetBodies(
    world: WorldId,
    bodies: Out<*const BodyId>,
    count: Out<usize>,
) -> Status {
    lend(bodies, count, || {
        world.with(|game| Ok(game.world.body_ids().map(|id| world.body(Some(id))).collect()))
    })
}

/// A body's place, motion and mass.
#[unsafe(no_mangle)]
pub extern "C" fn gfBody_GetState(body: BodyId, state: Out<BodyState>) -> Status {
    give(state, || {
        body.in_game(|game, id, pose| {
            let physics = game.physics.as_ref();
            let form = physics.and_then(|physics| physics.form(id).ok());
            let motion =
                physics.and_then(|physics| physics.motion(id).ok()).unwrap_or(Motion::new(id));
            Ok(BodyState {
                position: pose.position().into(),
                angle: pose.angle(),
                center: form.map_or([0.0; 2], |form| pose.to_world(form.center())).into(),
                drive: match motion.drive {
                    gf::Drive::Pinned => Drive::Pinned,
                    gf::Drive::Kinematic { .. } => Drive::Kinematic,
                    _ => Drive::Free,
                },
                velocity: motion.velocity.into(),
                spin: motion.spin,
                mass: form.map_or(0.0, gf::Form::mass),
                cell_count: form.map_or(0, |form| form.cell_count() as i32),
            })
        })
    })
}

/// Sets how a body moves, at up to 10 cells and half a radian a tick.
#[unsafe(no_mangle)]
pub extern "C" fn gfBody_SetMotion(
    body: BodyId,
    drive: Raw<Drive>,
    velocity: Vec2,
    spin: f32,
) -> Status {
    guard(|| {
        body.with(|physics, id| physics.change_motion(id, checked_motion(drive, velocity, spin)?))
    })
}

/// Moves a body, as of the next step. Move a kinematic one in each tick to have it follow an object of your engine.
#[unsafe(no_mangle)]
pub extern "C" fn gfBody_SetPose(body: BodyId, position: Vec2, angle: f32) -> Status {
    guard(|| body.with(|physics, id| physics.set_pose(id, Pose::new(position.into(), angle)?)))
}

/// Adds momentum at a point of the world, where a cell of water has mass 1. A kinematic body takes none.
#[unsafe(no_mangle)]
pub extern "C" fn gfBody_ApplyImpulse(body: BodyId, impulse: Vec2, point: Vec2) -> Status {
    guard(|| {
        body.in_game(|game, id, pose| {
            let physics = game.physics()?.0;
            let (form, now) = (physics.form(id)?, physics.motion(id)?);
            let ([x, y], mass) = (pose.to_world(form.center()), f64::from(form.mass()));
            let torque = (point.x - x) * impulse.y - (point.y - y) * impulse.x;
            let mut next = now;
            next.velocity.x += (impulse.x / mass) as f32;
            next.velocity.y += (impulse.y / mass) as f32;
            next.spin += torque as f32 / form.inertia();
            match now.drive {
                gf::Drive::Kinematic { .. } => Ok(()),
                _ => physics.change_motion(id, |_| next),
            }
        })
    })
}
