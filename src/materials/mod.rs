//! The material registry.

mod bases;
mod builder;
mod check;
mod heat;
mod look;
mod material;
pub(crate) mod options;
mod pairs;
mod reaction;
mod set;

pub use builder::MaterialsBuilder;
pub use heat::PhaseChange;
pub use look::{Look, Texture};
pub use material::{Explosion, Kind, Material};
pub(crate) use pairs::{Pair, Pairs};
pub use reaction::{Direction, Reaction};
pub use set::MaterialSet;

use crate::{Error, MaterialId, Result};
use std::sync::Arc;

/// A world's materials and reactions, checked and fixed. Clones are cheap.
///
/// The default holds the standard materials, at the ids named on [`MaterialId`]. Their sand, water and oil gather
/// speed and splash, liquids find their level, wood burns slowly, and a blast throws stone as sand.
#[derive(Clone, Debug, PartialEq)]
pub struct Materials {
    materials: Arc<[Material]>,
    reactions: Arc<[Reaction]>,
    /// What those come to.
    pub(crate) pairs: Arc<Pairs>,
}

impl Default for Materials {
    fn default() -> Self {
        Self::builder().build().expect("the standard materials are valid")
    }
}

impl Materials {
    /// Starts from the standard materials, to change them and add more.
    pub fn builder() -> MaterialsBuilder {
        bases::standard()
    }

    /// The same eight materials under the plain rules, which are the fastest. Cells move at one speed, liquids
    /// do not level around bends, and fire crosses wood at a cell a tick.
    pub fn classic() -> Self {
        bases::classic().build().expect("the classic materials are valid")
    }

    /// Starts from this registry. The reactions added there for a pair replace this one's for that pair.
    pub fn to_builder(&self) -> MaterialsBuilder {
        MaterialsBuilder::inheriting(self.materials.to_vec(), self.reactions.to_vec())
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

    /// The materials of the kinds water and oil.
    pub fn liquids(&self) -> MaterialSet {
        self.matching(|material| matches!(material.kind, Kind::Water | Kind::Oil))
    }

    /// The materials that have a tag.
    ///
    /// ```
    /// # use grainfall::{MaterialId, Materials};
    /// let all = Materials::builder().change("oil", |oil| oil.tags = vec!["slick".into()]).build()?;
    /// assert_eq!(all.tagged("slick"), MaterialId::OIL.into());
    /// assert_eq!(all.liquids() & !all.tagged("slick"), MaterialId::WATER.into());
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    pub fn tagged(&self, tag: &str) -> MaterialSet {
        self.matching(|material| material.tags.iter().any(|other| other == tag))
    }

    /// What a world with these materials has after a [change](crate::Edit::change_materials) to `new`.
    pub(crate) fn changed_to(&self, new: &Self) -> Result<Self> {
        let same_ids = self.iter().zip(new.iter()).all(|(a, b)| a.1.name == b.1.name);
        if same_ids && new.count() >= self.count() {
            return Ok(new.clone());
        }
        let kept = |old: &Material| {
            let free = |symbol: &char| new.iter().all(|(_, m)| m.symbol != Some(*symbol));
            Material { symbol: old.symbol.filter(free), tags: Vec::new(), ..old.clone() }
        };
        let builder = MaterialsBuilder::new(self.materials.iter().map(kept).collect(), Vec::new());
        let builder = new.materials.iter().cloned().fold(builder, MaterialsBuilder::material);
        new.reactions.iter().cloned().fold(builder, MaterialsBuilder::reaction).build()
    }

    /// A quick test that is enough to know that two are equal.
    pub(crate) fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.materials, &other.materials)
    }

    /// How many there are, air included.
    pub(crate) fn count(&self) -> usize {
        self.materials.len()
    }

    pub(crate) fn check_id(&self, id: MaterialId) -> Result<()> {
        self.get(id).map(drop).ok_or(Error::UnregisteredId(id))
    }
}
