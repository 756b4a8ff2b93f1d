//! Not written yet.

use crate::harness::Suite;

pub fn register(_: &mut Suite) {}
