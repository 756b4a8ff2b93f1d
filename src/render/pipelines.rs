//! The drawing shader and its pipelines.

use super::frame::{
    BODIES, COLORED, GLOW_REACH, HAS_HEAT, HEAT_VIEW, HORIZON, LINEAR_TARGET, PANEL, PANEL_REACH,
    RAY_PIECE, TRANSPARENT_AIR, WINDOW, ZONE,
};
use super::looks::{CHOSEN, FIXED, GLOWS, OPAQUE, style};
use super::passes::{self, INPUTS, PASSES};
use super::sources::{MOST_SOURCES, OF_BLAST};
use super::{CellReader, Options};
use crate::Look;
use crate::engine::feature::constants;
use crate::engine::gpu::bindings::{bind_group_layout, buffer_type};
use crate::engine::shader::{assemble, wgsl};

pub const LABEL: Option<&str> = Some("grainfall draw");

pub const TEXTURE: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

fn source() -> String {
    let styles = Look::all()
        .map(|look| format!("const {} = {}u;\n", look.name().to_uppercase(), style(look)));
    let styles: String = styles.collect();
    let numbers = [
        constants!("": ZONE, GLOW_REACH, PANEL, PANEL_REACH, RAY_PIECE, MOST_SOURCES, OF_BLAST, PASSES = PASSES.len()),
        constants!("u": TRANSPARENT_AIR, LINEAR_TARGET, COLORED, BODIES, WINDOW, HAS_HEAT, HEAT_VIEW, HORIZON),
        constants!("u": GLOWS, CHOSEN, OPAQUE, FIXED, AIR = 0),
        passes::wgsl(),
    ]
    .concat();
    assemble(wgsl!("render/present"), |directive| match directive {
        "import generated/cell_reader" => Some(CellReader::wgsl(0)),
        "import generated/numbers" => Some(format!("{styles}{numbers}")),
        _ => None,
    })
}

/// Bind group 0 holds the cells, 1 the frame, and 2 the panels and what else a pass takes or fills.
#[derive(Debug)]
pub struct Pipelines {
    pub inputs_layout: wgpu::BindGroupLayout,
    pub changes_layout: wgpu::BindGroupLayout,
    /// `cast_daylight`, `compare`, `spread_changes` and `find_stale`.
    pub changes: [wgpu::ComputePipeline; 4],
    /// One for each of [`PASSES`], which `prepare` records after those.
    pub offscreen: Vec<wgpu::RenderPipeline>,
    pub present: wgpu::RenderPipeline,
}

impl Pipelines {
    pub fn new(
        device: &wgpu::Device,
        cells: &wgpu::BindGroupLayout,
        frame: &wgpu::BindGroupLayout,
        options: Options,
    ) -> Self {
        let storage = buffer_type(wgpu::BufferBindingType::Storage { read_only: false }, false, 0);
        let inputs = [&[storage; 2][..], &[TEXTURE; INPUTS]].concat();
        let inputs_layout = bind_group_layout(device, wgpu::ShaderStages::FRAGMENT, &inputs);
        let changes_layout = bind_group_layout(device, wgpu::ShaderStages::COMPUTE, &[storage; 3]);
        let [layout, compute_layout] = [&inputs_layout, &changes_layout].map(|own| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: LABEL,
                bind_group_layouts: &[cells, frame, own].map(Some),
                immediate_size: 0,
            })
        });
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: LABEL,
            source: wgpu::ShaderSource::Wgsl(source().into()),
        });
        let changes = ["cast_daylight", "compare", "spread_changes", "find_stale"].map(|name| {
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(name),
                layout: Some(&compute_layout),
                module: &module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                cache: None,
            })
        });
        let stale = [Some(wgpu::VertexBufferLayout {
            array_stride: 4,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Uint32],
        })];
        let pipeline = |name, targets: &[Option<wgpu::ColorTargetState>], count, depth_stencil| {
            let (vertex, buffers) =
                if name == "present" { ("cover", &[][..]) } else { ("cover_stale", &stale[..]) };
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers,
                },
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil,
                multisample: wgpu::MultisampleState { count, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(name),
                    compilation_options: Default::default(),
                    targets,
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let offscreen = PASSES.iter().map(|pass| {
            let targets = pass.outputs.iter().map(|layer| Some(layer.format().into()));
            pipeline(pass.name, &Vec::from_iter(targets), 1, None)
        });
        let offscreen = offscreen.collect();

        let (target, depth) = targets(device, options);
        let present = pipeline("present", &[Some(target)], options.samples, depth);
        Self { inputs_layout, changes_layout, changes, offscreen, present }
    }
}

