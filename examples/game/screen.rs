//! The window, the device and the frame.

use crate::Result;
use crate::level::{HEIGHT, WIDTH};
use crate::play::{Game, Input};
use crate::scene;
use crate::sky::Sky;
use grainfall::render::{Camera, Options, Picture, Renderer, SpriteRenderer};
use grainfall::{Gpu, files, wgpu};
use std::path::Path;
use std::sync::Arc;
use wgpu::CurrentSurfaceTexture::{Lost, Outdated, Suboptimal, Success};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

pub struct Screen {
    pub gpu: Gpu,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    terrain: Renderer,
    sprites: SpriteRenderer,
    sky: Sky,
}

impl Screen {
    pub fn open(events: &ActiveEventLoop) -> Result<(Self, Game)> {
        let attributes = Window::default_attributes().with_title("grainfall worms");
        let window = Arc::new(
            events.create_window(attributes.with_inner_size(LogicalSize::new(1280, 720)))?,
        );
        let display = Box::new(events.owned_display_handle());
        let instance = wgpu::Instance::new(
            wgpu::InstanceDescriptor::new_with_display_handle_from_env(display),
        );
        let surface = instance.create_surface(window.clone())?;
        let gpu = Gpu::wait_open_for(&instance, Some(&surface))?;
        let config = surface.get_default_config(&gpu.adapter, 1, 1);
        let mut config = config.ok_or("the adapter cannot draw to the window")?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        let eight_bits = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let format = formats.into_iter().find(|format| eight_bits.contains(format));
        // The art is blended as sRGB values, so the target must not encode them again.
        config.format = format.ok_or("the window has no plain 8-bit format")?;

        let game = Game::new(&gpu)?;
        let terrain =
            Renderer::new(&game.world, Options::new(config.format).with_transparent_air())?;
        let sprites = SpriteRenderer::new(&terrain, Options::new(config.format))?;
        let sky = Sky::new(&gpu.device, config.format);
        let mut screen = Self { gpu, window, surface, config, terrain, sprites, sky };
        screen.resize(screen.window.inner_size());
        Ok((screen, game))
    }

    pub fn resize(&mut self, size: PhysicalSize<u32>) {
        (self.config.width, self.config.height) = (size.width.max(1), size.height.max(1));
        self.surface.configure(&self.gpu.device, &self.config);
        self.window.request_redraw();
    }

    /// Fills the window with the world, as near the game's focus as that allows.
    pub fn camera(&self, game: &Game) -> Camera {
        let viewport = [self.config.width, self.config.height];
        let world = [WIDTH, HEIGHT].map(|side| side as f32);
        let zoom = (viewport[0] as f32 / world[0]).max(viewport[1] as f32 / world[1]);
        let center = [0, 1].map(|i| {
            let half = viewport[i] as f32 / zoom / 2.0;
            ((game.focus[i] * zoom).round() / zoom).max(half).min(world[i] - half)
        });
        Camera::new(center.map(f64::from), zoom, viewport)
    }

    /// A tick for each input. One encoder and one submit, with no wait for the GPU.
    pub fn step_and_draw(
        &mut self,
        game: &mut Game,
        inputs: impl Iterator<Item = Input>,
    ) -> Result {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        for input in inputs {
            game.tick(input, &mut encoder)?;
        }
        let frame = match self.surface.get_current_texture() {
            Success(frame) | Suboptimal(frame) => Some(frame),
            Outdated | Lost => {
                self.resize(self.window.inner_size());
                None
            }
            _ => None,
        };
        if let Some(frame) = &frame {
            self.draw(game, &mut encoder, &frame.texture)?;
        }
        self.gpu.queue.submit([encoder.finish()]);
        if let Some(frame) = frame {
            self.gpu.queue.present(frame);
        }
        self.window.request_redraw();
        Ok(())
    }

    fn draw(
        &mut self,
        game: &Game,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
    ) -> Result {
        let camera = self.camera(game);
        let [behind, in_front] = scene::sprites(game);
        self.terrain.prepare(&self.gpu.queue, encoder, &game.world, &camera)?;
        self.sky.look(&self.gpu.queue, &camera, game.age);
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            ..Default::default()
        });
        self.sky.draw(&mut pass);
        self.sprites.draw(&mut pass, &self.terrain, &camera, &behind)?;
        self.terrain.draw(&mut pass);
        self.sprites.draw(&mut pass, &self.terrain, &camera, &in_front)?;
        Ok(())
    }

    /// Draws the frame again, into a PNG file.
    pub fn wait_screenshot(&mut self, game: &Game, path: &Path) -> Result {
        let Gpu { device, queue, .. } = self.gpu.clone();
        let wgpu::SurfaceConfiguration { width, height, format, .. } = self.config;
        let picture = Picture::wait_capture(&device, &queue, format, [width, height], |target| {
            let mut encoder = device.create_command_encoder(&Default::default());
            self.draw(game, &mut encoder, target).map(|()| _ = queue.submit([encoder.finish()]))
        })?;
        Ok(files::save_png(path, &picture)?)
    }
}
