//! Bind groups and their layouts, with bindings numbered in order from 0.

const LABEL: Option<&str> = Some("grainfall");

/// A buffer's binding, with no least size if `bytes` is 0.
pub fn buffer_type(
    ty: wgpu::BufferBindingType,
    has_dynamic_offset: bool,
    bytes: usize,
) -> wgpu::BindingType {
    wgpu::BindingType::Buffer {
        ty,
        has_dynamic_offset,
        min_binding_size: wgpu::BufferSize::new(bytes as u64),
    }
}

pub fn bind_group_layout(
    device: &wgpu::Device,
    visibility: wgpu::ShaderStages,
    types: &[wgpu::BindingType],
) -> wgpu::BindGroupLayout {
    layout_by_stages(device, types.iter().map(|&ty| (visibility, ty)))
}

pub fn layout_by_stages(
    device: &wgpu::Device,
    types: impl Iterator<Item = (wgpu::ShaderStages, wgpu::BindingType)>,
) -> wgpu::BindGroupLayout {
    let entry = |(binding, (visibility, ty))| wgpu::BindGroupLayoutEntry {
        binding,
        visibility,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: LABEL,
        entries: &entries,
    })
}

pub fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entry = |(binding, resource)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = (0..).zip(resources).map(entry).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: LABEL, layout, entries: &entries })
}
