//! The buffers that hold a compute pass's numbers and results.
//!
//! They are filled and emptied by copies in the encoder, so one set serves every step, however many
//! are in flight.

use super::bindings::bind_group;
use super::pipelines::Extras;
use super::{GpuEngine, buffer};
use crate::rules::Tick;
use wgpu::BufferUsages as Usages;

const LEAST_BYTES: u64 = 1 << 14;

pub struct Scratch {
    /// A [`Tick`] for each dispatch.
    pub(super) ticks: wgpu::Buffer,
    pub(super) input: wgpu::Buffer,
    pub(super) output: wgpu::Buffer,
    pub(super) ticks_group: wgpu::BindGroup,
    pub(super) in_and_out: wgpu::BindGroup,
}

impl Scratch {
    pub fn new(engine: &GpuEngine) -> Self {
        Self::with_sizes(engine, [LEAST_BYTES; 3])
    }

    fn with_sizes(engine: &GpuEngine, [ticks, input, output]: [u64; 3]) -> Self {
        let (device, pipelines) = (&engine.guard.device, &engine.pipelines);
        let make = |label, bytes, usage| buffer(device, label, bytes, usage | Usages::COPY_DST);
        let ticks = make("grainfall ticks", ticks, Usages::UNIFORM);
        let input = make("grainfall input", input, Usages::STORAGE);
        let output = make("grainfall output", output, Usages::STORAGE | Usages::COPY_SRC);
        let one_tick = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &ticks,
            offset: 0,
            size: wgpu::BufferSize::new(size_of::<Tick>() as u64),
        });
        Self {
            ticks_group: bind_group(device, &pipelines.tick_layout, [one_tick]),
            in_and_out: pipelines.bind_extras(device, Extras::InAndOut, &[&input, &output]),
            ticks,
            input,
            output,
        }
    }

    /// Makes room for this many bytes of ticks, input and output. Passes that are already recorded
    /// keep the buffers that they had.
    pub(super) fn make_room(&mut self, engine: &GpuEngine, needed: [u64; 3]) {
        let sizes = [&self.ticks, &self.input, &self.output].map(wgpu::Buffer::size);
        let enough = [0, 1, 2].map(|part| sizes[part].max(needed[part].next_power_of_two()));
        if enough != sizes {
            *self = Self::with_sizes(engine, enough);
        }
    }
}
