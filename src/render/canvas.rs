//! The textures that the drawing passes hand to each other.

use super::frame::zones_around;
use super::pipelines::{
    COLOR_FORMAT, FLIGHT_FORMAT, HEADROOM_FORMAT, LABEL, LIGHT_FORMAT, Pipelines,
};
use crate::gpu::bindings::bind_group;
use wgpu::TextureUsages;

#[derive(Debug)]
pub struct Stage {
    pub inputs: wgpu::BindGroup,
    pub outputs: Vec<wgpu::TextureView>,
}

/// Its size follows the view, never the world. A frame uses the top left corner of each texture.
#[derive(Debug)]
pub struct Canvas {
    /// How many texels it has room for.
    pub size: [u32; 2],
    /// One for each of [`Pipelines::offscreen`].
    pub stages: [Stage; 5],
    /// The inputs of [`Pipelines::present`].
    pub shaded: wgpu::BindGroup,
}

impl Canvas {
    pub fn new(device: &wgpu::Device, pipelines: &Pipelines, size: [u32; 2]) -> Self {
        let view = |size, format| {
            texture(device, size, format, TextureUsages::TEXTURE_BINDING)
                .create_view(&Default::default())
        };
        let zones = size.map(|texels| zones_around(texels, 1));
        let [light, haze, soft_light, soft_haze] = [(); 4].map(|()| view(zones, LIGHT_FORMAT));
        let [flight, flight_nearby] = [(); 2].map(|()| view(zones, FLIGHT_FORMAT));
        let [color, headroom] = [COLOR_FORMAT, HEADROOM_FORMAT].map(|format| view(size, format));
        // The survey's light and haze are free again once they have been softened.
        let (across, far) = (&light, &haze);
        let inputs = |views: [&wgpu::TextureView; 4]| {
            let resources = views.map(wgpu::BindingResource::TextureView);
            bind_group(device, &pipelines.inputs_layout, resources)
        };
        let stage = |from, to: &[&wgpu::TextureView]| Stage {
            inputs: inputs(from),
            outputs: to.iter().copied().cloned().collect(),
        };
        // An input that a pass does not read is any texture that it does not write.
        let stages = [
            stage([&color; 4], &[&light, &haze, &flight]),
            stage([&light, &haze, &flight, &flight], &[&soft_light, &soft_haze, &flight_nearby]),
            stage([&soft_light; 4], &[across]),
            stage([across; 4], &[far]),
            stage([&soft_light, &soft_haze, far, &flight_nearby], &[&color, &headroom]),
        ];
        Self { size, stages, shaded: inputs([&color, &headroom, &headroom, &headroom]) }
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

/// Begins a pass that clears `targets` and draws in their top left corner.
pub fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    targets: &[wgpu::TextureView],
    [width, height]: [u32; 2],
) -> wgpu::RenderPass<'a> {
    let attachment = |view| {
        Some(wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })
    };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &targets.iter().map(attachment).collect::<Vec<_>>(),
        ..Default::default()
    });
    pass.set_viewport(0.0, 0.0, width as f32, height as f32, 0.0, 1.0);
    pass
}
