//! A set of materials as a formula over the id planes, which tests 32 cells at once.

use super::word::Word;
use crate::{MaterialId, MaterialSet};

/// An OR of terms, each an AND of id bits. Unregistered ids may fall either way.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selector {
    terms: Vec<Term>,
    /// How many of the id's bits the terms may care about.
    planes: u32,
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

impl Selector {
    /// Covers `set` among the first `count` ids, growing each term as far as it will go.
    pub fn new(set: MaterialSet, count: usize) -> Self {
        let (members, others): (Vec<u8>, Vec<u8>) =
            (0..count).map(|id| id as u8).partition(|&id| set.contains(MaterialId(id)));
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
        let planes = terms.iter().map(|term| u8::BITS - term.care.leading_zeros()).max();
        Self { terms, planes: planes.unwrap_or(0) }
    }

    /// The cells whose material is in the set.
    #[inline(always)]
    pub fn of<W: Word>(&self, ids: &[W; 8]) -> W {
        let mut found = ids[0].splat(0);
        for term in &self.terms {
            let w = ids[0];
            macro_rules! differs {
                ($($bit:literal),*) => {
                    w.none() $(| (ids[$bit] & w.splat(term.words[$bit][0]) ^ w.splat(term.words[$bit][1])))*
                };
            }
            let mut differs = differs!(0, 1, 2);
            if self.planes > 3 {
                differs = differs | differs!(3, 4);
            }
            if self.planes > 5 {
                differs = differs | differs!(5, 6, 7);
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
