//! What a game makes its own: colours, tags, edges, events, measured edits and changes of materials.

mod changes;
mod colors;
mod conditions;
mod edges;
mod events;
mod measured;
mod properties;
pub mod random;
mod tags;

use crate::harness::Suite;

pub fn register(suite: &mut Suite) {
    colors::register(suite);
    tags::register(suite);
    conditions::register(suite);
    edges::register(suite);
    events::register(suite);
    measured::register(suite);
    changes::register(suite);
    properties::register(suite);
}

const RED: [u8; 3] = [250, 10, 10];
const BLUE: [u8; 3] = [10, 10, 250];
