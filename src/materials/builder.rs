//! Assembles a registry, starting from the standard materials.

use super::{Kind, Material, Materials, Reaction, check, pairs};
use crate::{Error, Result};
use std::collections::HashSet;
use std::sync::Arc;

/// Collects definitions for [`Materials`].
///
/// ```
/// use grainfall::{Kind, Material, Materials, Reaction};
///
/// let materials = Materials::builder()
///     .change("water", |water| water.mass_tracked = true)
///     .material(Material::new("acid", Kind::Water, [0x80, 0xff, 0x40]))
///     .reaction(Reaction::new(["acid", "stone"], ["air", "gas"]).with_chance(0.02))
///     .build()?;
/// assert_eq!(materials.id("acid").map(|id| id.index()), Some(8));
/// # Ok::<(), grainfall::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct MaterialsBuilder {
    materials: Vec<Material>,
    inherited: Vec<Reaction>,
    reactions: Vec<Reaction>,
    /// The first name given to `change` that matched nothing.
    unknown: Option<String>,
}

impl MaterialsBuilder {
    pub(crate) fn new(materials: Vec<Material>, inherited: Vec<Reaction>) -> Self {
        Self { materials, inherited, reactions: Vec::new(), unknown: None }
    }

    pub(super) fn standard() -> Self {
        let plain = |name, kind, symbol, color: u32| {
            let [_, red, green, blue] = color.to_be_bytes();
            Material { symbol: Some(symbol), ..Material::new(name, kind, [red, green, blue]) }
        };
        let materials = vec![
            plain("air", Kind::Air, '.', 0x10141e),
            plain("stone", Kind::Static, '#', 0x6e727c),
            Material { flammable: true, ..plain("wood", Kind::Static, 'W', 0x8a5a32) },
            plain("sand", Kind::Sand, 's', 0xe2c078),
            plain("water", Kind::Water, 'w', 0x3084dc),
            Material { flammable: true, ..plain("oil", Kind::Oil, 'o', 0x7a5c1c) },
            plain("gas", Kind::Gas, 'g', 0x9cd0a8),
            Material { burn_duration: Some(40), ..plain("fire", Kind::Fire, 'f', 0xff7820) },
        ];
        Self::new(materials, vec![Reaction::new(["water", "fire"], ["air", "air"])])
    }

    /// Adds a material under the next id, or replaces the one of the same name.
    pub fn material(mut self, material: Material) -> Self {
        match self.materials.iter_mut().find(|old| old.name == material.name) {
            Some(old) => *old = material,
            None => self.materials.push(material),
        }
        self
    }

    /// Changes a material that is already there.
    pub fn change(mut self, name: &str, change: impl FnOnce(&mut Material)) -> Self {
        match self.materials.iter_mut().find(|material| material.name == name) {
            Some(material) => change(material),
            None => self.unknown = self.unknown.or(Some(name.into())),
        }
        self
    }

    /// Adds a reaction. It replaces the standard one for its pair; a chance of 0 turns that off.
    pub fn reaction(mut self, reaction: Reaction) -> Self {
        self.reactions.push(reaction);
        self
    }

    /// Checks every definition and fixes the registry.
    ///
    /// # Errors
    /// [`Error::Material`] or [`Error::Reaction`], naming the entry and the field at fault.
    pub fn build(self) -> Result<Materials> {
        if let Some(name) = self.unknown {
            let problem = "there is no such material to change".into();
            return Err(Error::Material { name, key: "name", problem });
        }
        check::materials(&self.materials)?;
        check::reactions(&self.reactions, &self.materials)?;
        let added: HashSet<_> = self.reactions.iter().map(Reaction::pair).collect();
        let kept = self.inherited.iter().filter(|old| !added.contains(&old.pair()));
        let reactions: Arc<[_]> = kept.chain(&self.reactions).cloned().collect();
        // A renamed material can orphan an inherited reaction.
        check::reactions(&reactions, &self.materials)?;
        let pairs = pairs::resolve(&reactions, &self.materials).map_err(|(at, problem)| {
            let index = at.saturating_sub(reactions.len() - self.reactions.len());
            Error::Reaction {
                index,
                between: reactions[at].between.clone(),
                key: "between",
                problem,
            }
        })?;
        Ok(Materials { materials: self.materials.into(), reactions, pairs: pairs.into() })
    }
}
