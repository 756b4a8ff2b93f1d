//! The window: draws the world, and the interface over it.

use super::args::Args;
use super::outputs::Screenshot;
use super::stage::Stage;
use super::surface::Surface;
use crate::host;
use anyhow::{Context, Result};
use grainfall::render::{Lighting, Options, Renderer};
use grainfall::{Gpu, World, wgpu};
use std::sync::Arc;
use std::time::Duration;
use wgpu::TextureFormat::{Bgra8Unorm, Rgba8Unorm};
use winit::event::WindowEvent;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

const NO_ADAPTER: &str = "Install your graphics card's driver. Without a card, a software driver \
                          will do: on Debian or Ubuntu, `sudo apt install mesa-vulkan-drivers`.";

/// One frame of the interface, ready to draw.
pub struct Interface {
    shapes: Vec<egui::ClippedPrimitive>,
    pixels_per_point: f32,
    unused_textures: Vec<egui::TextureId>,
    pub repaint_after: Duration,
}

pub struct Screen {
    surface: Surface,
    input: egui_winit::State,
    painter: egui_wgpu::Renderer,
    /// Made for the first world, and kept for all later ones.
    renderer: Option<Renderer>,
    title: String,
    pub gpu: Gpu,
    pub window: Arc<Window>,
}

impl Screen {
    pub async fn open(window: Window, display: OwnedDisplayHandle, args: &Args) -> Result<Self> {
        let (window, display) = (Arc::new(window), Box::new(display));
        let mut descriptor = wgpu::InstanceDescriptor::new_with_display_handle(display);
        descriptor.flags.remove(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
        let instance = wgpu::Instance::new(descriptor.with_env());
        let surface = instance.create_surface(window.clone()).map_err(|_| {
            args.cannot_start("no GPU adapter was found that can draw in a window", NO_ADAPTER)
        })?;
        let gpu = Gpu::open_for(&instance, Some(&surface))
            .await
            .map_err(|error| args.cannot_start(error, NO_ADAPTER))?;

        let unusable = || args.cannot_start("the GPU cannot draw in this window", NO_ADAPTER);
        let mut config = surface.get_default_config(&gpu.adapter, 1, 1).ok_or_else(unusable)?;
        // egui blends best without sRGB. Any but a browser's first choice costs a copy a frame.
        let offered = surface.get_capabilities(&gpu.adapter).formats.into_iter();
        config.format = offered
            .filter(|format| matches!(format.remove_srgb_suffix(), Bgra8Unorm | Rgba8Unorm))
            .min_by_key(wgpu::TextureFormat::is_srgb)
            .ok_or_else(unusable)?;
        config.present_mode = wgpu::PresentMode::AutoVsync;

        let context = egui::Context::default();
        super::style::set(&context);
        let input = egui_winit::State::new(
            context,
            egui::ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            None,
            Some(gpu.device.limits().max_texture_dimension_2d as usize),
        );
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let painter = egui_wgpu::Renderer::new(&gpu.device, config.format, options);
        let surface = Surface::new(instance, window.clone(), surface, config);
        Ok(Self { surface, input, painter, renderer: None, title: String::new(), gpu, window })
    }

    pub fn take_event(&mut self, event: &WindowEvent) {
        if self.input.on_window_event(&self.window, event).repaint {
            self.window.request_redraw();
        }
    }

    pub fn set_title(&mut self, title: String) {
        if title != self.title {
            host::set_title(&self.window, &title);
            self.title = title;
        }
    }

    /// The next texture to show, or `None` if the window cannot show one now.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        self.surface.acquire(&self.gpu.device)
    }

    pub fn lay_out(&mut self, build: impl FnMut(&mut egui::Ui)) -> Interface {
        let mut input = self.input.take_egui_input(&self.window);
        // egui sees one click a frame, so when frames are slow, what follows a click must wait.
        let ends_click =
            |event: &_| matches!(event, egui::Event::PointerButton { pressed: false, .. });
        if let Some(click) = input.events.iter().position(ends_click) {
            self.input.egui_input_mut().events = input.events.split_off(click + 1);
            self.window.request_redraw();
        }
        let context = self.input.egui_ctx().clone();
        let mut output = context.run_ui(input, build);
        self.input.handle_platform_output(&self.window, output.platform_output);
        for (id, deltas) in output.textures_delta.set.drain() {
            for delta in deltas {
                self.painter.update_texture(&self.gpu.device, &self.gpu.queue, id, &delta);
            }
        }
        let viewport = output.viewport_output.get(&egui::ViewportId::ROOT);
        Interface {
            repaint_after: viewport.map_or(Duration::MAX, |viewport| viewport.repaint_delay),
            shapes: context.tessellate(output.shapes, output.pixels_per_point),
            pixels_per_point: output.pixels_per_point,
            unused_textures: output.textures_delta.free.drain().collect(),
        }
    }

