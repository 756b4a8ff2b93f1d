//! The edits still to come, arranged so that a tick's cost does not grow with how many there are.

use crate::{Edit, EditId, Materials, ScheduledEdit};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Schedule {
    edits: BTreeMap<EditId, ScheduledEdit>,
    /// Those that have not begun, by their first tick.
    waiting: BTreeSet<(u64, EditId)>,
    running: BTreeSet<EditId>,
    /// All of them, by their end. They are kept until no step that applied them can be undone.
    ends: BTreeSet<(u64, EditId)>,
    /// The changes of materials and moves of the window that are yet to be made, by their tick.
    changes: BTreeSet<(u64, EditId)>,
}

impl Schedule {
    pub fn len(&self) -> usize {
        self.edits.len()
    }

    /// Leaves out the ticks before `now`.
    pub fn add(&mut self, id: EditId, mut edit: ScheduledEdit, now: u64) {
        edit.ticks.start = edit.ticks.start.max(now);
        if !edit.ticks.is_empty() {
            self.waiting.insert((edit.ticks.start, id));
            self.changes.extend(edit.edit.splits_a_step().then_some((edit.ticks.start, id)));
            self.ends.insert((edit.ticks.end, id));
            self.edits.insert(id, edit);
        }
    }

    /// The first tick from `now` on that has an edit before it.
    pub fn next_due(&self, now: u64) -> Option<u64> {
        if self.running.iter().any(|key| self.edits[key].ticks.end > now) {
            return Some(now);
        }
        self.waiting.first().map(|&(start, _)| start.max(now))
    }

    /// The edits before `tick`, in order. Ticks must not go backward without a rewind.
    pub fn due(&mut self, tick: u64) -> impl Iterator<Item = (EditId, &Edit)> {
        while let Some(&(_, key)) = self.waiting.first().filter(|&&(start, _)| start <= tick) {
            self.waiting.pop_first();
            self.running.insert(key);
        }
        self.running.retain(|key| self.edits[key].ticks.end > tick);
        self.running.iter().map(|&key| (key, &self.edits[&key].edit))
    }

    /// Makes an edit that is [`due`](Self::due) no longer due in that tick, even after a rewind.
    pub fn pass(&mut self, id: EditId, tick: u64) {
        self.running.remove(&id);
        self.changes.remove(&(tick, id));
        if let Some(edit) = self.edits.remove(&id) {
            self.ends.remove(&(edit.ticks.end, id));
            self.add(id, edit, tick + 1);
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&Edit) -> bool) {
        let kept = std::mem::take(self).edits.into_iter().filter(|(_, one)| keep(&one.edit));
        kept.for_each(|(id, edit)| self.add(id, edit, 0));
    }

    /// Those of materials, in order, each with its tick.
    pub fn changes(&self) -> impl Iterator<Item = (u64, &Materials)> {
        self.changes
            .iter()
            .filter_map(|(tick, id)| Some((*tick, self.edits[id].edit.new_materials()?)))
    }

    pub fn next_change(&self) -> Option<u64> {
        self.changes.first().map(|&(tick, _)| tick)
    }

    pub fn rewind(&mut self) {
        self.running.clear();
        self.waiting = self.edits.iter().map(|(&key, edit)| (edit.ticks.start, key)).collect();
    }

    /// Drops the edits that were over by `tick`.
    pub fn forget(&mut self, tick: u64) {
        while let Some(&(_, key)) = self.ends.first().filter(|&&(end, _)| end <= tick) {
            self.ends.pop_first();
            self.running.remove(&key);
            if let Some(edit) = self.edits.remove(&key) {
                self.waiting.remove(&(edit.ticks.start, key));
            }
        }
    }

    /// The edits that have ticks from `now` on, in order.
    pub fn unfinished(
        &self,
        now: u64,
    ) -> impl DoubleEndedIterator<Item = (EditId, &ScheduledEdit)> {
        self.edits
            .iter()
            .filter(move |(_, edit)| edit.ticks.end > now)
            .map(|(&id, edit)| (id, edit))
    }

    /// What is left from `now` on.
    pub fn remaining(&self, now: u64) -> Vec<ScheduledEdit> {
        let cut = |(_, edit): (_, &ScheduledEdit)| {
            ScheduledEdit::new(edit.edit.clone(), edit.ticks.start.max(now)..edit.ticks.end)
        };
        self.unfinished(now).map(cut).collect()
    }
}
