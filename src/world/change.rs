//! Changes what a running world is made of: its materials, or all of it.

use super::Backend;
use super::state::State;
use crate::engine::gpu::browser::IN_BROWSER;
use crate::rules::Rules;
use crate::sim::bodies::constants::{DAMAGED, DISTURBED};
use crate::sim::bodies::notice::BodyReport;
use crate::storage::scan::Scan;
use crate::{Bitmap, Error, MaterialSet, Materials, Result, Snapshot, World};

impl World {
    /// Goes back to a snapshot, keeping the buffers, pipelines, views and watched regions. The mirror
    /// shows it at once, and chunks that hold or held static cells become dirty. Reports, events and
    /// snapshots still on their way are dropped. Submit or drop any encoder with a step in it first.
    ///
    /// # Errors
    /// If the snapshot has another grid, but for a window's place, which takes a new world; or other materials, unless this world's
    /// have been [changed](crate::Edit::change_materials).
    pub fn restore(&mut self, snapshot: impl Into<Snapshot>) -> Result<()> {
        let (mut snapshot, old) = (snapshot.into(), &self.state.bitmap);
        let suits = self.materials_changed || snapshot.bitmap.materials() == old.materials();
        if !snapshot.bitmap.grid().is_like(old.grid()) || !suits {
            return Err(Error::SnapshotMismatch);
        }
        snapshot.bitmap.storage.planes.provide(old.storage.planes.payloads.stored());
        // A dropped step changes the ticks of recorded edits. A restore recovers from any failure.
        _ = self.absorb();
        // An id that was handed out since the snapshot must not name another body.
        let issued = &mut snapshot.bitmap.bodies.table.issued;
        *issued = self.body_table().issued.max(*issued);
        let recorded = self.state.recording.as_ref().map_or(0, |all| all.count_before(&snapshot));
        let old = self.start_from(State::new(snapshot, self.state.next_edit)?)?;
        self.state.recording.iter_mut().for_each(|recording| recording.truncate(recorded));
        self.state.stream.stage = old.stream.stage + 1;
        Ok(())
    }

    /// Restarts the world from a `new` state, and returns the state that it replaces.
    fn start_from(&mut self, new: State) -> Result<State> {
        let State { bitmap: old, sleeping, stats, listening, watched, .. } = &self.state;
        let (sleeping, stats, listening, watched) =
            (*sleeping, *stats, *listening, watched.clone());
        let mut state = State { sleeping, stats, listening, watched, ..new };
        state.characters.watched.clone_from(&self.state.characters.watched);
        let terrain = Scan::of_terrain(&old.storage, MaterialSet::ALL);
        for (x, y) in old.storage.planes.block_rows() {
            let [column, row] = old.grid().origin().plus(x, y);
            state.bitmap.storage.flags.rebuild(x, y, terrain.row(column, row));
        }
        if old.grid() != state.bitmap.grid() {
            state.bitmap.storage.flags.dirty.set_all();
        }
        old.storage
            .flags
            .dirty
            .iter()
            .for_each(|(x, y)| state.bitmap.storage.flags.dirty.set(x, y));
        match &mut self.backend {
            Backend::Cpu(cpu) => cpu.restore(&mut state)?,
            Backend::Gpu(gpu) => gpu.restore(&mut state)?,
        }
        state.recording = self.state.recording.take();
        Ok(std::mem::replace(&mut self.state, state))
    }

    /// Waits for the world, and starts it again from what `change` makes of it, with nothing dropped.
    /// A CPU world does the same, so that both wake the same tiles and bodies.
    pub(super) fn rebuild(&mut self, change: impl FnOnce(&mut Bitmap) -> Result<()>) -> Result<()> {
        let mut bitmap = self.before_step_end(|world| match &mut world.backend {
            Backend::Gpu(gpu) if IN_BROWSER => gpu.fetch(&mut world.state),
            _ => world.wait_snapshot().map(|snapshot| snapshot.bitmap),
        })?;
        change(&mut bitmap)?;
        let mut state = State::new(bitmap.into(), self.state.next_edit)?;
        // The view turns to the new state's list, and the old state's is the one that carries on.
        state.blasts.drawn.clone_from(&self.state.blasts.drawn);
        self.scheduled().for_each(|(_, later)| state.set_needs(state.needs_with(&later.edit)));
        let old = self.start_from(state)?;
        let State { bitmap, clock, needs, stats, recording, .. } =
            std::mem::replace(&mut self.state, old);
        let state = &mut self.state;
        (state.bitmap, state.clock, state.needs) = (bitmap, clock, needs);
        (state.stats, state.recording) = (stats, recording);
        self.reconsider_bodies();
        Ok(())
    }

