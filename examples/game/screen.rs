//! The camera and the frame.

use crate::level::{HEIGHT, WIDTH};
use crate::play::Game;
use crate::sky::Sky;
use crate::{Result, scene};
use grainfall::render::{Camera, Lighting, Options, Picture, Renderer, SpriteRenderer};
use grainfall::{Gpu, files, wgpu};
use std::path::Path;

pub struct Screen {
    pub gpu: Gpu,
    format: wgpu::TextureFormat,
    terrain: Renderer,
    sprites: SpriteRenderer,
    sky: Sky,
}

/// Fills the viewport with the world, as near the game's focus as that allows.
pub fn camera(game: &Game, viewport: [u32; 2]) -> Camera {
    let world = [WIDTH, HEIGHT].map(|side| side as f32);
    let zoom = (viewport[0] as f32 / world[0]).max(viewport[1] as f32 / world[1]);
    let center = [0, 1].map(|i| {
        let half = viewport[i] as f32 / zoom / 2.0;
        ((game.focus[i] * zoom).round() / zoom).max(half).min(world[i] - half)
    });
    Camera::new(center.map(f64::from), zoom, viewport)
}

impl Screen {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, game: &Game) -> Result<Self> {
        let mut terrain = Renderer::new(&game.world, Options::new(format).with_transparent_air())?;
        // The art should show even in the caves.
        terrain.set_lighting(Lighting::default().with_least_light(0.6));
        let sprites = SpriteRenderer::new(&terrain, Options::new(format))?;
        Ok(Self { gpu: gpu.clone(), format, terrain, sprites, sky: Sky::new(&gpu.device, format) })
    }

    pub fn draw(&mut self, game: &Game, target: &wgpu::Texture) -> Result {
        let (camera, queue) = (camera(game, [target.width(), target.height()]), &self.gpu.queue);
        let [behind, in_front] = scene::sprites(game);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.terrain.prepare(queue, &mut encoder, &game.world, &camera)?;
        self.sky.look(queue, &camera, game.age);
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
        drop(pass);
        queue.submit([encoder.finish()]);
        Ok(())
    }

    pub fn wait_screenshot(&mut self, game: &Game, size: [u32; 2], path: &Path) -> Result {
        let (Gpu { device, queue, .. }, format) = (self.gpu.clone(), self.format);
        let picture =
            Picture::wait_capture(&device, &queue, format, size, |to| self.draw(game, to));
        Ok(files::save_png(path, &picture?)?)
    }
}
