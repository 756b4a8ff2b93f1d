//! The ids of materials and bodies.

/// A material's number in its registry. 0 is air.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MaterialId(pub(crate) u8);

impl MaterialId {
    /// Empty space, `.` in maps.
    pub const AIR: Self = Self(0);
    /// Static, `#`.
    pub const STONE: Self = Self(1);
    /// Static and flammable, `W`.
    pub const WOOD: Self = Self(2);
    /// `s`.
    pub const SAND: Self = Self(3);
    /// `w`.
    pub const WATER: Self = Self(4);
    /// Flammable, `o`.
    pub const OIL: Self = Self(5);
    /// `g`.
    pub const GAS: Self = Self(6);
    /// Burns for 40 ticks, `f`.
    pub const FIRE: Self = Self(7);

    /// The id with this number, registered or not.
    pub const fn new(index: u8) -> Self {
        Self(index)
    }

    /// The number, as shaders see it.
    pub const fn index(self) -> u8 {
        self.0
    }
}

/// Names a body for as long as it exists: across saves, and while it is parked outside a window.
///
/// A world never hands out an id twice, so a stale one names nothing. It never hands out one that
/// [`new`](Self::new) can make, either.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub(crate) u64);

impl BodyId {
    /// The first that a world hands out.
    pub(crate) const FIRST_ISSUED: Self = Self(1 << 16);
    /// The first for a character's wader. Those come and go, and their ids are reused.
    pub(crate) const FIRST_TRANSIENT: Self = Self(1 << 62);
    /// For a body that has yet to be given an id, or that exists only within one edit.
    pub(crate) const UNNAMED: Self = Self(u64::MAX);

    /// An id of your own choice, for a body that you [add](crate::Edit::add_body) and move by script. A
    /// scene's bodies have these too, counting from 0.
    pub const fn new(number: u16) -> Self {
        Self(number as u64)
    }

    /// The id as a number, to keep in your own saves and messages.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The reverse of [`to_bits`](Self::to_bits).
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}
