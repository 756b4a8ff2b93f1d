//! A kernel's bindings, its source and its compute pipeline.

use super::bindings::{bind_group, bind_group_layout, buffer_type};
use super::buffer;
use super::events::GATHER_EVENTS;
use super::generated::Generated;
use super::packet::{COPY_TILES, GATHER};
use super::tuning::Tuning;
use crate::engine::feature::Features;
use crate::engine::needs::Needs;
use crate::engine::pass::{Buffer, Kernel, Scope};
use crate::rules::Entry;
use wgpu::BufferBindingType::{self, Storage, Uniform};

/// A buffer as one kernel sees it.
pub struct Binding {
    pub buffer: Buffer,
    pub kind: BufferBindingType,
    /// Its name in the shader, if that is not its own.
    role: Option<&'static str>,
}

impl Binding {
    pub fn is_called(&self, name: &str) -> bool {
        let own = || format!("{:?}", self.buffer).eq_ignore_ascii_case(&name.replace('_', ""));
        self.role.map_or_else(own, |role| role == name)
    }
}

/// A kernel's bindings, in the order of their numbers.
pub fn bindings(kernel: &Kernel) -> impl Iterator<Item = Binding> {
    let (read, write) = (Storage { read_only: true }, Storage { read_only: false });
    let all = |kind, role| move |&buffer: &Buffer| Binding { buffer, kind, role };
    let list = if let Scope::List(list) = &kernel.scope { Some(list) } else { None };
    ([Buffer::Params, Buffer::Sizes, Buffer::Entries, Buffer::Thermals]
        .iter()
        .map(all(Uniform, None)))
    .chain(list.map(all(read, Some("list"))))
    .chain(kernel.fills.iter().map(all(write, Some("filled"))))
    .chain(kernel.reads.iter().map(all(read, None)))
    .chain(kernel.writes.iter().map(all(write, None)))
}

pub fn source(kernel: &Kernel, generated: &Generated, tuning: Tuning) -> String {
    let root = kernel.on_hardware.filter(|_| tuning == Tuning::Hardware).unwrap_or(kernel.wgsl);
    // An imported file may declare a buffer for functions that this kernel does not call. It gets a
    // number that is not in the layout.
    let mut unbound = bindings(kernel).count()..;
    crate::engine::shader::assemble(root, |directive| {
        let (keyword, rest) = directive.split_once(' ')?;
        if keyword == "import" {
            return generated.get(rest.strip_prefix("generated/")?).cloned();
        }
        let (name, _) = rest.split_once(':')?;
        let bound = bindings(kernel).enumerate().find(|(_, binding)| binding.is_called(name));
        let space = match (keyword, &bound) {
            ("uniform", _) => "uniform",
            (_, Some((_, Binding { kind: Storage { read_only: true }, .. }))) => "storage, read",
            _ => "storage, read_write",
        };
        let number = bound.map(|(number, _)| number).or_else(|| unbound.next())?;
        Some(format!("@group(0) @binding({number}) var<{space}> {rest};"))
    })
}

#[derive(Clone)]
pub struct Pipeline {
    pub layout: wgpu::BindGroupLayout,
    pub compute: wgpu::ComputePipeline,
}

impl Pipeline {
    pub fn new(
        device: &wgpu::Device,
        kernel: &Kernel,
        generated: &Generated,
        tuning: Tuning,
        cache: Option<&wgpu::PipelineCache>,
    ) -> Self {
        let label = format!("grainfall {}", kernel.name);
        let types: Vec<_> = bindings(kernel)
            .map(|binding| buffer_type(binding.kind, binding.buffer == Buffer::Params, 0))
            .collect();
        let layout = bind_group_layout(device, wgpu::ShaderStages::COMPUTE, &types);
        let compute = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&label),
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some(&label),
                bind_group_layouts: &[Some(&layout)],
                immediate_size: 0,
            })),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(&label),
                source: wgpu::ShaderSource::Wgsl(source(kernel, generated, tuning).into()),
            }),
            entry_point: Some(kernel.name),
            // No shader reads its workgroup memory before writing it, and clearing it is slow to compile.
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache,
        });
        Self { layout, compute }
    }

    /// Dispatches it with no workgroups, since some drivers finish compiling only then.
    pub fn rehearse(
        &self,
        device: &wgpu::Device,
        kernel: &Kernel,
        encoder: &mut wgpu::CommandEncoder,
    ) {
        // No binding needs more than the entries do.
        let bytes = size_of::<[Entry; 256]>() as u64;
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::STORAGE;
        let stand_ins = Vec::from_iter(
            bindings(kernel).map(|_| buffer(device, "grainfall stand-in", bytes, usage)),
        );
        let group =
            bind_group(device, &self.layout, stand_ins.iter().map(wgpu::Buffer::as_entire_binding));
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.compute);
        pass.set_bind_group(0, &group, &[0]);
        pass.dispatch_workgroups(0, 1, 1);
    }
}

/// Every kernel that a world with these needs can run, some more than once.
pub fn kernels(features: Features, needs: Needs) -> impl Iterator<Item = &'static Kernel> {
    let others = features.0.iter().flat_map(move |feature| (feature.kernels)(needs));
    [&GATHER, &COPY_TILES, &GATHER_EVENTS].into_iter().chain(others)
}
