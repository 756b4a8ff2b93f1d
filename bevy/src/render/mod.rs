//! Draws each world as a quad in the transparent 2D phase.
//!
//! The library draws only upright, and knows nothing of depth or tonemapping. So it draws what each camera
//! sees into a texture at that camera's resolution, and the quad places that like any sprite.

mod framing;
mod gate;
mod light_map;
mod lit;
mod pictures;
mod quad;

pub use lit::SandLitMaterial;

use bevy::asset::embedded_asset;
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::prelude::*;
use bevy::render::render_phase::AddRenderCommand;
use bevy::render::render_resource::SpecializedRenderPipelines;
use bevy::render::{GpuResourceAppExt, Render, RenderApp, RenderStartup, RenderSystems};
use bevy::sprite_render::{Material2dPlugin, init_mesh_2d_pipeline};

pub fn plugin(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    embedded_asset!(app, "quad.wesl");
    embedded_asset!(app, "lit.wesl");
    bevy::shader::load_shader_library!(app, "output.wesl");
    app.add_plugins((gate::plugin, Material2dPlugin::<SandLitMaterial>::default()));
    app.sub_app_mut(RenderApp)
        .init_gpu_resource::<pictures::Pictures>()
        .init_gpu_resource::<SpecializedRenderPipelines<quad::QuadPipeline>>()
        .add_render_command::<Transparent2d, quad::DrawQuad>()
        .add_systems(RenderStartup, quad::init_pipeline.after(init_mesh_2d_pipeline))
        .add_systems(ExtractSchedule, pictures::draw)
        .add_systems(Render, quad::queue.in_set(RenderSystems::Queue));
}
