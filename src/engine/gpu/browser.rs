//! What a browser's device does differently. It answers only once the program has returned to the
//! event loop, and it keeps a dropped buffer until the garbage collector next runs.

use super::guard::lock;
use crate::{Error, Result};
use std::sync::{Arc, Mutex};
use std::task::{Poll, Waker};

pub const IN_BROWSER: bool = cfg!(target_family = "wasm");

/// Refuses, in a browser, a call that would block: the device could never answer while it waited.
pub fn check_can_wait() -> Result<()> {
    let problem = "a browser cannot block until the GPU is done; await `World::wait_async` or \
                   `Photographer::picture` instead";
    if IN_BROWSER { Err(Error::Unsupported(problem.into())) } else { Ok(()) }
}

/// Until all that has been submitted is done, and its buffers are mapped.
pub async fn work_done(queue: &wgpu::Queue) {
    let shared = Arc::new(Mutex::new((false, Waker::noop().clone())));
    let theirs = Arc::clone(&shared);
    queue.on_submitted_work_done(move || {
        let (_, waker) = std::mem::replace(&mut *lock(&theirs), (true, Waker::noop().clone()));
        waker.wake();
    });
    std::future::poll_fn(|context| {
        let (done, waker) = &mut *lock(&shared);
        waker.clone_from(context.waker());
        if *done { Poll::Ready(()) } else { Poll::Pending }
    })
    .await;
}

/// Frees a buffer at once in a browser; no open encoder may use it. Native wgpu frees it with its last handle.
pub fn free(buffer: &wgpu::Buffer) {
    if IN_BROWSER {
        buffer.destroy();
    }
}

#[cfg(target_family = "wasm")]
impl Drop for super::GpuEngine {
    /// Not at once, since this frame's encoder may hold a step. Views may still draw the cells.
    fn drop(&mut self) {
        let cells = Vec::from_iter(self.cell_buffers().iter().map(|(_, buffer)| buffer));
        let all = self.buffers.iter().map(|(_, buffer)| buffer);
        let own = Vec::from_iter(all.filter(|buffer| !cells.contains(buffer)).cloned());
        wasm_bindgen_futures::spawn_local(async move { own.iter().for_each(free) });
    }
}