    /// Fills the window with a message, and leaves the user's input for a later frame.
    pub async fn show_message(&mut self, message: &str) -> Result<()> {
        let Some(target) = self.acquire()? else { return Ok(()) };
        let events = std::mem::take(&mut self.input.egui_input_mut().events);
        let interface = self.lay_out(|ui| {
            egui::CentralPanel::default()
                .show(ui, |ui| ui.centered_and_justified(|ui| ui.heading(message)));
        });
        self.input.egui_input_mut().events = events;
        self.draw(target, interface, None, false).await.map(drop)
    }

    /// Shows a frame, and with `capture` also waits for a copy of it.
    pub async fn draw(
        &mut self,
        target: wgpu::SurfaceTexture,
        interface: Interface,
        shown: Option<(&World, &Stage)>,
        capture: bool,
    ) -> Result<Option<Screenshot>> {
        let Gpu { device, queue, .. } = &self.gpu;
        let size = [target.texture.width(), target.texture.height()];
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: size,
            pixels_per_point: interface.pixels_per_point,
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        if let Some((world, stage)) = shown {
            let renderer = match &mut self.renderer {
                Some(renderer) => renderer,
                none => none.insert(Renderer::new(world, Options::new(target.texture.format()))?),
            };
            renderer.set_heat_view(stage.heat_view);
            let own = Lighting::default();
            renderer.set_lighting(if stage.full_light { own.with_least_light(1.0) } else { own });
            renderer.prepare(queue, &mut encoder, world, &stage.camera)?;
        }
        let uploads =
            self.painter.update_buffers(device, queue, &mut encoder, &interface.shapes, &screen);

        // Not every surface can be copied from, so a screenshot is the same frame drawn again.
        let copy = capture.then(|| {
            device.create_texture(&wgpu::TextureDescriptor {
                label: Some("screenshot"),
                size: target.texture.size(),
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format: target.texture.format(),
                usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
                view_formats: &[],
            })
        });
        for texture in std::iter::once(&target.texture).chain(&copy) {
            let clear = wgpu::LoadOp::Clear(wgpu::Color::BLACK);
            let descriptor = wgpu::RenderPassDescriptor {
                label: Some("viewer"),
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &texture.create_view(&Default::default()),
                    depth_slice: None,
                    resolve_target: None,
                    ops: wgpu::Operations { load: clear, ..Default::default() },
                })],
                ..Default::default()
            };
            let mut pass = encoder.begin_render_pass(&descriptor).forget_lifetime();
            if let Some(((_, stage), renderer)) = shown.zip(self.renderer.as_ref()) {
                let ([x, y], [width, height]) = (stage.origin, stage.camera.viewport);
                pass.set_viewport(x, y, width as f32, height as f32, 0.0, 1.0);
                renderer.draw(&mut pass);
            }
            self.painter.render(&mut pass, &interface.shapes, &screen);
        }
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.window.pre_present_notify();
        queue.present(target);
        interface.unused_textures.iter().for_each(|id| self.painter.free_texture(id));
        let Some(texture) = copy else { return Ok(None) };
        self.wait_pixels(&texture).await.map(Some)
    }

    async fn wait_pixels(&self, texture: &wgpu::Texture) -> Result<Screenshot> {
        let (width, height) = (texture.width(), texture.height());
        let pitch = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("screenshot"),
            size: u64::from(pitch) * u64::from(height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        // A failure shows in `get_mapped_range`.
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.wait_async().await?;

        let bytes = buffer.get_mapped_range(..).context("the screenshot could not be read back")?;
        let blue_first = texture.format().remove_srgb_suffix() == Bgra8Unorm;
        let channels = if blue_first { [2, 1, 0] } else { [0, 1, 2] };
        let rows = bytes.chunks_exact(pitch as usize);
        let pixels = rows.flat_map(|row| row.chunks_exact(4).take(width as usize));
        let rgb = pixels.flat_map(|pixel| channels.map(|channel| pixel[channel])).collect();
        Ok(Screenshot { width, height, rgb })
    }
}
