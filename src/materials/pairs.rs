//! Works out which reactions each pair of materials has, once tags stand for their materials.

use super::{Direction, Material, MaterialSet, Reaction};
use crate::MaterialId;
use crate::base::error::brief;
use crate::base::limits::{MAX_NEARS, MAX_REACTIONS_PER_PAIR};
use std::collections::BTreeMap;

/// A registry's reactions, by ids.
#[derive(Debug, PartialEq)]
pub struct Pairs {
    /// Those of one pair are together, in the order in which they are tried.
    pub all: Vec<Pair>,
    /// By id, the sets of materials that its reactions need nearby.
    pub nears: Vec<Vec<MaterialSet>>,
}

/// A reaction between two materials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub between: [MaterialId; 2],
    pub becomes: [MaterialId; 2],
    pub chance: f64,
    /// An index into the first material's [`Pairs::nears`].
    pub near: Option<usize>,
    pub direction: Option<Direction>,
    pub keeps_color: bool,
    /// The lowest and the highest temperature of the first, in °C.
    pub temperatures: [Option<f64>; 2],
    pub heat: f64,
}

/// The materials that a name in a reaction stands for.
enum Named {
    Exact(MaterialId),
    Tagged(Vec<MaterialId>),
}

impl Named {
    fn new(name: &str, all: &[Material]) -> Self {
        let those = || all.iter().zip((0..=u8::MAX).map(MaterialId));
        match those().find(|(material, _)| material.name == name) {
            Some((_, id)) => Self::Exact(id),
            None => {
                Self::Tagged(those().filter(|(m, _)| m.answers_to(name)).map(|m| m.1).collect())
            }
        }
    }

    fn ids(&self) -> &[MaterialId] {
        match self {
            Self::Exact(id) => std::slice::from_ref(id),
            Self::Tagged(ids) => ids,
        }
    }

    fn set(&self) -> MaterialSet {
        self.ids().iter().copied().collect()
    }

    /// What it makes, as a product, of a cell of `old`.
    fn product(&self, old: MaterialId) -> MaterialId {
        if let Self::Exact(id) = self { *id } else { old }
    }
}

/// The index of a reaction, its key at fault, and the problem.
type Fault = (usize, &'static str, String);

pub fn resolve(reactions: &[Reaction], all: &[Material]) -> Result<Pairs, Fault> {
    let named = |names: &[String; 2]| names.each_ref().map(|name| Named::new(name, all));
    let name = |id: MaterialId| brief(&all[usize::from(id.0)].name);
    let tags =
        |rule: &[Named; 2]| rule.iter().filter(|one| matches!(one, Named::Tagged(_))).count();
    let mut rules = Vec::from_iter(reactions.iter().map(|one| named(&one.between)).enumerate());
    rules.sort_by_key(|(_, between)| tags(between));

    // By the lower id and then the higher: the fewest tags in a rule for the two, and those rules with their indices.
    let mut winners = BTreeMap::<_, (usize, Vec<(usize, Pair)>)>::new();
    let mut nears = vec![Vec::new(); all.len()];
    for (index, between) in rules {
        let reaction @ &Reaction { chance, direction, keeps_color, heat, .. } = &reactions[index];
        let temperatures = [reaction.min_temperature, reaction.max_temperature];
        let (products, tags) = (named(&reaction.becomes), tags(&between));
        let wanted = reaction.near.as_ref().map(|name| Named::new(name, all).set());
        let [firsts, seconds] = between.each_ref().map(Named::ids);
        for (&a, &b) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
            let (fewest, earlier) = winners.entry([a.min(b), a.max(b)]).or_insert((tags, vec![]));
            if *fewest < tags {
                continue;
            }
            let becomes = [products[0].product(a), products[1].product(b)];
            let fault = |problem| {
                (index, "between", format!("\"{}\" and \"{}\" {problem}", name(a), name(b)))
            };
            // Where both sides are tags, a rule can meet a pair both ways round.
            let turned = earlier.last().filter(|one| one.0 == index && !reaction.is_one_sided());
            match turned {
                Some((_, turned)) if turned.becomes == [becomes[1], becomes[0]] => continue,
                Some(_) => {
                    let remedy = "give those two a reaction of their own";
                    return Err(fault(format!(
                        "fit it either way round, so it ties with itself; {remedy}"
                    )));
                }
                None if earlier.len() == MAX_REACTIONS_PER_PAIR => {
                    return Err(fault(format!(
                        "can have at most {MAX_REACTIONS_PER_PAIR} reactions"
                    )));
                }
                None => {}
            }
            let near = wanted.map(|set| place_of(set, &mut nears[usize::from(a.0)]));
            if near == Some(MAX_NEARS) {
                let limit = format!("can have at most {MAX_NEARS} different values of near");
                return Err((index, "near", format!("the reactions of \"{}\" {limit}", name(a))));
            }
            let pair = Pair {
                between: [a, b],
                becomes,
                chance,
                near,
                direction,
                keeps_color,
                temperatures,
                heat,
            };
            earlier.push((index, pair));
        }
    }
    let all = winners.into_values().flat_map(|(_, pairs)| pairs).map(|(_, pair)| pair).collect();
    Ok(Pairs { all, nears })
}

/// Adds the set if it is not there.
fn place_of(set: MaterialSet, sets: &mut Vec<MaterialSet>) -> usize {
    sets.iter().position(|&known| known == set).unwrap_or_else(|| {
        sets.push(set);
        sets.len() - 1
    })
}
