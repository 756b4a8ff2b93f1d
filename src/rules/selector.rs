//! A set of materials as a formula over the id planes, which tests 32 cells at once.

use super::word::Word;
use crate::{MaterialId, MaterialSet};
use std::ops::Range;

/// An OR of terms, each an AND of id bits. Unregistered ids may fall either way.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selector {
    terms: Vec<Term>,
    /// How many of the id's bits the terms may care about.
    planes: u32,
    /// For a set that takes many terms: for each [group](each_group), terms over the lower four planes.
    groups: Vec<Vec<Term>>,
}

/// With more terms than this, it is quicker to find first which groups a row holds.
const MOST_TERMS: usize = 4;

/// Calls `visit` with each of so many `groups` of 16 ids that has any of some `cells`, and with those cells. A row
/// holds few materials, so this keeps a large registry nearly as fast as a small one.
#[inline(always)]
pub fn each_group<W: Word>(ids: &[W; 8], cells: W, groups: usize, mut visit: impl FnMut(usize, W)) {
    if groups == 1 {
        return visit(0, cells);
    }
    let (lower, upper) = (pairs(ids[4], ids[5]), pairs(ids[6], ids[7]));
    for (first, &upper) in (0..groups).step_by(4).zip(&upper) {
        if (cells & upper).any() {
            for (group, &lower) in (first..groups).zip(&lower) {
                if (cells & upper & lower).any() {
                    visit(group, cells & upper & lower);
                }
            }
        }
    }
}

/// The cells that have each of the four values of two planes.
#[inline(always)]
pub fn pairs<W: Word>(low: W, high: W) -> [W; 4] {
    [!low & !high, low & !high, !low & high, low & high]
}

/// The ids whose bits under `care` equal `value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Term {
    care: u8,
    value: u8,
    /// Each bit of those two as a whole word, so that a plane is tested with no branch.
    words: [[u32; 2]; 8],
}

impl Term {
    fn new(care: u8, id: u8) -> Self {
        let value = id & care;
        let word = |bit| [care, value].map(|bits| u32::from(bits >> bit & 1).wrapping_neg());
        Self { care, value, words: std::array::from_fn(word) }
    }

    fn matches(self, id: u8) -> bool {
        id & self.care == self.value
    }
}

/// Terms for those of some `ids` that are in a set, each grown as far as it will go.
fn cover(set: MaterialSet, ids: Range<usize>) -> Vec<Term> {
    let (members, others): (Vec<u8>, Vec<u8>) =
        ids.map(|id| id as u8).partition(|&id| set.contains(MaterialId(id)));
    let mut terms: Vec<Term> = Vec::new();
    for &id in &members {
        if terms.iter().any(|term| term.matches(id)) {
            continue;
        }
        let grow = |care: u8, bit: u8| {
            let grown = care & !(1 << bit);
            if others.iter().any(|&other| (other ^ id) & grown == 0) { care } else { grown }
        };
        terms.push(Term::new((0..8).fold(u8::MAX, grow), id));
    }
    terms
}

impl Selector {
    /// Covers `set` among the first `count` ids.
    pub fn new(set: MaterialSet, count: usize) -> Self {
        let terms = cover(set, 0..count);
        let planes = terms.iter().map(|term| u8::BITS - term.care.leading_zeros()).max();
        let firsts = (0..count).step_by(16).filter(|_| terms.len() > MOST_TERMS && count > 32);
        let groups = firsts.map(|first| cover(set, first..count.min(first + 16))).collect();
        Self { terms, planes: planes.unwrap_or(0), groups }
    }

    /// The cells whose material is in the set.
    #[inline(always)]
    pub fn of<W: Word>(&self, ids: &[W; 8]) -> W {
        let mut found = ids[0].splat(0);
        let w = ids[0];
        macro_rules! differs {
            ($term:ident: $($bit:literal),*) => {
                w.none() $(| (ids[$bit] & w.splat($term.words[$bit][0]) ^ w.splat($term.words[$bit][1])))*
            };
        }
        if !self.groups.is_empty() {
            each_group(
                ids,
                !found,
                self.groups.len(),
                #[inline(always)]
                |group, cells| {
                    for term in &self.groups[group] {
                        found = found | cells & !differs!(term: 0, 1, 2, 3);
                    }
                },
            );
            return found;
        }
        for term in &self.terms {
            let mut differs = differs!(term: 0, 1, 2);
            if self.planes > 3 {
                differs = differs | differs!(term: 3, 4);
            }
            if self.planes > 5 {
                differs = differs | differs!(term: 5, 6, 7);
            }
            found = found | !differs;
        }
        found
    }

    pub fn contains(&self, id: u8) -> bool {
        self.terms.iter().any(|term| term.matches(id))
    }

    /// Whether no material is in the set.
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// The same formula in WGSL, over a `Cells` named `c`.
    pub fn wgsl(&self) -> String {
        let term = |term: &Term| {
            let literals = crate::layout::ones(term.care.into()).map(|bit| {
                let not = if term.value >> bit & 1 == 0 { "~" } else { "" };
                format!(" & {not}c.{}[{}]", if bit < 4 { "low" } else { "high" }, bit % 4)
            });
            format!(" | (ALL{})", literals.collect::<String>())
        };
        format!("0u{}", self.terms.iter().map(term).collect::<String>())
    }
}
