//! Drives a world on the CPU, where every call does its work at once.

use super::display::Display;
use super::state::State;
use super::tick::CpuTicker;
use super::window::StreamMessage;
use crate::base::cell::Turnover;
use crate::sim::blasts::report;
use crate::storage::shift::Shift;
use crate::{Edit, EditId, Removal, Result, WorldView};

pub struct OnCpu {
    cpu: CpuTicker,
    pub shown: Option<(Display, WorldView)>,
}

impl OnCpu {
    pub fn new(state: &State, plain: bool) -> Self {
        Self { cpu: CpuTicker::new(&state.bitmap, plain), shown: None }
    }

    /// Starts again from a new `state`.
    pub fn restore(&mut self, state: &mut State) -> Result<()> {
        self.show_afresh(state)?;
        self.cpu = CpuTicker::new(&state.bitmap, self.cpu.is_plain());
        Ok(())
    }

    pub fn view(&self) -> Option<&WorldView> {
        self.shown.as_ref().map(|(_, view)| view)
    }

    pub fn show_on(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        state: &mut State,
    ) -> Result<()> {
        let display = Display::new(device, queue, &state.bitmap)?;
        let view = WorldView::new(&display.guard, &display.cells, state);
        self.shown = Some((display, view));
        self.show_afresh(state).inspect_err(|_| self.shown = None)
    }

    fn show_afresh(&mut self, state: &mut State) -> Result<()> {
        if let Some((display, view)) = &mut self.shown {
            state.stats.shown_bytes += display.reset(&mut state.bitmap)?;
            view.follow(&display.cells, state);
        }
        Ok(())
    }

    pub fn edit(&mut self, state: &mut State, id: EditId, edit: &Edit) {
        let turnover = match edit.window_move() {
            Some(change) => {
                self.cpu.slide(Shift::of(change, state.bitmap.layout()));
                let kept = state.stream.streamed;
                let left = StreamMessage::Left(state.bitmap.move_window(change, kept));
                state.stream.messages.extend(kept.then_some(left));
                Turnover::new(0)
            }
            None => state.bitmap.apply_checked(edit),
        };
        state.blasts.add(edit.blast_event(state.clock.tick));
        if edit.reported {
            state.reports.add(Removal::new(id, state.clock.tick, &turnover));
        }
    }

    /// Runs some ticks, and calls `done` after each pass.
    pub fn step(
        &mut self,
        state: &mut State,
        ticks: u64,
        mut done: impl FnMut(&'static str) + Send,
    ) -> Result<()> {
        let end = state.end_of_step(ticks)?;
        if state.listening {
            let regions = state.stored(&state.watched);
            state.bitmap.storage.flags.events.listen(&regions, state.bitmap.storage.rules.count);
        }
        loop {
            if state.bitmap.is_at_rest() {
                state.sleep_until(end);
            }
            let tick = state.clock.tick;
            state.bitmap.storage.tick = tick;
            if tick == end {
                break;
            }
            for (id, edit) in state.schedule.due(tick) {
                if let Err(cause) = edit.check_now(state.bitmap.grid(), &state.bitmap.bodies.table)
                {
                    state.refusal.get_or_insert((id, tick, cause));
                    continue;
                }
                let turnover = state.bitmap.apply_checked(edit);
                state.blasts.add(edit.blast_event(tick));
                if edit.reported {
                    state.reports.add(Removal::new(id, tick, &turnover));
                }
                done("edit");
            }
            let tick = state.advance();
            self.cpu.tick(&mut state.bitmap, state.needs, tick, &mut done);
            let explosions = self.cpu.take_explosions().into_iter();
            let (next, origin) = (state.clock.tick, state.bitmap.grid().origin());
            state.blasts.add(explosions.map(|record| report::decode(record, next, origin)));
        }
        state.schedule.forget(end);
        let origin = state.bitmap.grid().origin();
        let events = state.bitmap.storage.flags.events.take(end, origin);
        state.add_events(events);
        let probes = state.stored(&state.characters.probes);
        let (currents, link) = (state.bitmap.flight.probe(&probes), &mut state.characters);
        link.currents = link.probes.iter().copied().zip(currents).collect();
        if let Some(request) = state.take_request(end) {
            state.answers.push_back(state.bitmap.bodies.answer(&state.bitmap.storage, &request));
            done("weigh");
        }
        if std::mem::take(&mut state.snapshot_wanted) {
            state.snapshot = Some(state.copy());
        }
        if let Some((display, view)) = &mut self.shown {
            state.stats.shown_bytes += display.update(&mut state.bitmap)?;
            view.advance(&display.cells, end, origin);
        }
        Ok(())
    }
}
