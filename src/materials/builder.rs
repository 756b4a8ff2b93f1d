//! Assembles a registry, starting from another.

use super::options::{KEYS, Key};
use super::{Material, Materials, Reaction, check, pairs};
use crate::{Error, Result};
use std::collections::HashSet;
use std::sync::Arc;

/// Collects definitions for [`Materials`].
///
/// An option that a material only inherited from the registry at the start is dropped if it no longer fits. So
/// water that is made lighter than air loses its `inertia`.
///
/// ```
/// use grainfall::{Kind, Material, Materials, Reaction};
///
/// let materials = Materials::builder()
///     .change("water", |water| water.color = [0x20, 0x70, 0xc0])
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
    /// The options that nobody has set since the start, each with the index of its material.
    untouched: Vec<(usize, &'static Key)>,
    inherited: Vec<Reaction>,
    reactions: Vec<Reaction>,
    /// The first name given to `change` that matched nothing.
    unknown: Option<String>,
}

impl MaterialsBuilder {
    pub(crate) fn new(materials: Vec<Material>, inherited: Vec<Reaction>) -> Self {
        Self { materials, untouched: Vec::new(), inherited, reactions: Vec::new(), unknown: None }
    }

    /// Like `new`, but the options of these materials are dropped where they come not to fit.
    pub(super) fn inheriting(materials: Vec<Material>, reactions: Vec<Reaction>) -> Self {
        let given = |(index, material): (usize, &Material)| {
            let mut copy = material.clone();
            let keys = KEYS.iter().filter(move |key| (key.slot)(&mut copy).is_option());
            keys.map(move |key| (index, key))
        };
        let untouched = materials.iter().enumerate().flat_map(given).collect();
        Self { untouched, ..Self::new(materials, reactions) }
    }

    /// Adds a material under the next id, or replaces the one of the same name.
    pub fn material(self, material: Material) -> Self {
        self.material_setting(material, |_| true)
    }

    /// The same, where only the options that `is_set` names are the caller's own.
    pub(crate) fn material_setting(
        mut self,
        material: Material,
        is_set: impl Fn(&Key) -> bool,
    ) -> Self {
        match self.materials.iter().position(|old| old.name == material.name) {
            Some(index) => self.replace(index, material, is_set),
            None => self.materials.push(material),
        }
        self
    }

    /// Changes a material that is already there.
    pub fn change(mut self, name: &str, change: impl FnOnce(&mut Material)) -> Self {
        match self.materials.iter().position(|material| material.name == name) {
            Some(index) => {
                let [old, mut new] = [(); 2].map(|()| self.materials[index].clone());
                change(&mut new);
                self.replace(index, new.clone(), |key| (key.differs)(&old, &new));
            }
            None => self.unknown = self.unknown.or(Some(name.into())),
        }
        self
    }

    fn replace(&mut self, index: usize, material: Material, is_set: impl Fn(&Key) -> bool) {
        self.untouched.retain(|&(owner, key)| owner != index || !is_set(key));
        self.materials[index] = material;
    }

    /// Checks the materials, and drops each inherited option that the check finds fault with.
    fn fit(&mut self) -> Result<()> {
        loop {
            let checked = check::materials(&self.materials);
            let Err(Error::Material { name, key, .. }) = &checked else { return checked };
            let find = |anywhere: bool| {
                self.untouched.iter().position(|&(owner, option)| {
                    option.name == *key && (anywhere || self.materials[owner].name == *name)
                })
            };
            // All the materials share the limit on those that displace.
            let Some(found) = find(false).or_else(|| find(*key == "displaces")) else {
                return checked;
            };
            let (owner, option) = self.untouched.remove(found);
            (option.clear)(&mut self.materials[owner]);
        }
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
    pub fn build(mut self) -> Result<Materials> {
        if let Some(name) = self.unknown {
            let problem = "there is no such material to change".into();
            return Err(Error::Material { name, key: "name", problem });
        }
        self.fit()?;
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
