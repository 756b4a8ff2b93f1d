//! The textures that the drawing passes hand to each other.

use super::frame::{PANEL, ray_groups};
use super::passes::{INPUTS, Layer, PASSES};
use super::pipelines::{LABEL, Pipelines};
use super::sources::MOST_SOURCES;
use crate::engine::gpu::bindings::bind_group;
use crate::engine::gpu::buffer;
use std::collections::HashMap;
use wgpu::{BufferUsages, TextureUsages};

#[derive(Debug)]
pub struct Stage {
    pub inputs: wgpu::BindGroup,
    pub outputs: Vec<wgpu::TextureView>,
}

/// The bytes in the shader's `Panel`.
pub const PANEL_BYTES: u32 = 44 + MOST_SOURCES as u32 / 8;
/// The bytes in the shader's `Ray`.
pub const RAY_BYTES: u32 = 8;

const DRAW_BYTES: u32 = size_of::<wgpu::util::DrawIndirectArgs>() as u32;

/// Its size follows the view, never the world. It keeps the last frame, for the next to draw over.
#[derive(Debug)]
pub struct Canvas {
    /// How many panels it has room for.
    pub slots: [u32; 2],
    /// For [`Pipelines::changes`], which list the slots that each pass must draw in `stale`.
    pub changes: wgpu::BindGroup,
    stale: wgpu::Buffer,
    /// The rays of daylight, which are cleared for each frame.
    pub rays: wgpu::Buffer,
    /// One for each of [`PASSES`].
    pub stages: Vec<Stage>,
    /// The inputs of [`Pipelines::present`].
    pub composed: wgpu::BindGroup,
    /// What lights sprites.
    pub light: wgpu::TextureView,
}

impl Canvas {
    pub fn new(device: &wgpu::Device, pipelines: &Pipelines, slots: [u32; 2]) -> Self {
        let [panels, stale, rays] = [
            (PANEL_BYTES * slots[0] * slots[1], BufferUsages::empty()),
            (
                PASSES.len() as u32 * (DRAW_BYTES + 4 * slots[0] * slots[1]),
                BufferUsages::VERTEX | BufferUsages::INDIRECT,
            ),
            (RAY_BYTES * 3 * 64 * ray_groups(slots), BufferUsages::COPY_DST),
        ]
        .map(|(bytes, usage)| {
            buffer(device, "grainfall draw", bytes.into(), usage | BufferUsages::STORAGE)
        });
        let changes = [&panels, &rays, &stale].map(wgpu::Buffer::as_entire_binding);
        let changes = bind_group(device, &pipelines.changes_layout, changes);
        let made = PASSES.iter().flat_map(|pass| pass.outputs).map(|&layer| {
            let size = slots.map(|slots| slots * PANEL / layer.texels());
            let texture = texture(device, size, layer.format(), TextureUsages::TEXTURE_BINDING);
            (layer, texture.create_view(&Default::default()))
        });
        let views: HashMap<_, _> = made.collect();
        let inputs = |layers: &[Layer], writes: &[Layer]| {
            // An input that a pass does not read is any texture that it does not write.
            let spare =
                if writes.contains(&Layer::Picture) { Layer::Paint } else { Layer::Picture };
            let layers = layers.iter().chain(std::iter::repeat(&spare)).take(INPUTS);
            let textures = layers.map(|layer| wgpu::BindingResource::TextureView(&views[layer]));
            let buffers = [&panels, &rays].map(wgpu::Buffer::as_entire_binding);
            bind_group(device, &pipelines.inputs_layout, buffers.into_iter().chain(textures))
        };
        let stages = PASSES.iter().map(|pass| Stage {
            inputs: inputs(pass.inputs, pass.outputs),
            outputs: pass.outputs.iter().map(|layer| views[layer].clone()).collect(),
        });
        let (stages, composed) = (stages.collect(), inputs(&[Layer::Picture, Layer::Traits], &[]));
        Self {
            slots,
            changes,
            stale,
            rays,
            stages,
            composed,
            light: views[&Layer::LooseLight].clone(),
        }
    }

    /// Draws the slots that are stale for pass `number`.
    pub fn draw_stale(&self, pass: &mut wgpu::RenderPass<'_>, number: u32) {
        let list = DRAW_BYTES * PASSES.len() as u32 + 4 * number * self.slots[0] * self.slots[1];
        pass.set_vertex_buffer(0, self.stale.slice(u64::from(list)..));
        pass.draw_indirect(&self.stale, (DRAW_BYTES * number).into());
    }
}

/// A render target that also has `usage`.
pub fn texture(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: TextureUsages,
) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: LABEL,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    })
}

/// Begins a pass over `targets`.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    targets: &[wgpu::TextureView],
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let attachment = |view| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        })
    };
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &targets.iter().map(attachment).collect::<Vec<_>>(),
        ..Default::default()
    })
}
