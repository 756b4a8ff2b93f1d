//! A submission: some work in one encoder, with the data that it is sent and the results that it returns.
//!
//! Data goes by copies in the encoder, since writes through the queue land before a whole submit.
//!
//! If any command of a submit is invalid, the game's included, wgpu runs none of it, but still maps
//! its buffers and calls it done. So each submission carries a stamp of its own to the GPU and back, and
//! nothing is read from a submission that comes back without it.

use super::guard::lost;
use super::mapping::{MapState, Mapping};
use super::staging::{HOMEWARD, OUTWARD, Staging};
use crate::{Error, Result};
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::Waker;

/// Shared by all worlds, since freed memory goes from one to another. It starts far from any
/// number that stale cells or counts are likely to spell.
static NEXT_STAMP: AtomicU64 = AtomicU64::new(0x9e37_79b9_7f4a_7c15);
pub const STAMP_BYTES: u64 = size_of::<u64>() as u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Pending,
    Done,
    /// Its encoder was dropped unsubmitted.
    Dropped,
    /// It was part of a submit that did not run.
    Rejected,
}

/// A place in one of a submission's staging buffers.
#[derive(Clone)]
pub struct StagingRange {
    buffer: usize,
    bytes: Range<u64>,
}

/// Reads a result from the submission that fetched it, once that is done.
pub type Readback<T> = Box<dyn FnOnce(&Submission) -> Result<T> + Send + Sync>;

/// A submission that is being recorded.
pub struct SubmissionEncoder<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub stamp: u64,
    staging: &'a mut Staging,
    /// The staging buffers in use, each with how many of its bytes are taken.
    buffers: Vec<(wgpu::Buffer, u64)>,
    fetched_bytes: u64,
}

impl<'a> SubmissionEncoder<'a> {
    pub fn new(staging: &'a mut Staging, encoder: &'a mut wgpu::CommandEncoder) -> Self {
        let stamp = NEXT_STAMP.fetch_add(1, Relaxed);
        Self { encoder, stamp, staging, buffers: Vec::new(), fetched_bytes: 0 }
    }

    fn reserve(&mut self, usage: wgpu::BufferUsages, bytes: u64) -> (wgpu::Buffer, StagingRange) {
        let fits = |(buffer, used): &(wgpu::Buffer, u64)| {
            buffer.usage() == usage && used + bytes <= buffer.size()
        };
        let index = self.buffers.iter().rposition(fits).unwrap_or_else(|| {
            self.buffers.push((self.staging.lend(usage, bytes), 0));
            self.buffers.len() - 1
        });
        let (buffer, used) = &mut self.buffers[index];
        let bytes = *used..*used + bytes;
        *used = bytes.end.next_multiple_of(wgpu::MAP_ALIGNMENT).min(buffer.size());
        (buffer.clone(), StagingRange { buffer: index, bytes })
    }

    /// Records a write to the start of a buffer.
    pub fn send(&mut self, data: &[u8], to: &wgpu::Buffer) -> Result<()> {
        self.send_to(data, to, 0)
    }

    pub fn send_to(&mut self, data: &[u8], to: &wgpu::Buffer, offset: u64) -> Result<()> {
        let (from, StagingRange { bytes, .. }) = self.reserve(OUTWARD, data.len() as u64);
        let view = from.get_mapped_range_mut(bytes.clone());
        view.map_err(|_| lost("the device is lost"))?.copy_from_slice(data);
        self.encoder.copy_buffer_to_buffer(&from, bytes.start, to, offset, data.len() as u64);
        Ok(())
    }

    /// Records a readback of the first `bytes` of a buffer.
    pub fn fetch(&mut self, from: &wgpu::Buffer, bytes: u64) -> StagingRange {
        self.fetch_with(bytes, |encoder, to, offset| {
            encoder.copy_buffer_to_buffer(from, 0, to, offset, bytes);
        })
    }

