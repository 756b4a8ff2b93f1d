//! The bind group and the WGSL through which a game's sprites read the light.

use super::frame::{Frame, PANEL};
use super::inputs::uniform_buffer;
use super::pipelines::TEXTURE;
use crate::engine::gpu::bindings::{bind_group, bind_group_layout, buffer_type};
use crate::engine::shader::wgsl;
use wgpu::BindingResource;

/// The shader's `grainfall_own_Lighting`, in pairs.
type Uniform = [[f32; 2]; 6];

#[derive(Debug)]
pub struct LightGroup {
    pub layout: wgpu::BindGroupLayout,
    pub group: wgpu::BindGroup,
    uniform: wgpu::Buffer,
}

impl LightGroup {
    pub fn wgsl(group: u32) -> String {
        let source = [wgsl!("render/light_reader"), wgsl!("render/brightness")].concat();
        format!("const grainfall_own_LIGHT_GROUP = {group}u;\n{source}")
    }

    pub fn new(device: &wgpu::Device, light: &wgpu::TextureView, sampler: &wgpu::Sampler) -> Self {
        let filtering = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        let types = [buffer_type(wgpu::BufferBindingType::Uniform, false, 0), TEXTURE, filtering];
        let layout = bind_group_layout(device, wgpu::ShaderStages::VERTEX_FRAGMENT, &types);
        let uniform = uniform_buffer(device, size_of::<Uniform>());
        let resources = [
            uniform.as_entire_binding(),
            BindingResource::TextureView(light),
            BindingResource::Sampler(sampler),
        ];
        Self { group: bind_group(device, &layout, resources), layout, uniform }
    }

    /// Without a `frame`, sprites are in plain daylight.
    pub fn write(&self, queue: &wgpu::Queue, frame: Option<&Frame>, levels: [f32; 2]) {
        let along = |frame: &Frame, i: usize| {
            let side = frame.slots[i] * PANEL;
            let first = (frame.first_texel[i] as u32 % side) as f32;
            [frame.texels_per_pixel, first + frame.corner[i], first, first + frame.texels[i]]
                .map(|texels| texels / side as f32)
        };
        let [x, y] = [0, 1].map(|i| frame.map_or([0.0; 4], |frame| along(frame, i)));
        let [scale, offset, low, high] = [0, 1, 2, 3].map(|field| [x[field], y[field]]);
        let uniform: Uniform = [scale, offset, low, high, levels, [frame.is_some().into(), 0.0]];
        queue.write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
    }
}
