//! Records an edit of bodies. Its twin is `Bodies::apply`.

use super::atlas::Cells;
use super::constants::NUMBER_MASK;
use super::edit::BodyEdit;
use super::gpu::{EVICT, FORFEIT, POST, SHOVE, SPLIT, STAMP, SWEEP};
use super::gpu_atlas::{BodyAtlas, Runs};
use super::table::Plan;
use crate::engine::gpu::recorder::Recorder;
use crate::engine::params::Params;
use crate::sim::flight::passes::THROW;
use crate::sim::flight::throw::Cause;
use crate::{MaterialId, Result};
use std::ops::Range;

impl Recorder<'_> {
    /// Records an edit that comes just before `tick`, whose serial is given. The edit must pass `Table::check`.
    pub fn change_bodies(
        &mut self,
        atlas: &mut BodyAtlas,
        (edit, temperature): (&BodyEdit, Option<i32>),
        tick: u64,
        serial: u32,
    ) -> Result<()> {
        debug_assert_eq!(atlas.table.check(edit), Ok(()));
        if let Some(steps) = edit.steps() {
            return steps
                .iter()
                .try_for_each(|step| self.change_bodies(atlas, (step, temperature), tick, serial));
        }
        let params = Params {
            number: tick as u32,
            // To the flags, an edit is the end of the last tick.
            serial: Params::last_serial(serial),
            budget: self.needs.budget,
            cause: Cause::Body as u32,
            ..Params::default()
        };
        let layout = self.engine.sizes.layout;
        if let Some(slot) = atlas.table.lost_by(edit, self.needs.open, layout) {
            let first_job = self.edit_data.push([slot.index.into(), slot.size()[0]]).start;
            self.dispatch(&FORFEIT, Params { first_job, ..params }, slot.size()[1]);
        }
        let ended = atlas.table.ended_by(edit);
        let plan = atlas.table.plan(edit, tick, layout);
        let (made, words) = (atlas.table.made_by(edit), self.engine.words());
        let cells = match edit {
            // The mask's cells stand in for the new part's, until the split writes over them.
            BodyEdit::Split { mask, .. } => Some(
                Cells::default()
                    .with_words(mask.cells.iter().map(|cell| cell.0.0.into()).collect()),
            ),
            _ => Cells::added_by(edit, temperature, &self.engine.rules),
        };
        self.post(|write| {
            if let Some((slot, cells)) = made.zip(cells) {
                atlas.allocate(&slot, &cells, words, write);
            }
            plan.changed.iter().for_each(|&index| atlas.post(index, write));
        });
        if let BodyEdit::Split { body, corner, mask, .. } = edit
            && let Some(whole) = atlas.table.get(*body)
        {
            let into = made.map_or(NUMBER_MASK, |part| part.index.into());
            let head = [whole.index.into(), into, corner.x as u32, corner.y as u32, mask.width()];
            let cells = mask.cells.iter().map(|cell| u32::from(cell.0 != MaterialId::AIR));
            let first_job = self.edit_data.push(head.into_iter().chain(cells)).start;
            self.dispatch(&SPLIT, Params { first_job, ..params }, mask.height());
        }

        let jobs = self.push_plan(&plan);
        if plan.sweeps {
            self.dispatch_jobs(&SWEEP, params, jobs.clone());
            // `EVICT` takes the place of the kick, which is the first kernel of `THROW`.
            for kernel in [&EVICT].into_iter().chain(&THROW[1..]) {
                self.dispatch(kernel, params, 0);
            }
        }
        self.dispatch_jobs(&STAMP, params, jobs);
        self.dispatch(&SHOVE, params, 0);
        atlas.table.finish(edit);
        if let Some(gone) = ended {
            atlas.free(gone);
            self.post(|write| atlas.post(gone, write));
        }
        self.encode_if_full()
    }

    /// Adds a plan to the edit data, and returns the range of words that holds its jobs.
    pub fn push_plan(&mut self, plan: &Plan) -> Range<u32> {
        let members = self.edit_data.push_slices(&[&plan.members]);
        self.edit_data.push(plan.jobs.iter().flat_map(|([x, y], own)| {
            [x | y << 16, members + own.start as u32, members + own.end as u32]
        }))
    }

    /// Has the GPU write the runs that `runs` gives.
    pub fn post(&mut self, runs: impl FnOnce(Runs)) {
        let mut jobs = Vec::new();
        runs(&mut |to, words| {
            let run = self.edit_data.push(words.iter().copied());
            jobs.extend([to, run.start, run.end]);
        });
        let jobs = self.edit_data.push(jobs);
        self.dispatch_jobs(&POST, Params::default(), jobs);
    }
}