    /// Has `copy` record a readback of `bytes`, given the buffer and the offset to copy to.
    pub fn fetch_with(
        &mut self,
        bytes: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer, u64),
    ) -> StagingRange {
        let (to, range) = self.reserve(HOMEWARD, bytes);
        copy(self.encoder, &to, range.bytes.start);
        self.fetched_bytes += bytes;
        range
    }

    pub fn finish(mut self) -> Result<Submission> {
        let (to, receipt) = self.reserve(HOMEWARD, STAMP_BYTES);
        self.send_to(&self.stamp.to_le_bytes(), &to, receipt.bytes.start)?;
        let map = |(buffer, mut bytes): (wgpu::Buffer, u64)| {
            if buffer.usage() == OUTWARD {
                buffer.unmap();
                // The next submission may need all of it.
                bytes = buffer.size();
            }
            Mapping::on_submit(self.encoder, buffer, bytes)
        };
        Ok(Submission {
            stamp: self.stamp,
            fetched_bytes: self.fetched_bytes + STAMP_BYTES,
            buffers: self.buffers.into_iter().map(map).collect(),
            receipt,
            outcome: OnceLock::new(),
        })
    }
}

/// A submission that has been recorded. It may be dropped at any time.
pub struct Submission {
    pub stamp: u64,
    pub fetched_bytes: u64,
    buffers: Vec<Mapping>,
    /// The staging range into which the GPU copies the stamp, to prove that the work ran.
    receipt: StagingRange,
    outcome: OnceLock<Progress>,
}

impl Submission {
    pub fn progress(&self) -> Result<Progress> {
        if let Some(&outcome) = self.outcome.get() {
            return Ok(outcome);
        }
        let mut waiting = false;
        for buffer in &self.buffers {
            match buffer.state() {
                MapState::Mapped => {}
                MapState::Waiting => waiting = true,
                MapState::Failed => return Err(lost("a readback failed")),
                MapState::Dropped => return Ok(Progress::Dropped),
            }
        }
        if waiting {
            return Ok(Progress::Pending);
        }
        let ran = self.view(&self.receipt, wide)? == self.stamp;
        Ok(*self.outcome.get_or_init(|| if ran { Progress::Done } else { Progress::Rejected }))
    }

    /// Registers a task to be woken when the submission may have progressed.
    pub fn wake(&self, waker: &Waker) {
        self.buffers.iter().for_each(|buffer| buffer.wake(waker));
    }

    /// Waits for a submission that has been submitted.
    pub fn wait(&self, guard: &super::SharedDevice) -> Result<()> {
        while self.progress()? == Progress::Pending {
            guard.poll(true)?;
            // Another thread's poll may be the one that is running the callbacks.
            std::thread::yield_now();
        }
        Ok(())
    }

    /// Passes the words of a fetched range to `with`. The submission must no longer be pending.
    pub fn read<T>(&self, range: &StagingRange, with: impl FnOnce(&[u32]) -> T) -> Result<T> {
        match self.progress()? {
            Progress::Done => self.view(range, with),
            _ => Err(Error::SubmitRejected),
        }
    }

    fn view<T>(&self, range: &StagingRange, with: impl FnOnce(&[u32]) -> T) -> Result<T> {
        let buffer = &self.buffers[range.buffer].buffer;
        let view = buffer.get_mapped_range(range.bytes.clone()).map_err(lost)?;
        // In a browser these are a copy, with no promise of alignment.
        Ok(match bytemuck::try_cast_slice(&view) {
            Ok(words) => with(words),
            Err(_) => with(&bytemuck::pod_collect_to_vec(&view)),
        })
    }

    /// Frees the buffers of a submission that is done for the next one.
    pub fn recycle(self, staging: &mut Staging) {
        self.buffers.into_iter().for_each(|buffer| staging.take_back(buffer));
    }
}

/// Reads a 64-bit number from the first two words, low word first.
pub fn wide(words: &[u32]) -> u64 {
    u64::from(words[0]) | u64::from(words[1]) << 32
}
