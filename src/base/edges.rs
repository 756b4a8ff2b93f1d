//! The sides of a world by which cells can leave.

use std::ops::BitOr;

/// Some of a world's four edges. Combine them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Edges(pub(crate) u8);

impl Edges {
    /// No edge.
    pub const NONE: Self = Self(0);
    /// That of column 0.
    pub const LEFT: Self = Self(1);
    /// That of the last column.
    pub const RIGHT: Self = Self(2);
    /// That of row 0.
    pub const TOP: Self = Self(4);
    /// That of the last row.
    pub const BOTTOM: Self = Self(8);
    /// All four.
    pub const ALL: Self = Self(15);

    /// Whether any of `edges` is among these.
    pub const fn includes(self, edges: Self) -> bool {
        self.0 & edges.0 != 0
    }

    /// The edges that a place, in cells, lies beyond in a world of this `size`.
    #[inline(always)]
    pub(crate) fn passed([x, y]: [i32; 2], size: [u32; 2]) -> Self {
        let along = |at: i32, side: u32| u8::from(at < 0) | u8::from(at >= side as i32) << 1;
        Self(along(x, size[0]) | along(y, size[1]) << 2)
    }
}

impl BitOr for Edges {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
