//! The textures that the drawing passes hand to each other.

use super::frame::{PANEL, ZONE};
use super::pipelines::{
    COLOR_FORMAT, FLIGHT_FORMAT, HEADROOM_FORMAT, LABEL, LIGHT_FORMAT, Pipelines,
};
use crate::engine::gpu::bindings::bind_group;
use wgpu::{BufferUsages, TextureUsages};

#[derive(Debug)]
pub struct Stage {
    pub inputs: wgpu::BindGroup,
    pub outputs: Vec<wgpu::TextureView>,
}

/// The bytes in the shader's `Panel`.
pub const PANEL_BYTES: u32 = 20;

/// Its size follows the view, never the world. It keeps the last frame, for the next to draw over.
#[derive(Debug)]
pub struct Canvas {
    /// How many panels it has room for.
    pub slots: [u32; 2],
    /// For [`Pipelines::changes`], which fill `stale` with a word for each slot.
    pub changes: wgpu::BindGroup,
    pub stale: wgpu::Buffer,
    /// One for each of [`Pipelines::offscreen`].
    pub stages: [Stage; 5],
    /// The inputs of [`Pipelines::present`].
    pub shaded: wgpu::BindGroup,
}

impl Canvas {
    pub fn new(device: &wgpu::Device, pipelines: &Pipelines, slots: [u32; 2]) -> Self {
        let [panels, stale] = [(PANEL_BYTES, BufferUsages::empty()), (4, BufferUsages::VERTEX)]
            .map(|(bytes, usage)| {
                device.create_buffer(&wgpu::BufferDescriptor {
                    label: LABEL,
                    size: u64::from(bytes * slots[0] * slots[1]),
                    usage: usage | BufferUsages::STORAGE,
                    mapped_at_creation: false,
                })
            });
        let changes = [&panels, &stale].map(wgpu::Buffer::as_entire_binding);
        let changes = bind_group(device, &pipelines.changes_layout, changes);
        let view = |size, format| {
            texture(device, size, format, TextureUsages::TEXTURE_BINDING)
                .create_view(&Default::default())
        };
        let [size, zones] = [PANEL, PANEL / ZONE].map(|side| slots.map(|slots| slots * side));
        let [light, haze, soft_light, soft_haze, across, far] =
            [(); 6].map(|()| view(zones, LIGHT_FORMAT));
        let [flight, flight_nearby] = [(); 2].map(|()| view(zones, FLIGHT_FORMAT));
        let [color, headroom] = [COLOR_FORMAT, HEADROOM_FORMAT].map(|format| view(size, format));
        let inputs = |views: [&wgpu::TextureView; 4]| {
            let resources = views.map(wgpu::BindingResource::TextureView);
            bind_group(
                device,
                &pipelines.inputs_layout,
                [panels.as_entire_binding()].into_iter().chain(resources),
            )
        };
        let stage = |from, to: &[&wgpu::TextureView]| Stage {
            inputs: inputs(from),
            outputs: to.iter().copied().cloned().collect(),
        };
        // An input that a pass does not read is any texture that it does not write.
        let stages = [
            stage([&color; 4], &[&light, &haze, &flight]),
            stage([&light, &haze, &flight, &flight], &[&soft_light, &soft_haze, &flight_nearby]),
            stage([&soft_light; 4], &[&across]),
            stage([&across; 4], &[&far]),
            stage([&soft_light, &soft_haze, &far, &flight_nearby], &[&color, &headroom]),
        ];
        Self {
            slots,
            changes,
            stale,
            stages,
            shaded: inputs([&color, &headroom, &headroom, &headroom]),
        }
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
