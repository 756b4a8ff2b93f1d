//! One cell out of its row, with all that it carries.

use crate::layout::Sidecar;

#[derive(Clone, Copy, Default)]
pub struct Grain {
    pub id: u32,
    /// [`LEFT`], [`RIGHT`] or 0: the way that it last moved sideways. Both, if it is displaced.
    pub heading: u32,
    pub sidecar: Sidecar,
}

pub const LEFT: u32 = 1;
pub const RIGHT: u32 = 2;
