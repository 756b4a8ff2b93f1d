//! Times passes with timestamp queries.

use super::buffer;
use super::guard::SharedDevice;
use super::staging::Staging;
use super::submission::{SubmissionEncoder, wide};
use crate::{Error, Result};
use std::time::Duration;

pub struct Timer {
    queries: wgpu::QuerySet,
    passes: Vec<&'static str>,
}

impl Timer {
    /// How many dispatches one timer can time.
    pub const CAPACITY: u32 = wgpu::QUERY_SET_MAX_QUERIES / 2;

    pub fn new(guard: &SharedDevice) -> Result<Self> {
        let device = &guard.device;
        if !device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Err(Error::Unsupported("the device has no timestamp queries".into()));
        }
        let (label, ty, count) =
            (Some("grainfall timer"), wgpu::QueryType::Timestamp, 2 * Self::CAPACITY);
        let descriptor = wgpu::QuerySetDescriptor { label, ty, count };
        let queries = guard.catching(|| Ok(device.create_query_set(&descriptor)))?;
        Ok(Self { queries, passes: Vec::new() })
    }

    /// The timestamps for one more pass, unless the timer is full.
    pub(crate) fn time(
        &mut self,
        pass: &'static str,
    ) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let first = 2 * self.passes.len() as u32;
        (first < 2 * Self::CAPACITY).then(|| {
            self.passes.push(pass);
            wgpu::ComputePassTimestampWrites {
                query_set: &self.queries,
                beginning_of_pass_write_index: Some(first),
                end_of_pass_write_index: Some(first + 1),
            }
        })
    }

    /// Waits for the times of the passes. Call it only once the timed steps are known to have run.
    pub fn wait_times(self, guard: &SharedDevice) -> Result<Vec<(&'static str, Duration)>> {
        let count = 2 * self.passes.len() as u32;
        if count == 0 {
            return Ok(Vec::new());
        }
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let bytes = u64::from(count * wgpu::QUERY_SIZE);
        let (mut encoder, mut staging) = (guard.encoder(), Staging::new(&guard.device));
        let (stamps, submission) = guard.catching(|| {
            let resolved = buffer(&guard.device, "grainfall timestamps", bytes, usage);
            encoder.resolve_query_set(&self.queries, 0..count, &resolved, 0);
            let mut submission = SubmissionEncoder::new(&mut staging, &mut encoder);
            Ok((submission.fetch(&resolved, bytes), submission.finish()?))
        })?;
        guard.submit(encoder)?;
        submission.wait(guard)?;
        let nanoseconds = f64::from(guard.queue.get_timestamp_period());
        submission.read(&stamps, |words| {
            let spans = words.chunks(4).map(|pair| wide(&pair[2..]).saturating_sub(wide(pair)));
            self.passes
                .into_iter()
                .zip(spans.map(|span| Duration::from_nanos((span as f64 * nanoseconds) as u64)))
                .collect()
        })
    }
}
