//! Records a step's edits, ticks and copies. The twin of its edits is `Bitmap::apply`.

use crate::Result;
use crate::engine::gpu::recorder::Recorder;
use crate::engine::params::Params;
use crate::rules::Rules;
use crate::sim::blasts::passes::AIM;
use crate::sim::bodies::gpu::HARVEST_EDITS;
use crate::sim::flight::gpu::EDIT_IN_FLIGHT;
use crate::sim::flight::passes::THROW;
use crate::sim::paint::gpu::{EDIT, MEASURE, STROKES_PER_DISPATCH};
use crate::sim::paint::stroke::{Mode, Stroke};
use crate::world::tick::plans;
use std::sync::Arc;

/// Records a step's edits and ticks. It holds strokes back, so that those of many edits share a dispatch.
pub struct StepRecorder<'a> {
    recorder: Recorder<'a>,
    /// The strokes that are held back, each with the number of its report if its edit has one.
    strokes: Vec<(Stroke, Option<usize>)>,
}

impl<'a> StepRecorder<'a> {
    pub fn new(recorder: Recorder<'a>) -> Self {
        Self { recorder, strokes: Vec::new() }
    }

    /// Applies an edit's strokes before the tick with this `serial`, counting what they do toward a
    /// `report`, which the caller numbers.
    pub fn edit(&mut self, strokes: Vec<Stroke>, report: Option<usize>, serial: u32) -> Result<()> {
        // One that throws or measures has dispatches of its own, since it must see the last one's result.
        let brush = strokes.first().map(|stroke| stroke.brush);
        let alone = brush.is_some_and(|brush| brush.force.is_some() || brush.mode.is_measured());
        if alone {
            self.after_strokes(serial)?;
        }
        for stroke in strokes {
            self.strokes.push((stroke, report));
            if self.strokes.len() == STROKES_PER_DISPATCH {
                self.after_strokes(serial)?;
            }
        }
        if alone { self.after_strokes(serial).map(drop) } else { Ok(()) }
    }

    /// Dispatches the strokes that are held back, and returns the recorder for what comes after them.
    pub fn after_strokes(&mut self, serial: u32) -> Result<&mut Recorder<'a>> {
        let (recorder, strokes) = (&mut self.recorder, &mut self.strokes);
        let Some(&(Stroke { brush, .. }, _)) = strokes.first() else { return Ok(recorder) };
        let (first_job, jobs) = recorder.edit_data.add(strokes, recorder.materials);
        let overwrites = strokes.drain(..).any(|(stroke, _)| stroke.brush.overwrites());
        let (edit, groups) = if brush.mode.is_measured() { (&MEASURE, 1) } else { (&EDIT, jobs) };
        let (needs, throws, paints) =
            (recorder.needs, brush.force.is_some(), brush.mode != Mode::Force);
        let kernels = [
            (&AIM, throws),
            (edit, paints),
            (&EDIT_IN_FLIGHT, paints && overwrites && needs.flight),
        ];
        // To the flags, an edit is the end of the last tick.
        let (serial, budget) = (Params::last_serial(serial), needs.budget);
        let params = Params { serial, first_job, jobs, budget, ..Params::default() };
        let throwing = THROW.iter().map(|kernel| (kernel, throws));
        let all = kernels
            .into_iter()
            .chain(throwing)
            .chain([(&HARVEST_EDITS, overwrites && needs.bodies)]);
        for (kernel, _) in all.filter(|&(_, needed)| needed) {
            recorder.dispatch(
                kernel,
                params,
                if std::ptr::eq(kernel, edit) { groups } else { jobs },
            );
        }
        recorder.encode_if_full().map(|()| recorder)
    }

    /// Has all that follows go by `rules`. `serial` is the next tick's.
    pub fn use_rules(&mut self, rules: &Arc<Rules>, serial: u32) -> Result<()> {
        if self.recorder.has_rules(rules) {
            Ok(())
        } else {
            self.after_strokes(serial)?.use_rules(rules)
        }
    }

    pub fn tick(&mut self, tick: Params) -> Result<()> {
        let recorder = self.after_strokes(tick.serial)?;
        for plan in plans() {
            let at_once =
                if plan.batched { recorder.engine.cache.tuning.phases_at_once() } else { 1 };
            for params in plan.runs(recorder.needs, tick).step_by(at_once as usize) {
                recorder.dispatch(&plan.kernel, params, 0);
                recorder.encode_if_full()?;
            }
        }
        Ok(())
    }

    /// Encodes all that is waiting, and gives up the recorder for the step's readbacks.
    pub fn flushed(mut self, serial: u32) -> Result<Recorder<'a>> {
        self.after_strokes(serial)?.flush()?;
        Ok(self.recorder)
    }
}
