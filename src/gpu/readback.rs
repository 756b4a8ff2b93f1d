//! Learning, without waiting, what became of recorded work, and reading its results.

use super::{buffer, lost};
use crate::Result;
use std::sync::{Arc, OnceLock};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Pending,
    Done,
    /// Its encoder was dropped unsubmitted, or the device was lost.
    Dropped,
}

/// The receiving end of a wgpu callback. It may be dropped before the callback runs.
pub struct Signal(Arc<OnceLock<Progress>>);

/// Reports [`Progress::Dropped`] unless it is told otherwise first.
struct Reporter(Arc<OnceLock<Progress>>);

impl Reporter {
    fn report(self, done: bool) {
        if done {
            let _ = self.0.set(Progress::Done);
        }
    }
}

impl Drop for Reporter {
    fn drop(&mut self) {
        let _ = self.0.set(Progress::Dropped);
    }
}

impl Signal {
    fn new() -> (Self, Reporter) {
        let shared = Arc::default();
        (Self(Arc::clone(&shared)), Reporter(shared))
    }

    /// Follows everything in `encoder`.
    pub fn after(encoder: &wgpu::CommandEncoder) -> Self {
        let (signal, reporter) = Self::new();
        encoder.on_submitted_work_done(move || reporter.report(true));
        signal
    }

    pub fn progress(&self) -> Progress {
        self.0.get().copied().unwrap_or(Progress::Pending)
    }
}

/// A copy of a buffer on its way to the CPU.
pub struct Readback {
    staging: wgpu::Buffer,
    pub signal: Signal,
}

impl Readback {
    /// Copies the first `bytes` of `source`.
    pub fn new(
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        bytes: u64,
    ) -> Self {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let staging = buffer(device, "grainfall readback", bytes, usage);
        encoder.copy_buffer_to_buffer(source, 0, &staging, 0, bytes);
        let (signal, reporter) = Signal::new();
        encoder.map_buffer_on_submit(&staging, wgpu::MapMode::Read, .., move |mapped| {
            reporter.report(mapped.is_ok())
        });
        Self { staging, signal }
    }

    pub fn bytes(&self) -> u64 {
        self.staging.size()
    }

    /// Once the signal is done.
    pub fn read<T>(&self, with: impl FnOnce(&[u32]) -> T) -> Result<T> {
        let view = self.staging.get_mapped_range(..).map_err(lost)?;
        Ok(with(bytemuck::cast_slice(&view)))
    }
}
