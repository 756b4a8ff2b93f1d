//! The simulation's features, on both backends.

mod bodies;
mod chemistry;
pub mod content;
mod defaults;
pub mod flight;
mod golden;
pub mod heat;
mod model;
mod movement;
pub mod pools;
pub mod properties;
pub mod random;
mod shortcuts;
mod soak;
pub mod stage;

use crate::harness::Suite;

pub fn register(suite: &mut Suite) {
    chemistry::register(suite);
    model::register(suite);
    golden::register(suite);
    movement::register(suite);
    pools::register(suite);
    flight::register(suite);
    bodies::register(suite);
    content::register(suite);
    heat::register(suite);
    defaults::register(suite);
    properties::register(suite);
    shortcuts::register(suite);
    soak::register(suite);
}
