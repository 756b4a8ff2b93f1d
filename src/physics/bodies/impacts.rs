//! Finds hard impacts from how bodies move, so that it needs no help from the physics engine.

use super::Form;
use crate::base::ids::BodyId;
use crate::physics::colliders::walls;
use crate::sim::bodies::pose::Pose;
use crate::{CellPos, MaterialId, Velocity, World};

/// The least change of velocity in a tick, apart from gravity's, that can be the start of an impact.
const LEAST_JERK: f32 = 0.25;
/// The least speed of one that is reported.
const LEAST_SPEED: f32 = 1.0;

/// A body has hit terrain, a wall or another body at a cell a tick or more. Sand and liquid are too soft for that.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// The body. Where two meet, each that is jolted has its own impact.
    pub body: BodyId,
    /// The body that it met, if it met one.
    pub other: Option<BodyId>,
    /// About where they met.
    pub point: [f64; 2],
    /// How fast they were closing, in cells a tick.
    pub speed: f32,
}

/// A body with its velocity in the last tick.
#[derive(Clone, Copy)]
pub struct Moving<'a> {
    pub id: BodyId,
    pub form: &'a Form,
    pub velocity: Velocity,
}

impl Moving<'_> {
    fn holds(&self, at: CellPos) -> bool {
        self.form.cells().material(at) != MaterialId::AIR
    }

    /// The centres of the cells on its outside.
    fn rim(&self, pose: Pose) -> impl Iterator<Item = [f64; 2]> {
        let is_open = |at: CellPos| {
            [(-1, 0), (1, 0), (0, -1), (0, 1)]
                .iter()
                .any(|(x, y)| !self.holds(CellPos::new(at.x + x, at.y + y)))
        };
        let cells = self.form.cells().placed_at(CellPos::default()).cells();
        cells
            .filter(move |&at| self.holds(at) && is_open(at))
            .map(move |at| pose.to_world([at.x as f32 + 0.5, at.y as f32 + 0.5]))
    }
}

/// The impact, if any, that has left a body with the velocity `now`.
///
/// A jolt counts only if something lies on the side that it came from, and was closing in. So a game that throws
/// or catches a body makes none.
pub fn find(world: &World, body: Moving, now: Velocity, all: &[Moving]) -> Option<Impact> {
    let (mirror, table) = (world.mirror(), world.body_table());
    let lost = [body.velocity.x - now.x, body.velocity.y + mirror.gravity() - now.y];
    let jerk =
        Some((lost[0] * lost[0] + lost[1] * lost[1]).sqrt()).filter(|&jerk| jerk >= LEAST_JERK)?;
    let way = lost.map(|along| along / jerk);
    let closing = |other: Velocity| {
        (body.velocity.x - other.x) * way[0] + (body.velocity.y - other.y) * way[1]
    };
    let slot = table.get(body.id)?;
    let around = slot.bounds().grown(3);
    let fast =
        all.iter().filter(|other| other.id != body.id && closing(other.velocity) >= LEAST_SPEED);
    let near = fast.filter_map(|other| Some((other, table.get(other.id)?)));
    let near =
        Vec::from_iter(near.filter(|(_, slot)| !slot.bounds().intersection(around).is_empty()));
    let own_speed = closing(Velocity::default());
    if near.is_empty() && own_speed < LEAST_SPEED {
        return None;
    }

    let (statics, walls) = (mirror.materials().statics(), Vec::from_iter(walls(mirror)));
    let met_at = |point: [f64; 2]| {
        let holds = |other: &Moving, pose: Pose| {
            let [x, y] = pose.to_body(point).map(|along| along.floor() as i32);
            other.holds(CellPos::new(x, y))
        };
        if let Some((other, _)) = near.iter().find(|(other, slot)| holds(other, slot.pose)) {
            return Some((Some(other.id), closing(other.velocity)));
        }
        let at = CellPos::containing(point).ok()?;
        let is_terrain = statics.contains(mirror.material(at)) && !mirror.cell(at).in_body;
        let is_fixed = is_terrain || walls.iter().any(|wall| wall.contains(at));
        (is_fixed && own_speed >= LEAST_SPEED).then_some((None, own_speed))
    };
    let contacts = Vec::from_iter(body.rim(slot.pose).filter_map(|from| {
        let ahead = |cells: f64| [0, 1].map(|k| from[k] + cells * f64::from(way[k]));
        Some((ahead(0.5), met_at(ahead(1.0)).or_else(|| met_at(ahead(2.5)))?))
    }));
    let (other, speed) = contacts.iter().map(|one| one.1).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let point =
        [0, 1].map(|k| contacts.iter().map(|one| one.0[k]).sum::<f64>() / contacts.len() as f64);
    Some(Impact { body: body.id, other, point, speed })
}
