//! The material registry.

mod builder;
mod check;
mod material;
pub(crate) mod options;
mod set;

pub use builder::MaterialsBuilder;
pub use material::{Explosion, Kind, Material, MaterialId, Reaction};
pub use set::MaterialSet;

use crate::{Error, Result};
use std::sync::Arc;

/// A world's materials and reactions, checked and fixed. Clones are cheap.
///
/// The default holds the standard materials, at the ids named on [`MaterialId`].
#[derive(Clone, Debug, PartialEq)]
pub struct Materials {
    materials: Arc<[Material]>,
    reactions: Arc<[Reaction]>,
}

impl Default for Materials {
    fn default() -> Self {
        Self::builder().assemble()
    }
}

impl Materials {
    /// Starts from the standard materials, to change them and add more.
    pub fn builder() -> MaterialsBuilder {
        MaterialsBuilder::standard()
    }

    /// Starts from this registry. A reaction added there replaces this one's for the same pair.
    pub fn to_builder(&self) -> MaterialsBuilder {
        MaterialsBuilder::new(self.materials.to_vec(), self.reactions.to_vec())
    }

    /// The definition behind an id.
    pub fn get(&self, id: MaterialId) -> Option<&Material> {
        self.materials.get(usize::from(id.0))
    }

    /// The id of the material with this name.
    pub fn id(&self, name: &str) -> Option<MaterialId> {
        self.iter().find(|(_, material)| material.name == name).map(|(id, _)| id)
    }

    /// Every material in order of id, air first.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (MaterialId, &Material)> {
        self.materials.iter().enumerate().map(|(i, material)| (MaterialId(i as u8), material))
    }

    /// Every reaction, the standard one included unless it was replaced.
    pub fn reactions(&self) -> &[Reaction] {
        &self.reactions
    }

    /// The materials that pass a test.
    pub fn matching(&self, mut test: impl FnMut(&Material) -> bool) -> MaterialSet {
        self.iter().filter(|(_, material)| test(material)).map(|(id, _)| id).collect()
    }

    /// The static materials: those that make colliders.
    pub fn statics(&self) -> MaterialSet {
        self.matching(|material| material.kind == Kind::Static)
    }

    /// How many there are, air included.
    pub(crate) fn count(&self) -> usize {
        self.materials.len()
    }

    pub(crate) fn check_id(&self, id: MaterialId) -> Result<()> {
        self.get(id).map(drop).ok_or(Error::UnregisteredId(id))
    }
}
