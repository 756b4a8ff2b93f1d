//! The simulation, its two backends, and the frame contract.

mod properties;
mod random;

use crate::harness::Suite;

pub fn register(suite: &mut Suite) {
    properties::register(suite);
}
