//! Lamps, and the image from which sprites read the light.

use crate::SandWorld;
use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension};
use grainfall::render::Light;
use std::f32::consts::TAU;

/// A light in every sand world, at its entity's place. Write it with `..default()`, as it may gain fields.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone, Debug, Default, PartialEq)]
#[require(Transform, Visibility)]
pub struct SandLight {
    /// Its alpha is ignored.
    pub color: Color,
    /// The distance at which it has faded to nothing, in cells, up to 120.
    pub reach: f32,
    /// From 0 to 16.
    pub intensity: f32,
    /// The whole angle in radians of its cone, which is around its own x axis. By default it shines all round.
    pub angle: f32,
}

impl Default for SandLight {
    fn default() -> Self {
        Self { color: Color::WHITE, reach: 80.0, intensity: 1.0, angle: TAU }
    }
}

impl SandLight {
    /// The light in the cells of a world that is at `place`. One that is out of range is reported, and left out.
    pub(crate) fn in_world(
        &self,
        sand: &SandWorld,
        place: &GlobalTransform,
        own: &GlobalTransform,
    ) -> Option<Light> {
        let [position, ahead] = [Vec3::ZERO, Vec3::X]
            .map(|point| sand.to_cells(place, own.transform_point(point).xy()));
        let light = Light::point(
            position.as_dvec2().into(),
            self.color.to_srgba().to_u8_array_no_alpha(),
            self.reach,
        )
        .with_intensity(self.intensity)
        .with_cone((ahead - position).into(), self.angle);
        light
            .check()
            .inspect_err(|error| error_once!("a SandLight is not drawn: {error}"))
            .ok()
            .map(|()| light)
    }
}

/// On a camera: has the plugin keep an image of the light over its viewport, for the shaders of your sprites. They
/// multiply a linear colour by it.
#[derive(Component, Clone, Debug)]
pub struct SandLightMap(Handle<Image>);

impl SandLightMap {
    pub(crate) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

    /// Adds the image, which is white until the camera sees a sand world.
    pub fn new(images: &mut Assets<Image>) -> Self {
        // Light varies over four cells at the least, so the image need not follow the viewport's size.
        let size = Extent3d { width: 512, height: 512, ..default() };
        let white = [0x3c00_u16.to_le_bytes(); 4];
        let usage = RenderAssetUsages::default();
        let mut image =
            Image::new_fill(size, TextureDimension::D2, white.as_flattened(), Self::FORMAT, usage);
        image.texture_descriptor.usage |= wgpu::TextureUsages::RENDER_ATTACHMENT;
        image.sampler = bevy::image::ImageSampler::linear();
        Self(images.add(image))
    }

    /// The image. Sample it at a fragment's share of the viewport, from the top left.
    pub fn image(&self) -> &Handle<Image> {
        &self.0
    }
}
