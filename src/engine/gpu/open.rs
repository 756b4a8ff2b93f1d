//! Opens a device, for programs that have none of their own.

use crate::{Error, Result};

/// An adapter with its device and queue, for tools, tests and small programs.
///
/// A game that already has a device passes that to [`World::on_gpu`](crate::World::on_gpu) instead.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gpu {
    /// The adapter that was chosen.
    pub adapter: wgpu::Adapter,
    /// A device with the adapter's largest buffer limits, and timestamp queries if it has them.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Opens the fastest adapter, a software one included. wgpu's environment variables apply, such
    /// as `WGPU_BACKEND` and `WGPU_ADAPTER_NAME`.
    ///
    /// # Errors
    /// [`Error::NoAdapter`], or [`Error::Unsupported`] if the adapter cannot run compute shaders.
    pub async fn open() -> Result<Self> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        // That check adds a dispatch to each of ours, whose counts cannot exceed the limit. But the
        // caller may draw on this device too, and on Direct3D 12 indirect draws go wrong without it.
        if !cfg!(windows) {
            descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        }
        Self::open_for(&wgpu::Instance::new(descriptor.with_env()), None).await
    }

    /// Waits for [`Gpu::open`]. A browser cannot, and lacks this call.
    ///
    /// # Errors
    /// As for [`Gpu::open`].
    #[cfg(not(target_family = "wasm"))]
    pub fn wait_open() -> Result<Self> {
        pollster::block_on(Self::open())
    }

    /// Waits for [`Gpu::open_for`]. A browser cannot, and lacks this call.
    ///
    /// # Errors
    /// As for [`Gpu::open`].
    #[cfg(not(target_family = "wasm"))]
    pub fn wait_open_for(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        pollster::block_on(Self::open_for(instance, surface))
    }

    /// Opens an adapter of `instance` that can draw to `surface`.
    ///
    /// # Errors
    /// As for [`Gpu::open`].
    pub async fn open_for(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::from_env()
                .unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let found = match std::env::var("WGPU_ADAPTER_NAME") {
            Ok(name) => instance.enumerate_adapters(wgpu::Backends::all()).await.into_iter().find(
                |adapter| adapter.get_info().name.to_lowercase().contains(&name.to_lowercase()),
            ),
            Err(_) => instance.request_adapter(&options).await.ok(),
        };
        let adapter = found.ok_or(Error::NoAdapter)?;
        let unusable = |why: String| {
            Error::Unsupported(format!("{} cannot be used: {why}", adapter.get_info().name))
        };
        let needed =
            wgpu::DownlevelFlags::COMPUTE_SHADERS | wgpu::DownlevelFlags::INDIRECT_EXECUTION;
        if !adapter.get_downlevel_capabilities().flags.contains(needed) {
            return Err(unusable("it has no indirect compute shaders".into()));
        }
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("grainfall"),
            required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .map_err(|error| unusable(error.to_string()))?;
        Ok(Self { adapter, device, queue })
    }

    /// Whether a device runs its shaders on the CPU, as lavapipe and WARP do. There a world is several times
    /// faster [on the CPU backend](crate::World::on_cpu), and can still be [shown](crate::World::show_on).
    pub fn is_software(device: &wgpu::Device) -> bool {
        device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Waits until all that has been submitted is done. In a browser it yields to the event loop
    /// meanwhile, and elsewhere it blocks.
    ///
    /// # Errors
    /// If the device is found to be lost.
    pub async fn wait_async(&self) -> Result<()> {
        super::SharedDevice::new(&self.device, &self.queue).drain().await
    }
}
