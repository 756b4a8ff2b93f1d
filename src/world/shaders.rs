//! Compiled shaders, apart from any one world.

use super::state::first_needs;
use super::tick::FEATURES;
use crate::engine::gpu::guard::SharedDevice;
use crate::engine::gpu::pipeline_cache::PipelineCache;
use crate::engine::gpu::sizes::Extras;
use crate::{Result, Snapshot, WorldOptions};
use std::sync::Arc;

/// The shaders that have been compiled on one device. Worlds that are made
/// [on the same `Shaders`](crate::World::on_shaders) share them, so a second level compiles nothing,
/// whatever its size. It is cheap to clone, and keeps the last eight sets of shaders.
///
/// ```no_run
/// use grainfall::{Bitmap, Gpu, Grid, Materials, Shaders, Snapshot, World, WorldOptions};
///
/// let gpu = Gpu::wait_open()?;
/// let shaders = Shaders::new(&gpu.device, &gpu.queue);
/// let level = Snapshot::from(Bitmap::new(Grid::new(256, 128)?, Materials::default()));
/// let options = WorldOptions::default();
/// // Any thread may do this, while another draws a loading screen.
/// shaders.wait_compile(&level, &options, |done, total| println!("{done} of {total}"))?;
/// let world = World::on_shaders(&shaders, level, options)?;
/// # Ok::<(), grainfall::Error>(())
/// ```
#[derive(Clone)]
pub struct Shaders(pub(super) Arc<PipelineCache>);

impl Shaders {
    /// Makes an empty set of shaders for a device. Nothing is compiled yet.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        Self(PipelineCache::new(device, queue, FEATURES, None).into())
    }

    /// Like [`new`](Self::new), but the driver looks in a `cache` of this device before it compiles, and adds to it.
    /// Store the cache's `get_data()` between runs to start sooner. wgpu has such caches only on Vulkan, with
    /// [`wgpu::Features::PIPELINE_CACHE`].
    pub fn with_cache(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        cache: &wgpu::PipelineCache,
    ) -> Self {
        Self(PipelineCache::new(device, queue, FEATURES, Some(cache.clone())).into())
    }

    /// Compiles all that a world made from `start` with these `options` will need, and tells `progress`
    /// how many shaders are done, and of how many. In a browser it yields to the event loop between
    /// them, and elsewhere it blocks. It polls the device, so your own callbacks may run in it.
    ///
    /// Shaders depend on whether a world has events, an open edge, textures, more than 16 materials, or
    /// just the classic ones.
    ///
    /// # Errors
    /// If the device is lost, or cannot run them.
    pub async fn compile(
        &self,
        start: &Snapshot,
        options: &WorldOptions,
        progress: impl FnMut(usize, usize),
    ) -> Result<()> {
        let (cache, bitmap) = (&self.0, &start.bitmap);
        let extras = Extras::of(&bitmap.storage, options.events);
        let needs = options.foreseen(first_needs(start)).at_most(&bitmap.storage.rules);
        let guard = SharedDevice::new(&cache.device, &cache.queue);
        let variant = cache.variant(&bitmap.storage.rules, extras);
        let compiled = cache.compile(&guard, &variant, needs, progress).await;
        compiled.map_err(|error| guard.explain(error))
    }

    /// Waits for [`compile`](Self::compile). A browser cannot, and lacks this call.
    ///
    /// # Errors
    /// As for [`compile`](Self::compile).
    #[cfg(not(target_family = "wasm"))]
    pub fn wait_compile(
        &self,
        start: &Snapshot,
        options: &WorldOptions,
        progress: impl FnMut(usize, usize),
    ) -> Result<()> {
        pollster::block_on(self.compile(start, options, progress))
    }

    /// How many shaders it has compiled so far. If that rises during play, the materials have
    /// changed, or something was [left out](WorldOptions::with_flight).
    pub fn count(&self) -> usize {
        self.0.count()
    }
}

impl std::fmt::Debug for Shaders {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Shaders").field("count", &self.count()).finish_non_exhaustive()
    }
}
