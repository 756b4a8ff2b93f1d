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
    /// Opens the fastest adapter that works, a software one included. wgpu's environment variables
    /// apply, such as `WGPU_BACKEND` and `WGPU_ADAPTER_NAME`.
    ///
    /// On Windows it takes a card's Vulkan driver before its Direct3D 12 one. For the second, ship
    /// `dxcompiler.dll` beside the program, or shaders go through the far slower FXC.
    ///
    /// # Errors
    /// [`Error::NoAdapter`], or [`Error::Unsupported`] if no adapter can run compute shaders.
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
        let name = std::env::var("WGPU_ADAPTER_NAME").ok().map(|name| name.to_lowercase());
        let mut refusal = None;
        if name.is_none() {
            let best = instance.request_adapter(&options).await.map_err(|_| Error::NoAdapter)?;
            match Self::open_on(best).await {
                Ok(gpu) => return Ok(gpu),
                Err(error) => refusal = Some(error),
            }
        }
        // A card is listed once for each of its drivers, and one may work where another does not.
        let mut adapters = instance.enumerate_adapters(wgpu::Backends::all()).await;
        adapters.retain(|adapter| {
            name.as_ref().is_none_or(|name| adapter.get_info().name.to_lowercase().contains(name))
                && surface.is_none_or(|surface| adapter.is_surface_supported(surface))
        });
        adapters.sort_by_key(|adapter| adapter.get_info().device_type == wgpu::DeviceType::Cpu);
        for adapter in adapters {
            match Self::open_on(adapter).await {
                Ok(gpu) => return Ok(gpu),
                Err(error) => refusal = refusal.or(Some(error)),
            }
        }
        Err(refusal.unwrap_or(Error::NoAdapter))
    }

    async fn open_on(adapter: wgpu::Adapter) -> Result<Self> {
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
