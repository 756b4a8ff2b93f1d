//! The removal reports that the game has yet to take.

use crate::{EditId, Removal};
use std::collections::HashMap;

/// With this many waiting, an edit that reports again adds to its last report. A scheduled edit can
/// run for ever, in a program that takes none.
const SEPARATE_REPORTS: usize = 1 << 16;

#[derive(Default)]
pub struct Reports {
    waiting: Vec<Removal>,
    /// The index in `waiting` of each edit's latest report.
    latest: HashMap<EditId, usize>,
}

impl Reports {
    pub fn len(&self) -> usize {
        self.waiting.len()
    }

    pub fn add(&mut self, report: Removal) {
        match self.latest.get(&report.edit) {
            Some(&at) if self.waiting.len() >= SEPARATE_REPORTS => self.waiting[at].absorb(report),
            _ => {
                self.latest.insert(report.edit, self.waiting.len());
                self.waiting.push(report);
            }
        }
    }

    pub fn take(&mut self) -> Vec<Removal> {
        std::mem::take(self).waiting
    }
}
