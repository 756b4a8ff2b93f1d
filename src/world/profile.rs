//! Times each pass of a world's ticks.

use super::Backend;
use crate::engine::gpu::browser::check_can_wait;
use crate::engine::gpu::timer::Timer;
use crate::{PassTime, Result, World};
use std::time::Duration;
use web_time::Instant;

/// How many ticks are timed together: few enough that their dispatches fit in one [`Timer`].
const TICKS_PER_TIMER: u64 = 32;

impl World {
    /// Runs some ticks, and returns the time spent in each pass, in the order that they first ran.
    /// On the GPU that includes the edits that are waiting. Timing slows a GPU down, so the sum is more than the same ticks usually take.
    ///
    /// # Errors
    /// If the device lacks [`wgpu::Features::TIMESTAMP_QUERY`], or as for [`World::wait`].
    pub fn wait_profile(&mut self, ticks: u64) -> Result<Vec<PassTime>> {
        let mut times: Vec<PassTime> = Vec::new();
        let mut add = |pass: &'static str, time: Duration| match times
            .iter_mut()
            .find(|known| known.name == pass)
        {
            Some(known) => known.time += time,
            None => times.push(PassTime { name: pass, time }),
        };
        if let Backend::Gpu(gpu) = &mut self.backend {
            check_can_wait()?;
            pollster::block_on(gpu.wait_for_batches(&mut self.state))?;
        }
        let end = self.state.end_of_step(ticks)?;
        self.run_in_parts(end, |Self { state, backend, .. }, ticks| match backend {
            Backend::Gpu(gpu) => {
                let end = state.clock.tick + ticks;
                while state.clock.tick < end {
                    gpu.timer = Some(Timer::new(&gpu.engine.guard)?);
                    let stop = end.min(state.clock.tick.saturating_add(TICKS_PER_TIMER));
                    let ran =
                        gpu.submit(state, stop).and_then(|()| pollster::block_on(gpu.wait(state)));
                    let timer = gpu.timer.take();
                    ran?;
                    let guard = &gpu.engine.guard;
                    let timed = timer.map_or(Ok(Vec::new()), |timer| timer.wait_times(guard))?;
                    timed.into_iter().for_each(|(pass, time)| add(pass, time));
                }
                Ok(())
            }
            Backend::Cpu(cpu) => {
                let mut last = Instant::now();
                cpu.step(state, ticks, |pass| {
                    add(pass, std::mem::replace(&mut last, Instant::now()).elapsed())
                })
            }
        })?;
        self.state.take_refusal().map(|()| times)
    }
}
