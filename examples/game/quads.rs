//! The game's own drawing: a sky, and coloured rectangles for everything else.

use grainfall::colliders::rapier::rapier2d::prelude::Vector;
use grainfall::render::Camera;
use grainfall::wgpu::{self, util::DeviceExt};

/// A rectangle in the world, in cells.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Quad {
    pub center: [f32; 2],
    pub size: [f32; 2],
    /// In radians, clockwise.
    pub angle: f32,
    /// sRGB and opacity.
    pub color: [u8; 4],
}

impl Quad {
    /// An upright rectangle of the colour 0xRRGGBBAA.
    pub fn new(center: Vector, size: [f32; 2], color: u32) -> Self {
        Self { center: center.into(), size, angle: 0.0, color: color.to_be_bytes() }
    }
}

pub struct Painter {
    view: wgpu::Buffer,
    bindings: wgpu::BindGroup,
    sky: wgpu::RenderPipeline,
    quads: wgpu::RenderPipeline,
}

impl Painter {
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        let module = device.create_shader_module(wgpu::include_wgsl!("quads.wgsl"));
        let view = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("view"),
            contents: bytemuck::bytes_of(&[0f32; 8]),
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
        });
        let ty = wgpu::BufferBindingType::Uniform;
        let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("view"),
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty: wgpu::BindingType::Buffer {
                    ty,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                count: None,
            }],
        });
        let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: Some("view"),
            layout: &layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: view.as_entire_binding() }],
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        });
        let pipeline = |[vertex, fragment]: [&str; 2], buffers: &[_], blend| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(fragment),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers,
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
                }),
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                multiview_mask: None,
                cache: None,
            })
        };
        const INSTANCES: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
            array_stride: size_of::<Quad>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x2, 2 => Float32, 3 => Unorm8x4],
        };
        let sky = pipeline(["cover", "sky"], &[], None);
        let quads =
            pipeline(["place", "fill"], &[Some(INSTANCES)], Some(wgpu::BlendState::ALPHA_BLENDING));
        Self { view, bindings, sky, quads }
    }

    pub fn look(&self, queue: &wgpu::Queue, camera: &Camera, tick: u32) {
        let viewport = camera.viewport.map(|pixels| pixels as f32);
        let view = [
            camera.center.map(|along| along as f32),
            viewport,
            [camera.pixels_per_cell, tick as f32],
        ];
        queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&view));
    }

    pub fn draw_sky(&self, pass: &mut wgpu::RenderPass<'_>) {
        pass.set_pipeline(&self.sky);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.draw(0..4, 0..1);
    }

    /// There must be at least one.
    pub fn draw_quads(
        &self,
        device: &wgpu::Device,
        pass: &mut wgpu::RenderPass<'_>,
        quads: &[Quad],
    ) {
        let instances = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("quads"),
            contents: bytemuck::cast_slice(quads),
            usage: wgpu::BufferUsages::VERTEX,
        });
        pass.set_pipeline(&self.quads);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.set_vertex_buffer(0, instances.slice(..));
        pass.draw(0..4, 0..quads.len() as u32);
    }
}
