//! Cells in flight.

mod blasts;
mod budget;
mod crowds;
mod inputs;
mod lone;
mod properties;
pub mod random;

use super::stage::Stage;
use crate::harness::{Suite, classic};
use grainfall::{Bitmap, Edit, MaterialId, MaterialsBuilder, Shape};

pub fn register(suite: &mut Suite) {
    lone::register(suite);
    crowds::register(suite);
    blasts::register(suite);
    budget::register(suite);
    inputs::register(suite);
    properties::register(suite);
}

/// Sand and liquids that take off by themselves.
pub fn lively() -> MaterialsBuilder {
    classic()
        .change("sand", |m| (m.inertia, m.displaces) = (true, true))
        .change("water", |m| (m.inertia, m.displaces, m.mass_tracked) = (true, true, true))
        .change("oil", |m| m.inertia = true)
}

fn thrown(shape: impl Into<Shape>, material: MaterialId, velocity: [f32; 2]) -> Edit {
    Edit::paint(shape, material).with_velocity(velocity)
}

fn with_budget(mut stage: Stage, budget: u32) -> Stage {
    stage.0.bitmap = stage.0.bitmap.with_max_flying(budget).unwrap();
    stage
}

/// At rest and in flight.
fn mass_of(bitmap: &Bitmap, material: MaterialId) -> f64 {
    bitmap.totals().iter().find(|amount| amount.material == material).map_or(0.0, |a| a.mass)
}

fn flying(bitmap: &Bitmap) -> usize {
    bitmap.flying_cells().len()
}
