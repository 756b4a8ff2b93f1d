//! The window's surface, kept fit to draw in as the window and its display change.

use anyhow::{Context, Result, bail, ensure};
use grainfall::wgpu::{self, CurrentSurfaceTexture as Current};
use std::sync::Arc;
use winit::window::Window;

/// New surfaces that are lost as well show that the device has gone, and not only the surface.
const MOST_LOSSES: u32 = 3;

pub struct Surface {
    instance: wgpu::Instance,
    window: Arc<Window>,
    /// `None` from when it is lost until the next frame.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    /// Whether it must be configured before the next frame, even at the same size.
    outdated: bool,
    /// Since the last frame that could be drawn.
    losses: u32,
}

impl Surface {
    pub fn new(
        instance: wgpu::Instance,
        window: Arc<Window>,
        surface: wgpu::Surface<'static>,
        config: wgpu::SurfaceConfiguration,
    ) -> Self {
        Self { instance, window, surface: Some(surface), config, outdated: true, losses: 0 }
    }

    /// The next texture to show, or `None` if the window cannot show one now.
    pub fn acquire(&mut self, device: &wgpu::Device) -> Result<Option<wgpu::SurfaceTexture>> {
        const GONE: &str = "the GPU can no longer draw the window";
        let most = device.limits().max_texture_dimension_2d;
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.min(most));
        if size.contains(&0) {
            return Ok(None);
        }
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(self.instance.create_surface(self.window.clone()).context(GONE)?),
        };
        if std::mem::take(&mut self.outdated) || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            surface.configure(device, &self.config);
        }
        let current = surface.get_current_texture();
        // Configuring must wait for the next frame, since it panics while a texture is out.
        self.outdated =
            matches!(current, Current::Suboptimal(_) | Current::Outdated | Current::Lost);
        match current {
            Current::Success(texture) | Current::Suboptimal(texture) => {
                self.losses = 0;
                return Ok(Some(texture));
            }
            Current::Occluded => return Ok(None),
            Current::Timeout | Current::Outdated => {}
            Current::Lost => {
                // Dropped first, since some systems allow a window only one surface.
                (self.surface, self.losses) = (None, self.losses + 1);
                ensure!(self.losses <= MOST_LOSSES, GONE);
            }
            Current::Validation => bail!(GONE),
        }
        self.window.request_redraw();
        Ok(None)
    }
}
