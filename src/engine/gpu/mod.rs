//! The GPU backend: one world's buffers and pipelines, and the recording of passes over them.

pub mod bindings;
pub mod browser;
pub mod buffers;
pub mod edit_data;
pub mod events;
pub mod generated;
pub mod guard;
pub mod mapping;
pub mod open;
pub mod packet;
pub mod pipeline_cache;
pub mod pipelines;
pub mod recorder;
pub mod sizes;
pub mod staging;
pub mod submission;
pub mod timer;
pub mod transfer;
pub mod tuning;

use super::needs::Needs;
use crate::Result;
use crate::layout::payload::WordSet;
use crate::rules::Rules;
use crate::storage::Storage;
use browser::IN_BROWSER;
use buffers::{Buffers, CellBuffers, Checkpoint};
use guard::{SharedDevice, lost};
use pipeline_cache::{PipelineCache, Variant};
use pipelines::Pipeline;
use sizes::Sizes;
use std::collections::HashMap;
use std::sync::Arc;
use wgpu::BufferUsages as Usages;

pub struct GpuEngine {
    pub guard: Arc<SharedDevice>,
    pub sizes: Sizes,
    pub cache: Arc<PipelineCache>,
    variant: Arc<Variant>,
    /// The variant's pipelines, by the name of their kernel.
    pipelines: HashMap<&'static str, Pipeline>,
    pub buffers: Buffers,
    /// The needs that `pipelines` and `buffers` have been made for.
    provided: Option<Needs>,
    /// The needs whose shaders are compiled in advance, before the world has them.
    foreseen: Needs,
    /// The rules of the last work that was recorded, and whether their tables and the slots of the
    /// payload's words are known to be on the GPU.
    pub rules: Arc<Rules>,
    has_tables: bool,
    /// The stamp of the step that ran last, or 0 after an upload.
    last_step: wgpu::Buffer,
}

impl GpuEngine {
    /// Makes the engine of a world that fits the device. The buffers start out empty; [`GpuEngine::upload`] fills them.
    pub fn new(
        cache: &Arc<PipelineCache>,
        storage: &Storage,
        sizes: Sizes,
        foreseen: Needs,
    ) -> Result<Self> {
        let guard = SharedDevice::new(&cache.device, &cache.queue).into();
        Self::after(guard, cache, storage, sizes, foreseen, None)
    }

    /// Makes it fit for another world of the same size, which takes new pipelines and buffers only if
    /// those that it has will not do. If that fails, it is as it was.
    pub fn suit(&mut self, storage: &Storage, mut needs: Needs) -> Result<()> {
        needs.words = needs.words | self.words();
        let sizes = Sizes::of(storage, self.sizes.extras.events, self.cache.features);
        sizes.check_fits(needs, &self.guard.device.limits())?;
        let variant = self.cache.variant(&storage.rules, sizes.extras);
        if sizes != self.sizes || !Arc::ptr_eq(&variant, &self.variant) {
            let (guard, old, mut foreseen) = (Arc::clone(&self.guard), &self.buffers.cells, needs);
            foreseen.allow(self.foreseen.flight, self.foreseen.bodies);
            *self = Self::after(guard, &self.cache, storage, sizes, foreseen, Some(old))?;
        }
        Ok(())
    }

    fn after(
        guard: Arc<SharedDevice>,
        cache: &Arc<PipelineCache>,
        storage: &Storage,
        sizes: Sizes,
        foreseen: Needs,
        old: Option<&Arc<CellBuffers>>,
    ) -> Result<Self> {
        let (device, variant) = (&guard.device, cache.variant(&storage.rules, sizes.extras));
        let most = foreseen.at_most(&storage.rules);
        match IN_BROWSER {
            true => cache.provide(&guard, &variant, most),
            false => pollster::block_on(cache.compile(&guard, &variant, most, |_, _| {})),
        }?;
        let copied = Usages::COPY_SRC | Usages::COPY_DST;
        guard.catching(|| {
            Ok(Self {
                guard: Arc::clone(&guard),
                sizes,
                cache: Arc::clone(cache),
                variant,
                pipelines: HashMap::new(),
                buffers: Buffers::new(device, sizes, old),
                provided: None,
                foreseen,
                rules: Arc::clone(&storage.rules),
                has_tables: false,
                last_step: buffer(device, "grainfall last step", submission::STAMP_BYTES, copied),
            })
        })
    }

    pub fn check_fits(&self, mut needs: Needs) -> Result<()> {
        needs.words = needs.words | self.words();
        self.sizes.check_fits(needs, &self.guard.device.limits())
    }

    /// Makes the buffers and the pipelines that the world has come to need.
    fn provide(&mut self, needs: Needs, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        if self.provided != Some(needs) {
            let words = self.words();
            self.buffers.provide(needs, encoder);
            self.has_tables &= words == self.words();
            self.cache.provide(&self.guard, &self.variant, needs)?;
            (self.pipelines, self.provided) = (self.variant.pipelines(), Some(needs));
        }
        Ok(())
    }

    /// The words of the payloads that it stores. They stay when a world no longer needs them.
    pub fn words(&self) -> WordSet {
        self.buffers.cells.words
    }

    /// What [`undo`](Self::undo) needs, if the work that is recorded next never runs.
    pub fn checkpoint(&self) -> Checkpoint {
        self.buffers.checkpoint()
    }

    pub fn undo(&mut self, checkpoint: Checkpoint) {
        self.buffers.switch_to(checkpoint);
        (self.provided, self.has_tables) = (None, false);
    }

    pub fn cell_buffers(&self) -> &Arc<CellBuffers> {
        &self.buffers.cells
    }

    /// The GPU memory that the world's buffers take, not counting staging buffers.
    pub fn bytes(&self) -> u64 {
        self.buffers.iter().map(|(_, buffer)| buffer.size()).sum()
    }
}

pub fn buffer(device: &wgpu::Device, label: &str, size: u64, usage: Usages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

pub fn filled_buffer<T: bytemuck::Pod>(
    device: &wgpu::Device,
    label: &str,
    usage: Usages,
    items: &[T],
) -> Result<wgpu::Buffer> {
    let size = size_of_val(items) as u64;
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: true,
    });
    let view = buffer.get_mapped_range_mut(..);
    view.map_err(|_| lost("the device is lost"))?.copy_from_slice(bytemuck::cast_slice(items));
    buffer.unmap();
    Ok(buffer)
}
