//! Draws sprites in the game's pass.

use super::frame::LINEAR_TARGET;
use super::{Camera, Options, Renderer, Sprite, pipelines};
use crate::Result;
use crate::base::error::check_range;
use crate::engine::shader::wgsl;
use wgpu::util::DeviceExt;

/// The cells of art and text in one call. Their buffer is well within any device's limit.
const MOST_PATCHES: usize = 1 << 22;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Instance {
    corner: [f32; 2],
    sides: [[f32; 2]; 2],
    color: [u8; 4],
    lit: f32,
}

const INSTANCES: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Instance>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![
        0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Unorm8x4, 4 => Float32
    ],
};

/// Draws [`Sprite`]s, for a game that has no sprites of its own. Each cell of a sprite is a quad, so this suits
/// characters and a HUD, and not large pictures.
#[derive(Debug)]
pub struct SpriteRenderer {
    pipeline: wgpu::RenderPipeline,
}

impl SpriteRenderer {
    /// Makes one for a pass that `options` describe, on the device of `renderer`. Call it while loading.
    ///
    /// # Errors
    /// If the device cannot run such a pass, or is lost.
    pub fn new(renderer: &Renderer, options: Options) -> Result<Self> {
        let device = &renderer.guard.device;
        options.check(device)?;
        renderer.guard.catching(|| {
            let source = Renderer::light_wgsl(0) + wgsl!("render/sprites");
            let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some("sprites"),
                source: wgpu::ShaderSource::Wgsl(source.into()),
            });
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(renderer.light_layout())],
                ..Default::default()
            });
            let (target, depth_stencil) = pipelines::targets(device, options);
            let linear = options.flags() & LINEAR_TARGET != 0;
            let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("sprites"),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some("place"),
                    compilation_options: Default::default(),
                    buffers: &[Some(INSTANCES)],
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(if linear { "fill_linear" } else { "fill_encoded" }),
                    compilation_options: Default::default(),
                    targets: &[Some(target)],
                }),
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil,
                multisample: wgpu::MultisampleState {
                    count: options.samples,
                    ..Default::default()
                },
                multiview_mask: None,
                cache: None,
            });
            Ok(Self { pipeline })
        })
    }

    /// Draws sprites in order, in the light and with the `camera` that `renderer` was prepared with. It replaces the pass's pipeline,
    /// its bind group 0 and its vertex buffer 0.
    ///
    /// # Errors
    /// If the camera is not valid, the sprites have more than 4 million cells, or the device is lost.
    pub fn draw(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        renderer: &Renderer,
        camera: &Camera,
        sprites: &[Sprite],
    ) -> Result<()> {
        camera.check()?;
        let count = sprites.iter().map(|sprite| sprite.patches.len()).sum();
        check_range("the number of cells in some sprites", count, 0..=MOST_PATCHES)?;
        if count == 0 {
            return Ok(());
        }
        let all = Vec::from_iter(sprites.iter().flat_map(|sprite| instances(sprite, camera)));
        let buffer = renderer.guard.catching(|| {
            Ok(renderer.guard.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("sprites"),
                contents: bytemuck::cast_slice(&all),
                usage: wgpu::BufferUsages::VERTEX,
            }))
        })?;
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, renderer.light_bind_group(), &[]);
        pass.set_vertex_buffer(0, buffer.slice(..));
        pass.draw(0..4, 0..count as u32);
        Ok(())
    }
}

fn instances(sprite: &Sprite, camera: &Camera) -> impl Iterator<Item = Instance> {
    let pixel = [2.0 / camera.viewport[0] as f32, -2.0 / camera.viewport[1] as f32];
    let [origin, across, down] =
        sprite.on_viewport(camera).map(|pixels| [0, 1].map(|k| pixels[k] * pixel[k]));
    let opacity = (sprite.opacity * 255.0).round() as u8;
    sprite.patches.iter().map(move |patch| {
        let ([x, y], [width, height], [red, green, blue]) = (patch.corner, patch.size, patch.color);
        Instance {
            corner: [0, 1].map(|k| [-1.0, 1.0][k] + origin[k] + across[k] * x + down[k] * y),
            sides: [across.map(|along| along * width), down.map(|along| along * height)],
            color: [red, green, blue, opacity],
            lit: sprite.lit.into(),
        }
    })
}
