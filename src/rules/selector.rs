//! A set of materials as a formula over the id planes, which tests 32 cells at once.

use super::word::Word;
use crate::{MaterialId, MaterialSet};

/// An OR of terms, each an AND of id bits. Unregistered ids may fall either way.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selector {
    terms: Vec<Term>,
}

/// The ids whose bits under `care` equal `value`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Term {
    care: u8,
    value: u8,
}

impl Term {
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
            let grow = |term: Term, bit: u8| {
                let care = term.care & !(1 << bit);
                let grown = Term { care, value: id & care };
                if others.iter().any(|&other| grown.matches(other)) { term } else { grown }
            };
            terms.push((0..8).fold(Term { care: u8::MAX, value: id }, grow));
        }
        Self { terms }
    }

    /// The cells whose material is in the set.
    #[inline(always)]
    pub fn of<W: Word>(&self, ids: &[W; 8]) -> W {
        let mut found = ids[0].splat(0);
        for term in &self.terms {
            let mut all = ids[0].splat(u32::MAX);
            for bit in crate::layout::ones(term.care.into()) {
                let flip = u32::from(term.value >> (bit & 7) & 1).wrapping_sub(1);
                all = all & (ids[bit as usize & 7] ^ ids[0].splat(flip));
            }
            found = found | all;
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

    /// How many operations it takes.
    pub fn length(&self) -> usize {
        self.terms.iter().map(|term| term.care.count_ones() as usize).sum()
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
