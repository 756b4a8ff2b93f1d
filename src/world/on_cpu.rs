//! Drives a world on the CPU, where every call does its work at once.

use super::state::State;
use super::{EditId, Removal};
use crate::passes::Cpu;
use crate::{Edit, Result, Snapshot};

pub struct OnCpu(Cpu);

impl OnCpu {
    pub fn new(state: &State, plain: bool) -> Self {
        Self(Cpu::new(&state.bitmap, plain))
    }

    /// Starts again from a new `state`.
    pub fn restore(&mut self, state: &State) {
        *self = Self::new(state, self.0.is_plain());
    }

    pub fn edit(&mut self, state: &mut State, id: EditId, edit: &Edit) {
        let amounts = state.bitmap.apply_checked(edit);
        if edit.reported {
            state.reports.add(Removal { edit: id, tick: state.clock.tick, amounts });
        }
    }

    /// Calls `done` after each pass.
    pub fn step(
        &mut self,
        state: &mut State,
        ticks: u64,
        mut done: impl FnMut(&'static str),
    ) -> Result<()> {
        let end = state.end_of_step(ticks)?;
        loop {
            if state.bitmap.is_at_rest() {
                state.sleep_until(end);
            }
            let tick = state.clock.tick;
            state.bitmap.tick = tick;
            if tick == end {
                break;
            }
            for (id, edit) in state.schedule.due(tick) {
                let amounts = state.bitmap.apply_checked(edit);
                if edit.reported {
                    state.reports.add(Removal { edit: id, tick, amounts });
                }
                done("edit");
            }
            let tick = state.advance();
            self.0.tick(&mut state.bitmap, state.needs, tick, &mut done);
        }
        state.schedule.forget(end);
        if let Some(question) = state.take_question(end) {
            state.answers.push_back(state.bitmap.answer(&question));
            done("weigh");
        }
        if std::mem::take(&mut state.snapshot_wanted) {
            let (bitmap, edits) = (state.bitmap.clone(), state.schedule.remaining(end));
            state.snapshot = Some(Snapshot { edits, ..bitmap.into() });
        }
        Ok(())
    }
}
