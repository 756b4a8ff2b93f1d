//! The ways to make a world.

use super::on_cpu::OnCpu;
use super::on_gpu::OnGpu;
use super::state::State;
use super::tick::FEATURES;
use super::{Backend, check_watched};
use crate::engine::gpu::GpuEngine;
use crate::engine::gpu::sizes::{Extras, Sizes};
use crate::engine::needs::Needs;
use crate::rules::Rules;
use crate::{EditId, Grid, Materials, Result, Shaders, Snapshot, World, WorldOptions};

impl World {
    /// Runs a world on your device, which needs no optional feature and only the default limits.
    ///
    /// This compiles shaders for the world's materials, so call it while loading. [`Shaders`] can do
    /// that beforehand, with progress to show, and once for many worlds.
    ///
    /// # Errors
    /// If the world is too large for the device's limits, or one of its edits is invalid.
    pub fn on_gpu(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        start: impl Into<Snapshot>,
    ) -> Result<Self> {
        Self::on_gpu_with(device, queue, start, WorldOptions::default())
    }

    /// [`on_gpu`](Self::on_gpu), with options.
    ///
    /// # Errors
    /// As for [`on_gpu`](Self::on_gpu), or if an option is past the [`limits`](crate::limits).
    pub fn on_gpu_with(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        start: impl Into<Snapshot>,
        options: WorldOptions,
    ) -> Result<Self> {
        Self::on_shaders(&Shaders::new(device, queue), start, options)
    }

    /// [`on_gpu_with`](Self::on_gpu_with) on the device of `shaders`. It compiles only what they lack.
    ///
    /// # Errors
    /// As for [`on_gpu_with`](Self::on_gpu_with).
    pub fn on_shaders(
        shaders: &Shaders,
        start: impl Into<Snapshot>,
        options: WorldOptions,
    ) -> Result<Self> {
        let (start, device) = (start.into(), &shaders.0.device);
        Self::check_fits(device, start.bitmap.grid(), start.bitmap.materials())?;
        let mut state = first_state(start, &options)?;
        let sizes = Sizes::of(&state.bitmap.storage, options.events, FEATURES);
        sizes.check_fits(state.needs, &device.limits())?;
        let engine = GpuEngine::new(
            &shaders.0,
            &state.bitmap.storage,
            sizes,
            options.foreseen(state.needs),
        )?;
        let backend = Backend::Gpu(Box::new(OnGpu::new(engine, &mut state)?));
        Ok(Self { state, backend, materials_changed: false })
    }

    /// Runs a world on the CPU, with the vector instructions that it has and, with the `threads`
    /// feature, on rayon's current thread pool.
    ///
    /// # Errors
    /// If one of its edits is invalid.
    pub fn on_cpu(start: impl Into<Snapshot>) -> Result<Self> {
        Self::on_cpu_with(start, WorldOptions::default())
    }

    /// [`on_cpu`](Self::on_cpu), with options.
    ///
    /// # Errors
    /// If one of its edits is invalid, or an option is past the [`limits`](crate::limits).
    pub fn on_cpu_with(start: impl Into<Snapshot>, options: WorldOptions) -> Result<Self> {
        let state = first_state(start.into(), &options)?;
        let backend = Backend::Cpu(Box::new(OnCpu::new(&state, options.plain_cpu)));
        Ok(Self { state, backend, materials_changed: false })
    }

    /// Says, without allocating anything, whether a device can hold a world.
    ///
    /// # Errors
    /// [`Error::TooLargeForDevice`](crate::Error::TooLargeForDevice) if it cannot.
    pub fn check_fits(device: &wgpu::Device, grid: Grid, materials: &Materials) -> Result<()> {
        Sizes::new(grid, materials, Extras::default(), FEATURES)
            .check_fits(Needs::most(&Rules::new(materials)), &device.limits())
    }
}

fn first_state(mut start: Snapshot, options: &WorldOptions) -> Result<State> {
    check_watched(&options.watched)?;
    if options.colors {
        start.bitmap.storage.planes.provide_colors();
    }
    let (sleeping, listening, watched) =
        (options.sleeping, options.events, options.watched.clone());
    Ok(State { sleeping, listening, watched, ..State::new(start, EditId::FIRST)? })
}
