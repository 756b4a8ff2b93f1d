//! Uses a device that belongs to the game: grainfall's failures become errors, and the game's own
//! errors and panics stay its own.

use super::browser::{IN_BROWSER, check_can_wait, work_done};
use super::buffer;
use super::mapping::{MapState, Mapping};
use crate::{Error, Result};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::Pin;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};
use wgpu::ErrorFilter::{self, Internal, OutOfMemory, Validation};

/// In a browser wgpu panics on an internal error. What that leaves invalid fails validation later.
const EVERY_ERROR: &[ErrorFilter] =
    if IN_BROWSER { &[Validation, OutOfMemory] } else { &[Internal, Validation, OutOfMemory] };

/// What an error scope caught. Native wgpu knows at once, and a browser only after a return to its
/// event loop.
trait Verdict: Future<Output = Option<wgpu::Error>> + wgpu::WasmNotSend {}
impl<T: Future<Output = Option<wgpu::Error>> + wgpu::WasmNotSend> Verdict for T {}

#[derive(Default)]
struct Verdicts(Vec<Pin<Box<dyn Verdict>>>);

impl Verdicts {
    /// Takes those that are in, and returns the first error among them.
    fn check(&mut self) -> Result<()> {
        let (mut context, mut first) = (Context::from_waker(Waker::noop()), None);
        self.0.retain_mut(|verdict| {
            let Poll::Ready(error) = verdict.as_mut().poll(&mut context) else { return true };
            first = first.take().or(error);
            false
        });
        match first {
            None => Ok(()),
            Some(wgpu::Error::OutOfMemory { .. }) => Err(lost("it ran out of memory")),
            Some(error) => {
                Err(Error::Unsupported(format!("the device cannot run grainfall: {error}")))
            }
        }
    }
}

pub struct SharedDevice {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    verdicts: Mutex<Verdicts>,
    probe: Mutex<Option<Mapping>>,
}

impl SharedDevice {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let (verdicts, probe) = Default::default();
        Self { device: device.clone(), queue: queue.clone(), verdicts, probe }
    }

    /// Turns what `work` would send to the device's error handler, which panics by default, into an
    /// error: from this call if the device has answered, or else from a later one. The work must not
    /// submit or poll, since both run the game's callbacks.
    pub fn catching<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.catching_only(EVERY_ERROR, work)
    }

    fn catching_only<T>(
        &self,
        kinds: &[ErrorFilter],
        work: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let (outcome, verdicts) = self.in_scopes(kinds, work);
        lock(&self.verdicts).0.extend(verdicts.0);
        match (self.check(), outcome) {
            // Running out of memory is the cause of whatever else went wrong.
            (Err(error @ Error::DeviceLost(_)), _) | (Err(error), Ok(_)) => Err(error),
            (_, outcome) => outcome,
        }
    }

    fn in_scopes<T>(&self, kinds: &[ErrorFilter], work: impl FnOnce() -> T) -> (T, Verdicts) {
        let scopes: Vec<_> = kinds.iter().map(|&kind| self.device.push_error_scope(kind)).collect();
        let outcome = work();
        let popped = scopes.into_iter().rev().map(|scope| Box::pin(scope.pop()) as _);
        (outcome, Verdicts(popped.collect()))
    }

    /// The first error that has come in late from [`catching`](Self::catching).
    pub fn check(&self) -> Result<()> {
        lock(&self.verdicts).check()
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device
            .create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("grainfall") })
    }

    pub fn submit(&self, encoder: wgpu::CommandEncoder) -> Result<()> {
        let commands = self.catching(|| Ok(encoder.finish()))?;
        // Ours are valid by now, and an invalid call in one of the game's callbacks is the game's.
        self.catching_only(&[OutOfMemory], || Ok(self.queue.submit([commands]))).map(drop)
    }

    /// Runs the callbacks of finished work, after waiting for all of it if `wait` is set.
    pub fn poll(&self, wait: bool) -> Result<()> {
        let kind = match wait {
            true => check_can_wait().map(|()| wgpu::PollType::wait_indefinitely())?,
            false => wgpu::PollType::Poll,
        };
        // wgpu panics when the driver loses the device during a poll. Only the message tells that
        // from a panic in a callback.
        let is_wgpus = |message: &String| message.starts_with("Error in Device::poll");
        match catch_unwind(AssertUnwindSafe(|| self.device.poll(kind))) {
            Ok(outcome) => outcome.map(drop).map_err(lost),
            Err(panic) if panic.downcast_ref().is_some_and(is_wgpus) => {
                Err(lost("the driver lost the device"))
            }
            Err(panic) => resume_unwind(panic),
        }
    }

    /// Waits for all submitted work: by yielding in a browser, and elsewhere by blocking.
    pub async fn drain(&self) -> Result<()> {
        if IN_BROWSER {
            work_done(&self.queue).await;
        }
        self.poll(!IN_BROWSER)
    }

    /// Finds out whether the device is lost, by mapping a buffer: that fails at once in native wgpu,
    /// and by a later call in a browser. The device-lost callback is the game's to set.
    pub fn check_alive(&self) -> Result<()> {
        let last = || lock(&self.probe).as_ref().map(Mapping::state);
        // What a lost device says about its buffers is of no interest.
        if self.in_scopes(EVERY_ERROR, last).0 == Some(MapState::Waiting) {
            self.poll(false)?;
        }
        let ask = || {
            let probe = &mut *lock(&self.probe);
            let buffer = match &*probe {
                None => buffer(&self.device, "grainfall probe", 4, wgpu::BufferUsages::MAP_READ),
                Some(last) if last.state() == MapState::Mapped => last.unmap(),
                Some(last) => return last.state(),
            };
            probe.insert(Mapping::now(buffer, 4)).state()
        };
        match self.in_scopes(EVERY_ERROR, ask).0 {
            MapState::Waiting | MapState::Mapped => Ok(()),
            MapState::Failed | MapState::Dropped => Err(lost("the device is lost")),
        }
    }

    /// The cause of an `error`: a lost device shows first as invalid buffers and encoders.
    pub fn explain(&self, error: Error) -> Error {
        self.check_alive().err().unwrap_or(error)
    }
}

impl std::fmt::Debug for SharedDevice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.device.fmt(f)
    }
}

pub fn lost(cause: impl ToString) -> Error {
    Error::DeviceLost(cause.to_string())
}

/// Nothing that is locked here is left half changed by a panic.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[test]
fn a_verdict_that_comes_late_is_not_waited_for_and_not_lost() {
    let (answer, answered) = std::sync::mpsc::channel();
    let late =
        std::future::poll_fn(move |_| answered.try_recv().map_or(Poll::Pending, Poll::Ready));
    let mut verdicts = Verdicts(vec![Box::pin(late), Box::pin(std::future::ready(None))]);
    assert_eq!([verdicts.check(), verdicts.check()], [Ok(()), Ok(())]);
    answer.send(Some(wgpu::Error::OutOfMemory { source: "full".into() })).unwrap();
    assert_eq!(verdicts.check(), Err(lost("it ran out of memory")));
    assert!(verdicts.0.is_empty());
}
