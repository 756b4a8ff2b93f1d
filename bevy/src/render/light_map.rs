//! Fills a camera's [`SandLightMap`].

use crate::SandLightMap;
use bevy::prelude::*;
use grainfall::render::{Camera, Renderer};

const LABEL: Option<&str> = Some("grainfall light map");

pub struct LightMapper {
    pipeline: wgpu::RenderPipeline,
    matrix: wgpu::Buffer,
    group: wgpu::BindGroup,
}

impl LightMapper {
    pub fn new(device: &wgpu::Device, renderer: &Renderer) -> Self {
        let entry = bevy::render::render_resource::binding_types::uniform_buffer::<Mat4>(false);
        let own = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: LABEL,
            entries: &[entry.build(0, wgpu::ShaderStages::VERTEX)],
        });
        let matrix = device.create_buffer(&wgpu::BufferDescriptor {
            label: LABEL,
            size: size_of::<Mat4>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: LABEL,
            layout: &own,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: matrix.as_entire_binding() }],
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: LABEL,
            bind_group_layouts: &[Some(renderer.light_layout()), Some(&own)],
            immediate_size: 0,
        });
        let source = wgpu::ShaderSource::Wgsl(
            (Renderer::light_wgsl(0) + include_str!("light_map.wgsl")).into(),
        );
        let module =
            &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: LABEL, source });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: LABEL,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: default(),
                targets: &[Some(SandLightMap::FORMAT.into())],
            }),
            primitive: default(),
            depth_stencil: None,
            multisample: default(),
            multiview_mask: None,
            cache: None,
        });
        Self { pipeline, matrix, group }
    }

    /// `renderer` has been prepared for `view` in this encoder.
    pub fn draw(
        &self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        (renderer, view): (&Renderer, &Camera),
        map: &wgpu::TextureView,
        cells_from_clip: Mat3,
    ) {
        let pixels_from_cells = Mat3::from_translation(view.to_screen([0.0; 2]).into())
            * Mat3::from_scale(Vec2::splat(view.pixels_per_cell));
        let matrix = Mat4::from_mat3(pixels_from_cells * cells_from_clip).to_cols_array();
        queue.write_buffer(&self.matrix, 0, matrix.map(f32::to_le_bytes).as_flattened());
        let attachment = wgpu::RenderPassColorAttachment {
            view: map,
            depth_slice: None,
            resolve_target: None,
            ops: default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: LABEL,
            color_attachments: &[Some(attachment)],
            ..default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, renderer.light_bind_group(), &[]);
        pass.set_bind_group(1, &self.group, &[]);
        pass.draw(0..3, 0..1);
    }
}
