//! The thread that runs a `StoreWorker`, and what passes between it and the frame's.

use super::store_worker::{Motions, StoreWorker};
use super::{Key, StreamError};
use crate::engine::gpu::guard::lock;
use crate::sim::window::Departure;
use crate::{CellPos, Edit, Grid, Materials, Result, Snapshot};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::JoinHandle;

pub enum Job {
    Prepare(Grid, CellPos, Materials),
    Moved(Departure, Motions),
    Save(Box<Snapshot>, Vec<u8>),
    Discard(Key),
}

pub enum Reply {
    Prepared(Result<Edit, StreamError>),
    /// A save has ended. On success this holds its tick.
    Saved(Result<u64, StreamError>),
}

pub struct StoreThread {
    running: Option<(Sender<Job>, JoinHandle<()>)>,
    /// The mutex is here only to make the receiver `Sync`.
    replies: Mutex<Receiver<Reply>>,
}

impl StoreThread {
    pub fn start(mut store_worker: StoreWorker) -> Result<Self, StreamError> {
        let ((jobs, to_do), (done, replies)) = (channel(), channel());
        let mut work = move |job| match job {
            Job::Prepare(window, to, materials) => {
                Some(Reply::Prepared(store_worker.prepare(window, to, &materials)))
            }
            Job::Save(window, notes) => {
                Some(Reply::Saved(store_worker.save(&window, notes).map(|()| window.bitmap.tick())))
            }
            Job::Moved(departure, motions) => {
                // The worker keeps what it cannot file. The next move or save tries again, and reports a failure.
                _ = store_worker.moved(departure, &motions);
                None
            }
            Job::Discard(key) => {
                store_worker.discard(key);
                None
            }
        };
        let thread = std::thread::Builder::new().name("grainfall store".into());
        let thread = thread.spawn(move || {
            to_do.iter().filter_map(&mut work).for_each(|reply| _ = done.send(reply))
        });
        Ok(Self {
            running: Some((jobs, thread.or(Err(StreamError::Stopped))?)),
            replies: replies.into(),
        })
    }

    pub fn send(&self, job: Job) -> Result<(), StreamError> {
        self.running.as_ref().and_then(|(jobs, _)| jobs.send(job).ok()).ok_or(StreamError::Stopped)
    }

    /// Takes the oldest reply. If there is none it returns `None`, unless it is to `wait` for one.
    pub fn reply(&self, wait: bool) -> Result<Option<Reply>, StreamError> {
        let replies = lock(&self.replies);
        match if wait { replies.recv().map_err(TryRecvError::from) } else { replies.try_recv() } {
            Ok(reply) => Ok(Some(reply)),
            Err(TryRecvError::Empty) => Ok(None),
            Err(TryRecvError::Disconnected) => Err(StreamError::Stopped),
        }
    }
}

/// The thread finishes its jobs and closes the store, which can then be opened again.
impl Drop for StoreThread {
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.running.take() {
            drop(jobs);
            _ = thread.join();
        }
    }
}
