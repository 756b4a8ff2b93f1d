//! Has the library draw what each camera sees of each world.
//!
//! This is done during extraction. By the time that the render thread runs, the main one may have stepped
//! the world again, and it would be drawn ahead of the sprites.

use super::framing::{flat, frame};
use super::light_map::LightMapper;
use super::quad::{Quad, QuadPipeline};
use crate::{SandLight, SandLightMap, SandSettings, SandWorld};
use bevy::camera::visibility::VisibleEntities;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::{BindGroup, BindGroupEntries, PipelineCache, UniformBuffer};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use grainfall::render::{self, Light, Lighting, Options, Renderer};
use std::any::TypeId;

/// It holds premultiplied linear light, which the library keeps within 1.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

/// By the main world's entity of each sand world.
#[derive(Resource, Default, Deref)]
pub struct Pictures(EntityHashMap<Easel>);

pub struct Easel {
    sky: bool,
    /// `None` if it could not be made, which is not tried again.
    renderer: Option<Renderer>,
    /// Made for the first camera that has a light map.
    mapper: Option<LightMapper>,
    pub z: f32,
    /// By the main world's entity of each camera that sees it.
    pub pictures: EntityHashMap<Picture>,
}

pub struct Picture {
    /// Only its top left corner is used.
    texture: wgpu::TextureView,
    size: UVec2,
    quad: UniformBuffer<Quad>,
    pub bind_group: BindGroup,
    shown: Option<Subject>,
}

/// All that a picture depends on.
#[derive(PartialEq)]
struct Subject {
    /// The world's last change.
    change: Tick,
    view: render::Camera,
    lighting: Lighting,
    lights: Vec<Light>,
    /// The camera's light map, and the matrix from its clip space to cells.
    map: Option<(wgpu::TextureView, Mat3)>,
}

struct Tools<'a> {
    device: &'a RenderDevice,
    queue: &'a RenderQueue,
    pipeline: &'a QuadPipeline,
    cache: &'a PipelineCache,
}

pub fn draw(
    worlds: Extract<Query<(Entity, Ref<SandWorld>, &SandSettings, &GlobalTransform)>>,
    cameras: Extract<
        Query<
            (Entity, &Camera, &GlobalTransform, &VisibleEntities, Option<&SandLightMap>),
            With<Camera2d>,
        >,
    >,
    lights: Extract<Query<(&SandLight, &GlobalTransform, &InheritedVisibility)>>,
    images: Res<RenderAssets<GpuImage>>,
    (device, queue, cache): (Res<RenderDevice>, Res<RenderQueue>, Res<PipelineCache>),
    pipeline: If<Res<QuadPipeline>>,
    mut easels: ResMut<Pictures>,
) {
    // Bevy has just replaced a lost device, and all that is here is still on the old one.
    if device.is_changed() {
        return;
    }
    let tools = Tools { device: &device, queue: &queue, pipeline: &pipeline, cache: &cache };
    let max_side = device.limits().max_texture_dimension_2d;
    easels.0.retain(|&entity, easel| {
        let current = worlds.get(entity);
        current.is_ok_and(|(_, sand, settings, _)| sand.shown && settings.sky == easel.sky)
    });
    for (entity, sand, settings, transform) in worlds.iter().filter(|(_, sand, ..)| sand.shown) {
        let easel = easels.0.entry(entity).or_insert_with(|| Easel::new(&sand, settings.sky));
        let Some(renderer) = &mut easel.renderer else { continue };
        let world_from_cells = Mat4::from(sand.world_from_cells(transform));
        let mut old = std::mem::take(&mut easel.pictures);
        easel.z = transform.translation().z;
        let shining = lights.iter().filter(|(.., visible)| visible.get());
        let lights = Vec::from_iter(
            shining.filter_map(|(light, at, _)| light.in_world(&sand, transform, at)),
        );
        for (viewer, camera, eye, visible, map) in &cameras {
            let sees = camera.is_active && visible.get(TypeId::of::<SandWorld>()).contains(&entity);
            let Some(viewport) = camera.physical_viewport_size().filter(|_| sees) else { continue };
            let clip_from_cells =
                camera.clip_from_view() * eye.to_matrix().inverse() * world_from_cells;
            let Some(view) = frame(clip_from_cells, viewport, sand.size(), max_side) else {
                continue;
            };
            let needed = UVec2::from(view.viewport);
            let mut picture = match old.remove(&viewer) {
                Some(picture) if picture.size.cmpge(needed).all() => picture,
                small => Picture::new(&tools, small.map_or(needed, |old| old.size.max(needed))),
            };
            picture.place(&tools, world_from_cells, &view);
            let map = map.and_then(|map| images.get(map.image()));
            let subject = Subject {
                change: sand.last_changed(),
                view,
                lighting: settings.lighting,
                lights: lights.clone(),
                map: map.map(|map| ((*map.texture_view).clone(), flat(clip_from_cells).inverse())),
            };
            match picture.show(&tools, (renderer, &mut easel.mapper), &sand, subject) {
                Ok(()) => _ = easel.pictures.insert(viewer, picture),
                Err(error) => error_once!("sand world {entity} cannot be drawn: {error}"),
            }
        }
    }
}

