//! The edits still to come, arranged so that a tick's cost does not grow with how many there are.

use crate::edit::check::check_all;
use crate::{Edit, EditId, Materials, Result, ScheduledEdit};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};

#[derive(Default)]
pub struct Schedule {
    edits: BTreeMap<EditId, ScheduledEdit>,
    /// The edits that have not begun, ordered by their first tick.
    waiting: BTreeSet<(u64, EditId)>,
    running: BTreeSet<EditId>,
    /// All the edits, ordered by their end. They are kept until no step that applied them can be undone.
    ends: BTreeSet<(u64, EditId)>,
    /// The changes of materials and moves of the window that are yet to be made, by their tick.
    changes: BTreeSet<(u64, EditId)>,
    /// The world's materials after each of the first `changes`. [`check`](Self::check) works out the rest.
    registries: BTreeMap<(u64, EditId), Materials>,
}

impl Schedule {
    pub fn len(&self) -> usize {
        self.edits.len()
    }

    /// Whether an edit may be added in a world that now has the materials `first`. It must suit every
    /// registry that it will meet. Only a change of materials makes other edits worth checking again.
    pub fn check(&mut self, new: &ScheduledEdit, first: &Materials) -> Result<()> {
        let known = self.registries.last_key_value();
        let mut last = known.map_or(first, |(_, materials)| materials).clone();
        for &key in
            self.changes.range((known.map_or(Unbounded, |(&key, _)| Excluded(key)), Unbounded))
        {
            if let Some(next) = self.edits[&key.1].edit.new_materials() {
                last = last.changed_to(next)?;
            }
            self.registries.insert(key, last.clone());
        }

        // The new edit comes after all others of its first tick.
        let next = (new.ticks.start.saturating_add(1), EditId::FIRST);
        let before = self.registries.range(..next).next_back();
        let before = before.map_or(first, |(_, materials)| materials);
        if new.edit.new_materials().is_none() || new.ticks.is_empty() {
            let during = self.registries.range(next..).take_while(|(key, _)| key.0 < new.ticks.end);
            let mut met = [before].into_iter().chain(during.map(|(_, materials)| materials));
            return met.try_for_each(|materials| new.edit.check(materials));
        }
        let later = self.ends.range(next..).filter(|&&(end, _)| end > next.0);
        let later = BTreeSet::from_iter(later.map(|&(_, id)| id));
        let later = later.iter().map(|id| part_from(&self.edits[id], new.ticks.start));
        check_all(Vec::from_iter(later).iter().chain([new]), before)
    }

    /// Drops the cached results of the scheduled changes. They are stale once the world's own materials have changed.
    pub fn forget_registries(&mut self) {
        self.registries.clear();
    }

    /// Schedules an edit, leaving out its ticks before `now`.
    pub fn add(&mut self, id: EditId, mut edit: ScheduledEdit, now: u64) {
        edit.ticks.start = edit.ticks.start.max(now);
        if !edit.ticks.is_empty() {
            self.waiting.insert((edit.ticks.start, id));
            if edit.edit.splits_a_step() {
                self.changes.insert((edit.ticks.start, id));
                self.registries.split_off(&(edit.ticks.start, id));
            }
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
        self.registries.remove(&(tick, id));
        if let Some(edit) = self.edits.remove(&id) {
            self.ends.remove(&(edit.ticks.end, id));
            self.add(id, edit, tick + 1);
        }
    }

    pub fn retain(&mut self, keep: impl Fn(&Edit) -> bool) {
        let kept = std::mem::take(self).edits.into_iter().filter(|(_, one)| keep(&one.edit));
        kept.for_each(|(id, edit)| self.add(id, edit, 0));
    }

    /// The scheduled changes of materials, in order, each with its tick.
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

    /// The edits that have ticks from `now` on, each without its earlier ticks.
    pub fn remaining(&self, now: u64) -> Vec<ScheduledEdit> {
        self.unfinished(now).map(|(_, edit)| part_from(edit, now)).collect()
    }
}

/// An edit without its ticks before `first`.
fn part_from(ScheduledEdit { edit, ticks }: &ScheduledEdit, first: u64) -> ScheduledEdit {
    ScheduledEdit::new(edit.clone(), ticks.start.max(first)..ticks.end)
}
