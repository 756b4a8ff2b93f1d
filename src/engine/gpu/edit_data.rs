//! The words that a step sends for its edits' kernels to read, and the counters that those fill.

use super::submission::{Readback, StagingRange};
use crate::base::cell::{Tally, Turnover};
use std::collections::HashMap;

/// How many counters a report has for each material.
pub const COUNTERS: usize = 4;

/// The data of some edit dispatches.
#[derive(Default)]
pub struct EditData {
    pub words: Vec<u32>,
    /// Where each brush and mask starts in `words`. Most repeat, so each is stored only once.
    known: HashMap<Vec<u32>, u32>,
    /// The number of the report behind each set of counters.
    pub reports: Vec<usize>,
}

impl EditData {
    /// Adds some words, and returns where they are.
    pub fn push(&mut self, words: impl IntoIterator<Item = u32>) -> std::ops::Range<u32> {
        let start = self.words.len() as u32;
        self.words.extend(words);
        start..self.words.len() as u32
    }

    /// Adds some runs of words, and returns where the first is.
    pub fn push_slices(&mut self, runs: &[&[u32]]) -> u32 {
        let start = self.words.len() as u32;
        runs.iter().for_each(|run| self.words.extend_from_slice(run));
        start
    }

    pub fn intern(&mut self, words: &[u32]) -> u32 {
        if let Some(&at) = self.known.get(words) {
            return at;
        }
        let at = self.words.len() as u32;
        self.words.extend(words);
        self.known.insert(words.to_vec(), at);
        at
    }

    /// Reads each set of counters, with its report's number. A report may have several.
    pub fn read_reports(
        self,
        range: StagingRange,
        materials: usize,
    ) -> Readback<Vec<(usize, Turnover)>> {
        let turnover = move |counters: &[u32]| {
            let (removed, written) = counters.as_chunks().0.split_at(materials);
            let [removed, written] = [removed, written]
                .map(|pairs| Tally(pairs.iter().map(|pair| pair.map(u64::from)).collect()));
            Turnover { removed, written }
        };
        let reports = self.reports;
        Box::new(move |submission| {
            submission.read(&range, |words| {
                reports.into_iter().zip(words.chunks(COUNTERS * materials).map(turnover)).collect()
            })
        })
    }

    pub fn counter_words(&self, materials: usize) -> usize {
        self.reports.len() * COUNTERS * materials
    }
}
