//! The simulation, its two backends, and the frame contract.

mod bias;
mod bitmap;
mod bodies;
mod chemistry;
pub mod content;
pub mod flight;
mod frame;
mod golden;
mod guest;
mod lids;
mod mirror;
mod model;
mod movement;
mod partial;
mod pools;
pub mod properties;
pub mod random;
mod recording;
mod reports;
mod schedule;
mod shaders;
mod shortcuts;
mod slopes;
mod soak;
mod stage;
mod viscosity;

use crate::harness::Suite;

pub fn register(suite: &mut Suite) {
    bias::register(suite);
    bitmap::register(suite);
    chemistry::register(suite);
    frame::register(suite);
    guest::register(suite);
    mirror::register(suite);
    model::register(suite);
    reports::register(suite);
    recording::register(suite);
    schedule::register(suite);
    golden::register(suite);
    movement::register(suite);
    partial::register(suite);
    pools::register(suite);
    lids::register(suite);
    slopes::register(suite);
    viscosity::register(suite);
    flight::register(suite);
    bodies::register(suite);
    content::register(suite);
    properties::register(suite);
    shaders::register(suite);
    shortcuts::register(suite);
    soak::register(suite);
}
