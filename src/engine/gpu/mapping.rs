//! Learning, without waiting, what became of a request to map a buffer.

use super::guard::lock;
use crate::Result;
use std::sync::{Arc, Mutex};
use std::task::Waker;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MapState {
    #[default]
    Waiting,
    Mapped,
    /// The device is lost, or out of memory.
    Failed,
    /// The encoder that was to ask for it was dropped unsubmitted.
    Dropped,
}

#[derive(Default)]
struct BodyReport {
    state: MapState,
    /// A panic dropped the callback unheard. That says nothing of whether the work was submitted:
    /// one of the game's callbacks takes with it all that wgpu was about to run or register.
    interrupted: bool,
    waker: Option<Waker>,
}

/// Answers when it is dropped, so that wgpu cannot lose the callback unnoticed.
struct Reporter {
    answer: Arc<Mutex<BodyReport>>,
    state: MapState,
}

impl Drop for Reporter {
    fn drop(&mut self) {
        let mut answer = lock(&self.answer);
        match self.state {
            MapState::Dropped if std::thread::panicking() => answer.interrupted = true,
            state => answer.state = state,
        }
        let waker = answer.waker.take();
        drop(answer);
        waker.into_iter().for_each(Waker::wake);
    }
}

/// The first bytes of a buffer, being mapped in the way that its usage allows. It may be dropped at
/// any time.
pub struct Mapping {
    pub buffer: wgpu::Buffer,
    bytes: u64,
    answer: Arc<Mutex<BodyReport>>,
}

impl Mapping {
    pub fn now(buffer: wgpu::Buffer, bytes: u64) -> Self {
        let mapping = Self { buffer, bytes, answer: Arc::default() };
        mapping.ask();
        mapping
    }

    pub fn on_submit(encoder: &wgpu::CommandEncoder, buffer: wgpu::Buffer, bytes: u64) -> Self {
        let mapping = Self { buffer, bytes, answer: Arc::default() };
        encoder.map_buffer_on_submit(&mapping.buffer, mapping.mode(), ..bytes, mapping.callback());
        mapping
    }

    fn ask(&self) {
        self.buffer.map_async(self.mode(), ..self.bytes, self.callback());
    }

    fn mode(&self) -> wgpu::MapMode {
        let reads = self.buffer.usage().contains(wgpu::BufferUsages::MAP_READ);
        if reads { wgpu::MapMode::Read } else { wgpu::MapMode::Write }
    }

    fn callback(&self) -> impl FnOnce(Result<(), wgpu::BufferAsyncError>) + use<> {
        let mut reporter = Reporter { answer: Arc::clone(&self.answer), state: MapState::Dropped };
        move |outcome| {
            reporter.state = if outcome.is_ok() { MapState::Mapped } else { MapState::Failed };
            drop(reporter);
        }
    }

    pub fn state(&self) -> MapState {
        if std::mem::take(&mut lock(&self.answer).interrupted) {
            match self.buffer.get_mapped_range(..4) {
                Ok(_) => lock(&self.answer).state = MapState::Mapped,
                Err(_) => self.ask(),
            }
        }
        lock(&self.answer).state
    }

    /// Registers a task to be woken when the mapping's state changes.
    pub fn wake(&self, waker: &Waker) {
        lock(&self.answer).waker = Some(waker.clone());
    }

    /// Unmaps the buffer and returns it for reuse. It must have been mapped.
    pub fn unmap(&self) -> wgpu::Buffer {
        self.buffer.unmap();
        self.buffer.clone()
    }
}
