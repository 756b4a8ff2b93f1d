//! The copies of a world's edits that make a replay. They go back whenever the world does.

use crate::{Edit, EditId, ScheduledEdit, Snapshot};

/// Each edit with the tick that it came just before, in order.
#[derive(Default)]
pub struct Recording(Vec<(u64, EditId, Edit)>);

impl Recording {
    pub fn add(&mut self, tick: u64, id: EditId, edit: Edit) {
        debug_assert!(self.0.last().is_none_or(|last| (last.0, last.1) < (tick, id)));
        self.0.push((tick, id, edit));
    }

    /// Follows steps that are undone back to `tick`: their edits will all be made again just before that tick.
    pub fn undo_to(&mut self, tick: u64) {
        let later = self.0.iter_mut().rev().take_while(|recorded| recorded.0 > tick);
        later.for_each(|recorded| recorded.0 = tick);
    }

    /// How many of the edits came before a snapshot.
    pub fn count_before(&self, snapshot: &Snapshot) -> usize {
        let moment = (snapshot.bitmap.tick(), snapshot.next_edit);
        self.0.partition_point(|&(tick, id, _)| (tick, id) < moment)
    }

    pub fn truncate(&mut self, count: usize) {
        self.0.truncate(count);
    }

    pub fn take(&mut self) -> Vec<ScheduledEdit> {
        let once =
            |(tick, _, edit): (u64, _, _)| ScheduledEdit::new(edit, tick..tick.saturating_add(1));
        self.0.drain(..).map(once).collect()
    }
}
