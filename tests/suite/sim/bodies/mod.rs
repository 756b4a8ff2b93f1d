//! Bodies among the cells, moved by edits alone.

mod cells;
mod inputs;
mod properties;
pub mod random;

use super::stage::Stage;
use crate::harness::Suite;
use grainfall::bodies::{BodyId, Pose};
use grainfall::{Edit, MaterialId, Stamp};

pub fn register(suite: &mut Suite) {
    cells::register(suite);
    inputs::register(suite);
    properties::register(suite);
}

const FIRST: BodyId = BodyId::new(0);

fn block(width: u32, height: u32, material: MaterialId) -> Stamp {
    Stamp::from_fn(width, height, |_| material).unwrap()
}

fn pose(x: f64, y: f64, angle: f32) -> Pose {
    Pose::new([x, y], angle).unwrap()
}

/// With a body that is at `path(0)` to begin with, and goes along it for some ticks.
fn with_body(stage: Stage, cells: Stamp, ticks: u64, path: impl Fn(f64) -> Pose) -> Stage {
    (0..ticks).fold(stage.edit(Edit::add_body(FIRST, cells, path(0.0))), |stage, tick| {
        stage.during(Edit::move_bodies([(FIRST, path(tick as f64 + 1.0))]), tick..tick + 1)
    })
}