impl Easel {
    fn new(sand: &SandWorld, sky: bool) -> Self {
        let options = Options::new(FORMAT);
        let options = if sky { options } else { options.with_transparent_air() };
        let renderer = Renderer::new(sand, options)
            .inspect_err(|error| error!("a sand world cannot be drawn: {error}"));
        Self { sky, renderer: renderer.ok(), mapper: None, z: 0.0, pictures: default() }
    }
}

impl Picture {
    fn new(&Tools { device, queue, pipeline, cache }: &Tools, least: UVec2) -> Self {
        // In large steps, so that zooming does not allocate on every frame.
        let max_side = device.limits().max_texture_dimension_2d;
        let size = least.map(|side| side.next_multiple_of(128).min(max_side));
        let texture = device.wgpu_device().create_texture(&wgpu::TextureDescriptor {
            label: Some("grainfall picture"),
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let (texture, mut quad) = (texture.create_view(&default()), UniformBuffer::default());
        quad.write_buffer(device, queue);
        let bind_group = device.create_bind_group(
            "grainfall picture",
            &cache.get_bind_group_layout(&pipeline.layout),
            &BindGroupEntries::sequential((&quad, &texture, &pipeline.sampler)),
        );
        Self { texture, size, quad, bind_group, shown: None }
    }

    fn place(&mut self, tools: &Tools, world_from_cells: Mat4, view: &render::Camera) {
        let texels = UVec2::from(view.viewport).as_vec2();
        let cells_from_quad = Mat4::from_translation(
            Vec2::from(view.to_world([0.0; 2]).map(|along| along as f32)).extend(0.0),
        ) * Mat4::from_scale((texels / view.pixels_per_cell).extend(1.0));
        let quad = Quad {
            world_from_quad: world_from_cells * cells_from_quad,
            used: texels / self.size.as_vec2(),
        };
        if *self.quad.get() != quad {
            self.quad.set(quad);
            self.quad.write_buffer(tools.device, tools.queue);
        }
    }

    /// Each picture has a submit of its own, since a renderer serves only one camera in a submit.
    fn show(
        &mut self,
        tools: &Tools,
        (renderer, mapper): (&mut Renderer, &mut Option<LightMapper>),
        sand: &SandWorld,
        subject: Subject,
    ) -> grainfall::Result<()> {
        if self.shown.as_ref() == Some(&subject) {
            return Ok(());
        }
        let Subject { view, lighting, lights, map, .. } = &*self.shown.insert(subject);
        renderer.set_lighting(*lighting);
        renderer.set_lights(lights);
        let label = Some("grainfall picture");
        let mut encoder =
            tools.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label });
        renderer.prepare(tools.queue, &mut encoder, sand, view)?;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label,
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.texture,
                depth_slice: None,
                resolve_target: None,
                ops: default(),
            })],
            ..default()
        });
        let [width, height] = view.viewport.map(|side| side as f32);
        pass.set_viewport(0.0, 0.0, width, height, 0.0, 1.0);
        renderer.draw(&mut pass);
        drop(pass);
        if let Some((map, cells_from_clip)) = map {
            let mapper = mapper
                .get_or_insert_with(|| LightMapper::new(tools.device.wgpu_device(), renderer));
            mapper.draw(tools.queue, &mut encoder, (renderer, view), map, *cells_from_clip);
        }
        tools.queue.submit([encoder.finish()]);
        Ok(())
    }
}
