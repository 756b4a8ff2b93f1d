//! Works out which reaction, if any, each pair of materials has, once tags stand for their materials.

use super::{Material, Reaction};
use crate::base::error::brief;
use crate::{MaterialId, Result};
use std::collections::BTreeMap;

/// A reaction between two materials.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub between: [MaterialId; 2],
    pub becomes: [MaterialId; 2],
    pub chance: f64,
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

    /// What it makes, as a product, of a cell of `old`.
    fn product(&self, old: MaterialId) -> MaterialId {
        if let Self::Exact(id) = self { *id } else { old }
    }
}

/// Each pair comes once. An error is the index of a reaction that ties, and the problem.
pub fn resolve(reactions: &[Reaction], all: &[Material]) -> Result<Vec<Pair>, (usize, String)> {
    let named = |names: &[String; 2]| names.each_ref().map(|name| Named::new(name, all));
    let tags =
        |rule: &[Named; 2]| rule.iter().filter(|one| matches!(one, Named::Tagged(_))).count();
    let mut rules = Vec::from_iter(reactions.iter().map(|one| named(&one.between)).enumerate());
    rules.sort_by_key(|(_, between)| tags(between));

    // By the lower id and then the higher: the rule's tags, its index, and what it does.
    let mut winners = BTreeMap::<_, (usize, usize, Pair)>::new();
    for (index, between) in rules {
        let (Reaction { chance, .. }, products) =
            (&reactions[index], named(&reactions[index].becomes));
        let [firsts, seconds] = between.each_ref().map(Named::ids);
        for (&a, &b) in firsts.iter().flat_map(|a| seconds.iter().map(move |b| (a, b))) {
            let becomes = [products[0].product(a), products[1].product(b)];
            let pair = Pair { between: [a, b], becomes, chance: *chance };
            let &mut (their_tags, rival, theirs) =
                winners.entry([a.min(b), a.max(b)]).or_insert((tags(&between), index, pair));
            let mirrored = theirs.becomes == [becomes[1], becomes[0]];
            if their_tags < tags(&between) || (rival == index && (theirs == pair || mirrored)) {
                continue;
            }
            let [a, b] = [a, b].map(|id| brief(&all[usize::from(id.0)].name));
            let [c, d] = reactions[rival].between.each_ref().map(|name| brief(name));
            let other = match rival == index {
                true => "itself the other way round".into(),
                false => format!("the reaction between \"{c}\" and \"{d}\""),
            };
            let remedy = "give those two a reaction of their own";
            return Err((
                index,
                format!("it ties with {other} over \"{a}\" and \"{b}\"; {remedy}"),
            ));
        }
    }
    Ok(winners.into_values().map(|(.., pair)| pair).collect())
}