/// How a pipeline meets the game's pass: it blends where the format allows, and leaves any depth alone.
pub fn targets(
    device: &wgpu::Device,
    options: Options,
) -> (wgpu::ColorTargetState, Option<wgpu::DepthStencilState>) {
    let features = options.format.guaranteed_format_features(device.features()).flags;
    let blend = features
        .contains(wgpu::TextureFormatFeatureFlags::BLENDABLE)
        .then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let depth = options.depth_format.map(|format| wgpu::DepthStencilState {
        format,
        depth_write_enabled: format.has_depth_aspect().then_some(false),
        depth_compare: format.has_depth_aspect().then_some(wgpu::CompareFunction::Always),
        stencil: Default::default(),
        bias: Default::default(),
    });
    (wgpu::ColorTargetState { blend, ..options.format.into() }, depth)
}

#[cfg(test)]
mod tests {
    use crate::render::{
        canvas::{PANEL_BYTES, RAY_BYTES},
        frame::Frame,
        sources::Source,
    };
    use naga::back::{glsl, hlsl, msl, spv};
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    use std::mem::offset_of;

    fn parse() -> naga::Module {
        let source = super::source();
        naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)))
    }

    #[test]
    fn the_shader_is_valid_in_every_language() {
        let module = parse();
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        let info = validator.validate(&module).unwrap();
        spv::write_vec(&module, &info, &Default::default(), None).unwrap();
        let metal = msl::Options { lang_version: (2, 0), ..Default::default() };
        msl::write_string(&module, &info, &metal, &Default::default()).unwrap();
        hlsl::Writer::new(&mut String::new(), &Default::default(), &Default::default())
            .write(&module, &info, None)
            .unwrap();
        assert_eq!(module.entry_points.len(), 7 + super::PASSES.len());
        for entry in &module.entry_points {
            let pipeline = glsl::PipelineOptions {
                shader_stage: entry.stage,
                entry_point: entry.name.clone(),
                multiview: None,
            };
            let (mut text, options) = (String::new(), Default::default());
            glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())
                .and_then(|mut writer| writer.write())
                .unwrap();
        }
    }

    #[test]
    fn frame_has_one_layout_in_rust_and_wgsl() {
        macro_rules! offsets {
            ($($field:ident)*) => { [$((stringify!($field), offset_of!(Frame, $field))),*] };
        }
        let module = parse();
        let named = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some("Frame"));
        let naga::TypeInner::Struct { members, span } = &named.unwrap().1.inner else {
            panic!("Frame is not a struct");
        };
        let found: Vec<_> =
            members.iter().map(|m| (m.name.as_deref().unwrap(), m.offset as usize)).collect();
        let expected = offsets!(
            first_texel slots texels viewport corner world_end origin texels_per_pixel step tick flags edition
            sources horizon daylight least_light
        );
        assert_eq!(found, expected);
        assert_eq!(*span as usize, size_of::<Frame>());
        for (name, bytes) in
            [("Panel", PANEL_BYTES), ("Ray", RAY_BYTES), ("Source", size_of::<Source>() as u32)]
        {
            let found = module.types.iter().find(|(_, ty)| ty.name.as_deref() == Some(name));
            assert_eq!(found.unwrap().1.inner.size(module.to_ctx()), bytes, "{name}");
        }
    }
}
