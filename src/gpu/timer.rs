//! Times passes with timestamp queries.

use super::readback::{Progress, Readback};
use super::{GpuEngine, buffer};
use crate::rules::Pass;
use crate::{Error, Result};
use std::time::Duration;

pub struct Timer {
    queries: wgpu::QuerySet,
    passes: Vec<Pass>,
}

impl Timer {
    /// How many dispatches one timer can time.
    pub const CAPACITY: u32 = wgpu::QUERY_SET_MAX_QUERIES / 2;

    pub fn new(device: &wgpu::Device) -> Result<Self> {
        if !device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Err(Error::Unsupported("the device has no timestamp queries".into()));
        }
        let (label, ty, count) =
            (Some("grainfall timer"), wgpu::QueryType::Timestamp, 2 * Self::CAPACITY);
        Ok(Self {
            queries: device.create_query_set(&wgpu::QuerySetDescriptor { label, ty, count }),
            passes: Vec::new(),
        })
    }

    /// The timestamps for one more pass, unless the timer is full.
    pub(super) fn time(&mut self, pass: Pass) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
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

    pub fn wait_times(self, engine: &GpuEngine) -> Result<Vec<(Pass, Duration)>> {
        let count = 2 * self.passes.len() as u32;
        if count == 0 {
            return Ok(Vec::new());
        }
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        let resolved = buffer(
            &engine.device,
            "grainfall timestamps",
            u64::from(count * wgpu::QUERY_SIZE),
            usage,
        );
        let mut encoder = engine.encoder();
        encoder.resolve_query_set(&self.queries, 0..count, &resolved, 0);
        let readback = Readback::new(&engine.device, &mut encoder, &resolved, resolved.size());
        engine.queue.submit([encoder.finish()]);
        while readback.signal.progress() == Progress::Pending {
            engine.poll(true)?;
        }
        let nanoseconds = f64::from(engine.queue.get_timestamp_period());
        readback.read(|words| {
            let stamp = |words: &[u32]| u64::from(words[0]) | u64::from(words[1]) << 32;
            let spans = words.chunks(4).map(|pair| stamp(&pair[2..]).saturating_sub(stamp(pair)));
            self.passes
                .into_iter()
                .zip(spans.map(|span| Duration::from_nanos((span as f64 * nanoseconds) as u64)))
                .collect()
        })
    }
}
