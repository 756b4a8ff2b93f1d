//! Assembles a registry, starting from another.

use super::options::{KEYS, Key};
use super::{Material, Materials, Reaction, check, pairs};
use crate::base::error::brief;
use crate::base::limits::MAX_REACTIONS;
use crate::{Error, Result};
use std::collections::HashSet;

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
    /// Each material that is like another, and then that other.
    likes: Vec<[String; 2]>,
    /// About the first name that matched nothing.
    unknown: Option<Error>,
}

impl MaterialsBuilder {
    pub(crate) fn new(materials: Vec<Material>, inherited: Vec<Reaction>) -> Self {
        let (untouched, reactions, likes) = Default::default();
        Self { materials, untouched, inherited, reactions, likes, unknown: None }
    }

    /// Like `new`, but the options of these materials are dropped where they come not to fit.
    pub(super) fn inheriting(materials: Vec<Material>, reactions: Vec<Reaction>) -> Self {
        let untouched = materials.iter().enumerate().flat_map(given_options).collect();
        Self { untouched, ..Self::new(materials, reactions) }
    }

    fn index(&self, name: &str) -> Option<usize> {
        self.materials.iter().position(|material| material.name == name)
    }

    /// A material as it is so far.
    pub(crate) fn get(&self, name: &str) -> Option<&Material> {
        self.index(name).map(|index| &self.materials[index])
    }

    fn lacks(&mut self, name: &str, key: &'static str, problem: String) {
        self.unknown.get_or_insert(Error::Material { name: name.into(), key, problem });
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
        match self.index(&material.name) {
            Some(index) => self.replace(index, material, is_set),
            None => self.materials.push(material),
        }
        self
    }

    /// Adds a copy of the material `model`, or makes one of the material of that `name`. It has the model's options
    /// and tags as they are now, but not its symbol. It also gets the model's reactions, including those that are added
    /// later, for each pair that has none of its own.
    ///
    /// ```
    /// # use grainfall::Materials;
    /// let materials = Materials::builder().like("blood", "water").change("blood", |blood| blood.color = [170, 17, 34]);
    /// assert_eq!(materials.build()?.reactions()[1].between, ["blood", "fire"]);
    /// # Ok::<(), grainfall::Error>(())
    /// ```
    pub fn like(mut self, name: &str, model: &str) -> Self {
        let Some(original) = self.get(model) else {
            self.lacks(
                name,
                "like",
                format!("like names an unknown material \"{}\"", brief(model)),
            );
            return self;
        };
        let symbol = self.get(name).and_then(|old| old.symbol);
        let mut copy = Material { name: name.into(), symbol, ..original.clone() };
        // Wood has its density by its name.
        if copy.effective_density() != original.effective_density() {
            copy.density = Some(original.effective_density());
        }
        let index = self.index(name).unwrap_or(self.materials.len());
        let inherited = given_options((index, &copy));
        self = self.material(copy);
        self.untouched.extend(inherited);
        self.likes.push([name.into(), model.into()]);
        self
    }

    /// Changes a material that is already there.
    pub fn change(mut self, name: &str, change: impl FnOnce(&mut Material)) -> Self {
        match self.index(name) {
            Some(index) => {
                let [old, mut new] = [(); 2].map(|()| self.materials[index].clone());
                change(&mut new);
                self.replace(index, new.clone(), |key| (key.differs)(&old, &new));
            }
            None => self.lacks(name, "name", "there is no such material to change".into()),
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

    /// Adds a reaction, to be tried after those already added for its pair. Together they replace the pair's
    /// inherited ones, so a chance of 0 turns the standard reaction off.
    pub fn reaction(mut self, reaction: Reaction) -> Self {
        self.reactions.push(reaction);
        self
    }

    /// Checks every definition and fixes the registry.
    ///
    /// # Errors
    /// [`Error::Material`] or [`Error::Reaction`], naming the entry and the field at fault.
    pub fn build(mut self) -> Result<Materials> {
        self.unknown.take().map_or(Ok(()), Err)?;
        self.fit()?;
        check::reactions(&self.reactions, &self.materials)?;
        let reactions = self.all_reactions();
        // A renamed material can orphan an inherited reaction.
        check::reactions(&reactions, &self.materials)?;
        let pairs = pairs::resolve(&reactions, &self.materials).map_err(|(at, key, problem)| {
            let index = at.saturating_sub(reactions.len() - self.reactions.len());
            Error::Reaction { index, between: reactions[at].between.clone(), key, problem }
        })?;
        Ok(Materials {
            materials: self.materials.into(),
            reactions: reactions.into(),
            pairs: pairs.into(),
        })
    }

    /// Those that are inherited and not replaced, then those that materials get by being like others, and then
    /// those that were added.
    fn all_reactions(&self) -> Vec<Reaction> {
        let added: HashSet<_> = self.reactions.iter().map(Reaction::pair).collect();
        let kept = self.inherited.iter().filter(|old| !added.contains(&old.pair()));
        let mut earlier = Vec::from_iter(kept.cloned());
        for [name, model] in &self.likes {
            let all = || earlier.iter().chain(&self.reactions);
            let own = all().filter(|one| one.between.contains(name));
            let taken: HashSet<_> = own.map(Reaction::pair).collect();
            let copies = all().flat_map(|one| one.copies(name, model));
            // Past the limit the registry is refused, so there is no need to go on.
            let room = (MAX_REACTIONS + 1).saturating_sub(earlier.len());
            let copies = copies.filter(|copy| !taken.contains(&copy.pair())).take(room);
            earlier.extend(Vec::from_iter(copies));
        }
        [earlier, self.reactions.clone()].concat()
    }
}

/// The options that a material has, each with the material's index.
fn given_options((index, material): (usize, &Material)) -> Vec<(usize, &'static Key)> {
    let mut copy = material.clone();
    KEYS.iter().filter(|key| (key.slot)(&mut copy).is_option()).map(|key| (index, key)).collect()
}
