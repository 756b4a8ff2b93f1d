//! Sets of materials, the filter of every edit and query.

use crate::MaterialId;
use std::ops::{BitAnd, BitOr, Not};

/// A set of materials. Build one from an id, an array or an iterator; combine with `|`, `&`, `!`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct MaterialSet(pub(crate) [u32; 8]);

impl MaterialSet {
    /// No material.
    pub const NONE: Self = Self([0; 8]);
    /// Every material, air included.
    pub const ALL: Self = Self([u32::MAX; 8]);

    /// Whether `id` is in the set.
    pub const fn contains(&self, id: MaterialId) -> bool {
        self.0[id.0 as usize / 32] >> (id.0 % 32) & 1 != 0
    }

    /// Adds `id`.
    pub const fn insert(&mut self, id: MaterialId) {
        self.0[id.0 as usize / 32] |= 1 << (id.0 % 32);
    }

    /// The members, in order.
    pub fn iter(self) -> impl Iterator<Item = MaterialId> {
        (0..=u8::MAX).map(MaterialId).filter(move |&id| self.contains(id))
    }
}

impl std::fmt::Debug for MaterialSet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if *self == Self::ALL {
            return f.write_str("ALL");
        }
        f.debug_set().entries(self.iter().map(MaterialId::index)).finish()
    }
}

impl FromIterator<MaterialId> for MaterialSet {
    fn from_iter<I: IntoIterator<Item = MaterialId>>(ids: I) -> Self {
        let mut set = Self::NONE;
        ids.into_iter().for_each(|id| set.insert(id));
        set
    }
}

impl From<MaterialId> for MaterialSet {
    fn from(id: MaterialId) -> Self {
        [id].into()
    }
}

impl<const N: usize> From<[MaterialId; N]> for MaterialSet {
    fn from(ids: [MaterialId; N]) -> Self {
        ids.into_iter().collect()
    }
}

impl BitOr for MaterialSet {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] | other.0[i]))
    }
}

impl BitAnd for MaterialSet {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & other.0[i]))
    }
}

impl Not for MaterialSet {
    type Output = Self;
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
