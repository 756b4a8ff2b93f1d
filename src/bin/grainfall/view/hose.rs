//! A nozzle that stays where it was put, and sprays toward the pointer.

use grainfall::{CellPos, Edit, Kind, MaterialId, Mirror, Shape};

/// The share of the nozzle that is refilled each tick, which leaves a jet a ragged edge.
const JET: f64 = 0.6;
/// The share of the way to the pointer that gets gas or fire each tick.
const PLUME: f64 = 0.04;

/// Whether a paint of this kind may have a velocity.
pub fn flies(kind: Kind) -> bool {
    matches!(kind, Kind::Sand | Kind::Water | Kind::Oil)
}

#[derive(Clone, Copy)]
pub struct Hose {
    pub nozzle: CellPos,
    pub aim: CellPos,
    pub material: MaterialId,
}

impl Hose {
    /// One tick's worth. What cannot fly is laid along the aim instead.
    pub fn spray(&self, radius: u32, world: Mirror) -> Option<Edit> {
        let along = || Edit::paint(Shape::line(self.nozzle, self.aim, radius), self.material);
        Some(match world.materials().get(self.material)?.kind {
            kind if flies(kind) => Edit::paint(Shape::circle(self.nozzle, radius), self.material)
                .with_velocity(self.velocity(world.gravity()))
                .fill(JET, u32::MAX),
            Kind::Air => along(),
            Kind::Static => along().only_air(),
            _ => along().only_air().fill(PLUME, u32::MAX),
        })
    }

    /// Such that a jet aimed straight up turns at the pointer, whatever the zoom and the gravity.
    fn velocity(&self, gravity: f32) -> [f32; 2] {
        let [from, to] = [self.nozzle, self.aim].map(|at| egui::vec2(at.x as f32, at.y as f32));
        let way = to - from;
        (way.normalized() * (2.0 * gravity * way.length()).sqrt()).into()
    }
}
