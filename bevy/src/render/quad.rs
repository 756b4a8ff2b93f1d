//! Puts the pictures among the sprites.

use super::pictures::Pictures;
use bevy::asset::load_embedded_asset;
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::ecs::query::ROQueryItem;
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::{Read, SRes};
use bevy::math::FloatOrd;
use bevy::mesh::{
    MeshAttributeCompressionFlags, MeshVertexBufferLayout, MeshVertexBufferLayoutRef,
};
use bevy::prelude::*;
use bevy::render::render_phase::{
    DrawFunctions, PhaseItem, PhaseItemExtraIndex, RenderCommand, RenderCommandResult,
    SetItemPipeline, TrackedRenderPass, ViewSortedRenderPhases,
};
use bevy::render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer};
use bevy::render::render_resource::{
    BindGroupLayoutDescriptor, BindGroupLayoutEntries, PipelineCache, RenderPipelineDescriptor,
    Sampler, ShaderType, SpecializedMeshPipeline, SpecializedRenderPipeline,
    SpecializedRenderPipelines,
};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::ExtractedView;
use bevy::sprite_render::{
    Mesh2dPipeline, Mesh2dPipelineKey, SetMesh2dViewBindGroup, ViewKeyCache,
};
use std::sync::Arc;

/// The shader's `Quad`.
#[derive(Clone, Copy, Default, PartialEq, ShaderType)]
pub struct Quad {
    pub world_from_quad: Mat4,
    pub used: Vec2,
}

#[derive(Resource)]
pub struct QuadPipeline {
    meshes: Mesh2dPipeline,
    shader: Handle<Shader>,
    pub layout: BindGroupLayoutDescriptor,
    pub sampler: Sampler,
}

pub fn init_pipeline(
    mut commands: Commands,
    meshes: Res<Mesh2dPipeline>,
    assets: Res<AssetServer>,
    device: Res<RenderDevice>,
) {
    let entries = BindGroupLayoutEntries::sequential(
        wgpu::ShaderStages::VERTEX_FRAGMENT,
        (
            uniform_buffer::<Quad>(false),
            texture_2d(wgpu::TextureSampleType::Float { filterable: true }),
            sampler(wgpu::SamplerBindingType::Filtering),
        ),
    );
    commands.insert_resource(QuadPipeline {
        meshes: meshes.clone(),
        shader: load_embedded_asset!(assets.as_ref(), "quad.wesl"),
        layout: BindGroupLayoutDescriptor::new("grainfall picture", &entries),
        sampler: device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..default()
        }),
    });
}

impl SpecializedRenderPipeline for QuadPipeline {
    type Key = Mesh2dPipelineKey;

    /// It starts from that of a blended mesh, so that samples, depth, tonemapping and the colour space
    /// are whatever Bevy makes them for this view.
    fn specialize(&self, view: Mesh2dPipelineKey) -> RenderPipelineDescriptor {
        let no_vertices =
            MeshVertexBufferLayout::new(vec![], default(), MeshAttributeCompressionFlags::empty());
        let no_vertices = MeshVertexBufferLayoutRef(Arc::new(no_vertices));
        let mut pipeline = (self.meshes)
            .specialize(view | Mesh2dPipelineKey::BLEND_ALPHA, &no_vertices)
            .expect("a 2D mesh needs no attribute");
        pipeline.label = Some("grainfall quad".into());
        pipeline.layout = vec![self.meshes.view_layout.clone(), self.layout.clone()];
        pipeline.primitive =
            wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..default() };
        pipeline.vertex.buffers.clear();
        pipeline.vertex.shader = self.shader.clone();
        pipeline.fragment.iter_mut().for_each(|fragment| fragment.shader = self.shader.clone());
        pipeline
    }
}

pub fn queue(
    easels: Res<Pictures>,
    views: Query<&ExtractedView>,
    (keys, functions): (Res<ViewKeyCache>, Res<DrawFunctions<Transparent2d>>),
    (pipeline, cache): (Res<QuadPipeline>, Res<PipelineCache>),
    mut pipelines: ResMut<SpecializedRenderPipelines<QuadPipeline>>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
) {
    let draw_function = functions.read().id::<DrawQuad>();
    for ExtractedView { retained_view_entity: view, .. } in &views {
        let Some((phase, &key)) = phases.get_mut(view).zip(keys.get(&view.main_entity)) else {
            continue;
        };
        for (&world, easel) in easels.iter() {
            if easel.pictures.contains_key(&view.main_entity.id()) {
                phase.add_transient(Transparent2d {
                    sort_key: FloatOrd(easel.z),
                    entity: (Entity::PLACEHOLDER, world.into()),
                    pipeline: pipelines.specialize(&cache, &pipeline, key),
                    draw_function,
                    batch_range: 0..1,
                    extracted_index: usize::MAX,
                    extra_index: PhaseItemExtraIndex::None,
                    indexed: false,
                });
            }
        }
    }
}

pub type DrawQuad = (SetItemPipeline, SetMesh2dViewBindGroup<0>, DrawPicture);

pub struct DrawPicture;

impl RenderCommand<Transparent2d> for DrawPicture {
    type Param = SRes<Pictures>;
    type ViewQuery = Read<ExtractedView>;
    type ItemQuery = ();

    fn render<'w>(
        item: &Transparent2d,
        view: ROQueryItem<'w, '_, Self::ViewQuery>,
        _: Option<()>,
        easels: SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let camera = view.retained_view_entity.main_entity.id();
        let easel = easels.into_inner().get(&item.main_entity().id());
        let Some(picture) = easel.and_then(|easel| easel.pictures.get(&camera)) else {
            return RenderCommandResult::Skip;
        };
        pass.set_bind_group(1, &picture.bind_group, &[]);
        pass.draw(0..4, 0..1);
        RenderCommandResult::Success
    }
}
