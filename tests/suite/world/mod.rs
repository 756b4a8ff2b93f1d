//! `Bitmap` and `World`: the frame contract, the mirror, and edits to come.

mod bitmap;
pub mod frame;
mod guest;
mod mirror;
mod recording;
mod reports;
mod schedule;
mod shaders;

use crate::harness::Suite;

pub fn register(suite: &mut Suite) {
    bitmap::register(suite);
    frame::register(suite);
    guest::register(suite);
    mirror::register(suite);
    recording::register(suite);
    reports::register(suite);
    schedule::register(suite);
    shaders::register(suite);
}
