//! The claims that flyers make on cells.

use super::constants::{NAME_MASK, SPENT};
use super::flyers::Flyer;
use crate::rules::{FLIES, Rules, STATIC};

/// The strength of a flyer's claim. No two are equal, and a spent flyer beats one that is passing through.
#[inline(always)]
pub fn strength(flyer: &Flyer) -> u32 {
    1 << 31 | u32::from(flyer.is(SPENT)) << 30 | flyer.name.wrapping_mul(0x9e37_79b1) & NAME_MASK
}

/// Whether a flyer could take a cell of this material. Sand and liquid push gas and fire aside.
#[inline(always)]
pub fn is_open(rules: &Rules, flyer: &Flyer, id: u32) -> bool {
    let pushes = || rules.entry(flyer.id.into()).is(FLIES) && !flyer.is_held();
    id == 0 || (!rules.entry(id).is(STATIC | FLIES) && pushes())
}