    /// Before a step that submits itself, which must not overtake one in the game's encoder.
    pub(super) fn prepare_to_submit(&mut self) -> Result<()> {
        self.before_step_end(|world| match &mut world.backend {
            Backend::Gpu(gpu) if IN_BROWSER => gpu.check_in_order(&mut world.state),
            _ => world.wait(),
        })
    }

    /// Does some `work` that may step or wait, and keeps from it the snapshot and the request
    /// that the game wants at the end of its next whole step.
    fn before_step_end<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (wanted, request) =
            (std::mem::take(&mut self.state.snapshot_wanted), self.state.request.take());
        let outcome = work(self);
        self.state.snapshot_wanted |= wanted;
        request.into_iter().for_each(|request| self.state.ask(request));
        outcome
    }

    /// Reports every body as damaged and disturbed, so that a tracker looks at it again.
    fn reconsider_bodies(&mut self) {
        let notices =
            Vec::from_iter(self.body_table().iter().map(|slot| (slot.id, DAMAGED | DISTURBED)));
        if !notices.is_empty() {
            self.state.answers.push_back(BodyReport {
                number: u64::MAX,
                tick: self.tick(),
                notices,
                ..BodyReport::default()
            });
        }
    }

    /// Returns whether the world must still be woken: what was at rest under the old chances and durations
    /// may not be under the new.
    pub(super) fn change_materials(&mut self, new: &Materials) -> Result<bool> {
        let (old, materials) =
            (self.state.bitmap.storage.rules.clone(), self.materials().changed_to(new)?);
        let rules = Rules::new(&materials);
        let reshaped = !rules.can_follow(&old);
        if reshaped {
            self.rebuild(|bitmap| bitmap.change_materials(new))?;
        } else {
            let needs = self.state.needs.under(&rules);
            self.gpu().map_or(Ok(()), |gpu| gpu.engine.check_fits(needs))?;
            self.state.bitmap.storage.set_materials(materials, rules.into());
            self.state.bitmap.storage.repaint_all();
            self.state.set_needs(needs);
            if let Backend::Gpu(gpu) = &mut self.backend {
                gpu.learn_materials(self.state.bitmap.materials());
            }
            self.known_view().iter().for_each(|view| view.set_materials(self.materials()));
        }
        self.materials_changed = true;
        self.state.schedule.forget_registries();
        Ok(!reshaped && !self.state.bitmap.storage.rules.has_tables_of(&old))
    }

    /// Whether changing to the `new` materials takes other shaders or buffers, and not just new tables.
    fn is_reshaped_by(&self, new: &Materials) -> bool {
        let changed = self.materials().changed_to(new);
        !changed.is_ok_and(|new| Rules::new(&new).can_follow(&self.state.bitmap.storage.rules))
    }

    /// Whether a change that is scheduled before `end` will have to wait for the device.
    pub(super) fn will_rebuild(&self, end: u64) -> bool {
        let mut changes = self.state.schedule.changes().take_while(|&(tick, _)| tick < end);
        changes.any(|(_, new)| self.is_reshaped_by(new))
    }

    /// Makes the edits that are scheduled for this tick at once. If a change is refused, later ones go with
    /// it, and so do the edits that counted on them.
    fn apply_due(&mut self) -> Result<()> {
        let (mut outcome, tick) = (Ok(()), self.tick());
        let due = self.state.schedule.due(tick).map(|(id, edit)| (id, edit.clone()));
        for (id, edit) in Vec::from_iter(due) {
            if let Err(cause) = edit.check_now(self.grid(), self.body_table()) {
                self.state.refusal.get_or_insert((id, tick, cause));
            } else if outcome.is_ok() || edit.check(self.materials()).is_ok() {
                outcome = outcome.and(self.apply(id, edit));
            }
            // This one and the rest stay due, for the next try.
            if outcome == Err(Error::Behind) {
                return outcome;
            }
            self.state.schedule.pass(id, tick);
        }
        if outcome.is_err() {
            let State { schedule, bitmap, .. } = &mut self.state;
            schedule.retain(|edit| {
                edit.new_materials().is_none() && edit.check(bitmap.materials()).is_ok()
            });
        }
        outcome
    }

    /// Has `run` take the world to `end`, in parts that stop at each scheduled change of materials or move
    /// of the window.
    pub(super) fn run_in_parts(
        &mut self,
        end: u64,
        mut run: impl FnMut(&mut Self, u64) -> Result<()>,
    ) -> Result<()> {
        while let Some(tick) = self.state.schedule.next_change().filter(|&tick| tick < end) {
            self.before_step_end(|world| {
                run(world, tick - world.tick()).and_then(|()| world.apply_due())
            })?;
        }
        run(self, end - self.tick())
    }
}
