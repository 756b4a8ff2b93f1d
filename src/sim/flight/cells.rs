//! Masks of a block row, for the rules that decide which cells take off.

use super::constants::DROP;
use crate::rules::traits::empty;
use crate::storage::Storage;

/// The cells that hold air. `x` is a multiple of 16, and may be a strip outside the world.
#[inline(always)]
pub fn air(storage: &Storage, x: i32, y: i32) -> u32 {
    match storage.layout().inside(x, y) {
        0 => 0,
        inside => inside & empty(&storage.planes.ids(x, y)),
    }
}

/// The cells at rest that have inertia.
#[inline(always)]
pub fn lively(storage: &Storage, x: i32, y: i32) -> u32 {
    if y < 0 { 0 } else { storage.rules.is.inertia.of(&storage.planes.ids(x, y)) }
}

/// Those of some `cells` that are over a long drop.
#[inline(always)]
pub fn hanging(storage: &Storage, x: i32, y: i32, cells: u32) -> u32 {
    narrow(cells, 1..=DROP, |below| air(storage, x, y + below))
}

/// The `cells` that pass a test for each of some steps.
#[inline(always)]
pub fn narrow(
    mut cells: u32,
    mut steps: impl Iterator<Item = i32>,
    test: impl Fn(i32) -> u32,
) -> u32 {
    while cells != 0
        && let Some(step) = steps.next()
    {
        cells &= test(step);
    }
    cells
}
