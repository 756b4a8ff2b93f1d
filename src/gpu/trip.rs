//! A trip: some work in one encoder, with the data that it is sent and the results that it returns.
//!
//! Data goes by copies in the encoder, since writes through the queue land before a whole submit.
//!
//! If any command of a submit is invalid, the game's included, wgpu runs none of it, but still maps
//! its buffers and calls it done. So each trip carries a stamp of its own to the GPU and back, and
//! nothing is read from a trip that comes back without it.

use super::lost;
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

/// A place in one of a trip's staging buffers.
#[derive(Clone)]
pub struct Parcel {
    buffer: usize,
    bytes: Range<u64>,
}

/// A trip that is being recorded.
pub struct Outbound<'a> {
    pub encoder: &'a mut wgpu::CommandEncoder,
    pub stamp: u64,
    staging: &'a mut Staging,
    /// Each with the bytes used.
    buffers: Vec<(wgpu::Buffer, u64)>,
    fetched_bytes: u64,
}

impl<'a> Outbound<'a> {
    pub fn new(staging: &'a mut Staging, encoder: &'a mut wgpu::CommandEncoder) -> Self {
        let stamp = NEXT_STAMP.fetch_add(1, Relaxed);
        Self { encoder, stamp, staging, buffers: Vec::new(), fetched_bytes: 0 }
    }

    fn reserve(&mut self, usage: wgpu::BufferUsages, bytes: u64) -> (wgpu::Buffer, Parcel) {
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
        (buffer.clone(), Parcel { buffer: index, bytes })
    }

    /// Records a write to the start of a buffer.
    pub fn send(&mut self, data: &[u8], to: &wgpu::Buffer) -> Result<()> {
        self.send_to(data, to, 0)
    }

    pub fn send_to(&mut self, data: &[u8], to: &wgpu::Buffer, offset: u64) -> Result<()> {
        let (from, Parcel { bytes, .. }) = self.reserve(OUTWARD, data.len() as u64);
        let view = from.get_mapped_range_mut(bytes.clone());
        view.map_err(|_| lost("the device is lost"))?.copy_from_slice(data);
        self.encoder.copy_buffer_to_buffer(&from, bytes.start, to, offset, data.len() as u64);
        Ok(())
    }

    /// Records a readback of the first `bytes` of a buffer.
    pub fn fetch(&mut self, from: &wgpu::Buffer, bytes: u64) -> Parcel {
        self.fetch_with(bytes, |encoder, to, offset| {
            encoder.copy_buffer_to_buffer(from, 0, to, offset, bytes);
        })
    }

    /// Has `copy` record a readback of `bytes`, given the buffer and the offset to copy to.
    pub fn fetch_with(
        &mut self,
        bytes: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer, u64),
    ) -> Parcel {
        let (to, parcel) = self.reserve(HOMEWARD, bytes);
        copy(self.encoder, &to, parcel.bytes.start);
        self.fetched_bytes += bytes;
        parcel
    }

    pub fn finish(mut self) -> Result<Trip> {
        let (to, receipt) = self.reserve(HOMEWARD, STAMP_BYTES);
        self.send_to(&self.stamp.to_le_bytes(), &to, receipt.bytes.start)?;
        let map = |(buffer, mut bytes): (wgpu::Buffer, u64)| {
            if buffer.usage() == OUTWARD {
                buffer.unmap();
                // The next trip may need all of it.
                bytes = buffer.size();
            }
            Mapping::on_submit(self.encoder, buffer, bytes)
        };
        Ok(Trip {
            stamp: self.stamp,
            fetched_bytes: self.fetched_bytes + STAMP_BYTES,
            buffers: self.buffers.into_iter().map(map).collect(),
            receipt,
            outcome: OnceLock::new(),
        })
    }
}

/// A trip that has been recorded. It may be dropped at any time.
pub struct Trip {
    pub stamp: u64,
    pub fetched_bytes: u64,
    buffers: Vec<Mapping>,
    /// Where the stamp comes back.
    receipt: Parcel,
    outcome: OnceLock<Progress>,
}

impl Trip {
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

    /// Has a task woken when there may be progress.
    pub fn wake(&self, waker: &Waker) {
        self.buffers.iter().for_each(|buffer| buffer.wake(waker));
    }

    /// Waits for a trip that has been submitted.
    pub fn wait(&self, guard: &super::Guard) -> Result<()> {
        while self.progress()? == Progress::Pending {
            guard.poll(true)?;
            // Another thread's poll may be the one that is running the callbacks.
            std::thread::yield_now();
        }
        Ok(())
    }

    /// Once the trip is no longer pending.
    pub fn read<T>(&self, parcel: &Parcel, with: impl FnOnce(&[u32]) -> T) -> Result<T> {
        match self.progress()? {
            Progress::Done => self.view(parcel, with),
            _ => Err(Error::SubmitRejected),
        }
    }

    fn view<T>(&self, parcel: &Parcel, with: impl FnOnce(&[u32]) -> T) -> Result<T> {
        let buffer = &self.buffers[parcel.buffer].buffer;
        let view = buffer.get_mapped_range(parcel.bytes.clone()).map_err(lost)?;
        // In a browser these are a copy, with no promise of alignment.
        Ok(match bytemuck::try_cast_slice(&view) {
            Ok(words) => with(words),
            Err(_) => with(&bytemuck::pod_collect_to_vec(&view)),
        })
    }

    /// Frees the buffers of a trip that is done for the next one.
    pub fn recycle(self, staging: &mut Staging) {
        self.buffers.into_iter().for_each(|buffer| staging.take_back(buffer));
    }
}

/// The number in the first two words.
pub fn wide(words: &[u32]) -> u64 {
    u64::from(words[0]) | u64::from(words[1]) << 32
}
