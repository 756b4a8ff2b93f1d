//! What every drawing pass reads: bind groups 0 and 1 of `shaders/render/common.wgsl`.

use super::cell_reader::CellGroup;
use super::frame::{BODIES, COLORED, Frame, HAS_HEAT};
use super::looks::Looks;
use super::pipelines::LABEL;
use super::sources::{MOST_SOURCES, Source};
use crate::engine::gpu::bindings::{bind_group, buffer_type, layout_by_stages};
use crate::engine::gpu::buffer;
use crate::layout::payload::{COLOR, HEAT};
use crate::{Result, WorldView};
use wgpu::{BufferBindingType, ShaderStages};

const STAGES: ShaderStages = ShaderStages::FRAGMENT.union(ShaderStages::COMPUTE);

/// The part that a renderer keeps from one world to the next.
#[derive(Debug)]
pub struct Inputs {
    pub cell_layout: wgpu::BindGroupLayout,
    pub layout: wgpu::BindGroupLayout,
    pub frame: wgpu::Buffer,
    pub looks: wgpu::Buffer,
    pub sources: wgpu::Buffer,
    pub sampler: wgpu::Sampler,
}

impl Inputs {
    pub fn new(device: &wgpu::Device) -> Self {
        let sizes = [size_of::<Frame>(), size_of::<Looks>(), MOST_SOURCES * size_of::<Source>()];
        let [frame, looks, sources] = sizes.map(|bytes| uniform_buffer(device, bytes));
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            label: LABEL,
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let [uniform, storage] =
            [BufferBindingType::Uniform, BufferBindingType::Storage { read_only: true }]
                .map(|ty| buffer_type(ty, false, 0));
        let filtering = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering);
        // Not every device lets a vertex shader read storage.
        let stages = [STAGES | ShaderStages::VERTEX, STAGES, STAGES, STAGES, STAGES];
        let layout = layout_by_stages(
            device,
            stages.into_iter().zip([uniform, uniform, filtering, storage, uniform]),
        );
        Self {
            cell_layout: CellGroup::layout(device, STAGES),
            layout,
            frame,
            looks,
            sources,
            sampler,
        }
    }
}

pub fn uniform_buffer(device: &wgpu::Device, bytes: usize) -> wgpu::Buffer {
    buffer(
        device,
        "grainfall draw",
        bytes as u64,
        wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
    )
}

/// The groups for one world.
#[derive(Debug)]
pub struct Bound {
    /// By these a world's first body is noticed.
    owners: Option<wgpu::Buffer>,
    /// Those bits of the frame's flags that say which buffers are there.
    pub flags: u32,
    pub cells: CellGroup,
    pub group: wgpu::BindGroup,
}

impl Bound {
    pub fn new(view: &WorldView, inputs: &Inputs) -> Result<Self> {
        let cells = view.cells();
        // The strips stand in for owners that are not there, since no cell then sends a shader to them.
        let (owners, colored) = (cells.owners.as_ref(), cells.words.slot(COLOR).is_some());
        let resources = [
            inputs.frame.as_entire_binding(),
            inputs.looks.as_entire_binding(),
            wgpu::BindingResource::Sampler(&inputs.sampler),
            owners.unwrap_or(&cells.strips).as_entire_binding(),
            inputs.sources.as_entire_binding(),
        ];
        Ok(Self {
            owners: owners.cloned(),
            flags: (u32::from(colored) * COLORED)
                | (u32::from(owners.is_some()) * BODIES)
                | (u32::from(cells.words.contains(HEAT) || view.materials().has_heat()) * HAS_HEAT),
            cells: CellGroup::new(view, &inputs.cell_layout)?,
            group: bind_group(view.device(), &inputs.layout, resources),
        })
    }

    pub fn is_of(&self, view: &WorldView) -> bool {
        self.owners == view.cells().owners && self.cells.is_of(view)
    }
}
