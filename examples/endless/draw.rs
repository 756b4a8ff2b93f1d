//! Draws a frame, for a window or a screenshot.

use crate::state::Session;
use crate::{DVec2, Result, level::VIEW, scene};
use grainfall::render::{Camera, Lighting, Options, Renderer, Sprite, SpriteRenderer};
use grainfall::{Gpu, wgpu};

pub struct Painter {
    pub gpu: Gpu,
    cells: Renderer,
    sprites: SpriteRenderer,
}

/// It fills the viewport, and shows no more than the window is sure to hold.
pub fn camera(center: DVec2, viewport: [u32; 2]) -> Camera {
    let [across, down] = [0, 1].map(|k| viewport[k] as f32 / VIEW[k] as f32);
    Camera::new(center.into(), across.max(down), viewport)
}

impl Painter {
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat, session: &mut dyn Session) -> Result<Self> {
        session.world().show_on(&gpu.device, &gpu.queue)?;
        let mut cells = Renderer::new(session.world(), Options::new(format))?;
        cells.set_lighting(Lighting::default().with_horizon(32));
        Ok(Self { gpu, sprites: SpriteRenderer::new(&cells, Options::new(format))?, cells })
    }

    pub fn draw(&mut self, session: &dyn Session, target: &wgpu::Texture) -> Result {
        let (view, queue) = (session.view(), &self.gpu.queue);
        let center = view.as_ref().map_or(DVec2::ZERO, |view| view.me.at);
        let camera = camera(center, [target.width(), target.height()]);
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let mut sprites = vec![Sprite::text("Joining...", [255; 3]).on_screen([0.5; 2], [0.0; 2])];
        if let Some(view) = view {
            self.cells.set_lights(&scene::lights(&view));
            self.cells.prepare(queue, &mut encoder, view.world, &camera)?;
            sprites = scene::sprites(&view);
        }
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            ..Default::default()
        });
        self.cells.draw(&mut pass);
        self.sprites.draw(&mut pass, &self.cells, &camera, &sprites)?;
        drop(pass);
        queue.submit([encoder.finish()]);
        Ok(())
    }
}
