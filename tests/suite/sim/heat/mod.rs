//! Heat, and the nature pack.

mod catalogue;
mod nature;
mod properties;
pub mod random;
mod rules;

use crate::harness::Suite;

pub fn register(suite: &mut Suite) {
    rules::register(suite);
    properties::register(suite);
    nature::register(suite);
    catalogue::register(suite);
}
