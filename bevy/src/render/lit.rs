//! A material for 2D meshes that takes the light of the sand worlds.

use crate::SandLightMap;
use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;
use bevy::sprite_render::{AlphaMode2d, Material2d};

/// Like `ColorMaterial`, but dark in a cave and bright by a lamp. It suits one camera, whose [`SandLightMap`] it reads.
#[derive(Asset, AsBindGroup, TypePath, Clone, Debug)]
pub struct SandLitMaterial {
    /// It multiplies the texture.
    #[uniform(0)]
    pub color: LinearRgba,
    /// Without one, the mesh is all in its colour.
    #[texture(1)]
    #[sampler(2)]
    pub texture: Option<Handle<Image>>,
    #[texture(3)]
    #[sampler(4)]
    light: Handle<Image>,
}

impl SandLitMaterial {
    /// A material of one colour.
    pub fn new(color: impl Into<LinearRgba>, map: &SandLightMap) -> Self {
        Self { color: color.into(), texture: None, light: map.image().clone() }
    }
}

impl Material2d for SandLitMaterial {
    fn fragment_shader() -> ShaderRef {
        "embedded://bevy_grainfall/render/lit.wesl".into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}
