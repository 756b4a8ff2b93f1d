//! The words that travel with a cell: all of its state that has no plane.
//!
//! Word 0 is the *sidecar*, which holds a timer and a partial mass. Few cells have either, so the `CARRIES`
//! plane says where it is not zero. The other words are *dense*: any cell but air may have them, and no
//! plane says so. A world stores an array for each word that it has a use for, and the others read as zero.
//! `shaders/payload` has the twins.

use super::ones;
use std::ops::{BitOr, Deref, DerefMut, Range};

pub const SIDECAR: usize = 0;
/// A [`Color`](crate::base::color::Color).
pub const COLOR: usize = 1;
/// A [`Heat`](crate::base::heat::Heat).
pub const HEAT: usize = 2;
/// At most 4, since the shaders hold a payload in a vector.
pub const PAYLOAD_WORDS: usize = 3;
pub const DENSE: Range<usize> = SIDECAR + 1..PAYLOAD_WORDS;

/// Air's is all zeros, and so is that of a fresh cell with no colour.
pub type Payload = [u32; PAYLOAD_WORDS];

/// Some of a payload's words, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WordSet(pub u32);

impl WordSet {
    /// The words of a payload that are not zero.
    pub fn of(payload: Payload) -> Self {
        (0..PAYLOAD_WORDS).fold(Self::default(), |words, word| words.with(word, payload[word] != 0))
    }

    pub fn with(self, word: usize, wanted: bool) -> Self {
        Self(self.0 | u32::from(wanted) << word)
    }

    pub fn contains(self, word: usize) -> bool {
        self.0 >> word & 1 != 0
    }

    pub fn dense(self) -> Self {
        Self(self.0 & !(1 << SIDECAR))
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        ones(self.0).map(|word| word as usize)
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// On the GPU the arrays of a set lie one after another. This is a word's place among them.
    pub fn slot(self, word: usize) -> Option<u32> {
        self.iter().position(|other| other == word).map(|slot| slot as u32)
    }

    /// Cuts such arrays apart. Each has `length` items.
    pub fn split(self, all: &[u32], length: usize) -> Arrays<&[u32]> {
        let array = |slot: u32| &all[slot as usize * length..][..length];
        Arrays(std::array::from_fn(|word| self.slot(word).map_or(&[][..], array)))
    }
}

impl BitOr for WordSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The payloads of some cells, as an array for each word. An empty array stands for zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Arrays<A>(pub [A; PAYLOAD_WORDS]);

impl<A: Deref<Target = [u32]>> Arrays<A> {
    /// The words whose arrays are not empty.
    #[inline(always)]
    pub fn stored(&self) -> WordSet {
        let mut set = WordSet::default();
        for word in 0..PAYLOAD_WORDS {
            set = set.with(word, !self.0[word].is_empty());
        }
        set
    }

    #[inline(always)]
    pub fn has_dense(&self) -> bool {
        self.stored().dense() != WordSet::default()
    }

    /// The sidecar is read only if the cell `carries` one, so that most pages of its array are never touched.
    #[inline(always)]
    pub fn get(&self, at: usize, carries: bool) -> Payload {
        let mut payload = Payload::default();
        if carries {
            payload[SIDECAR] = self.0[SIDECAR][at];
        }
        for word in DENSE {
            payload[word] = self.0[word].get(at).copied().unwrap_or(0);
        }
        payload
    }

    pub fn borrow(&self) -> Arrays<&[u32]> {
        Arrays(self.0.each_ref().map(|array| &**array))
    }
}

impl<A: DerefMut<Target = [u32]>> Arrays<A> {
    /// Replaces a payload, whose sidecar is zero unless the cell `carried` one. Words that are not stored
    /// are dropped.
    #[inline(always)]
    pub fn set(&mut self, at: usize, payload: Payload, carried: bool) {
        if carried || payload[SIDECAR] != 0 {
            self.0[SIDECAR][at] = payload[SIDECAR];
        }
        for word in DENSE {
            if let Some(slot) = self.0[word].get_mut(at) {
                *slot = payload[word];
            }
        }
    }

    /// [`set`](Self::set) for some `cells` of the block row that starts at `first`.
    #[inline(always)]
    pub fn fill(&mut self, first: usize, cells: u32, payload: Payload, carried: u32) {
        let all = payload[SIDECAR] != 0 || self.has_dense();
        for bit in ones(if all { cells } else { cells & carried }) {
            self.set(first + bit as usize, payload, carried >> bit & 1 != 0);
        }
    }

    pub fn borrow_mut(&mut self) -> Arrays<&mut [u32]> {
        Arrays(self.0.each_mut().map(|array| &mut **array))
    }

    /// Pieces of `length` cells from `first` on, for threads to share. Those past the end are empty.
    pub fn chunks(
        &mut self,
        first: usize,
        length: usize,
    ) -> impl Iterator<Item = Arrays<&mut [u32]>> {
        let mut chunks = (self.0.each_mut())
            .map(|array| array.get_mut(first..).unwrap_or_default().chunks_mut(length));
        std::iter::repeat_with(move || {
            Arrays(chunks.each_mut().map(|chunks| chunks.next().unwrap_or_default()))
        })
    }
}

impl<A> std::ops::Index<usize> for Arrays<A> {
    type Output = A;

    #[inline(always)]
    fn index(&self, word: usize) -> &A {
        &self.0[word]
    }
}

impl<A> std::ops::IndexMut<usize> for Arrays<A> {
    #[inline(always)]
    fn index_mut(&mut self, word: usize) -> &mut A {
        &mut self.0[word]
    }
}
