//! Records the drawing passes.

use super::canvas::{Canvas, begin_pass};
use super::frame::{Frame, HEAT_VIEW, LINEAR_TARGET, PANEL, TRANSPARENT_AIR};
use super::inputs::{Bound, Inputs};
use super::light_reader::LightGroup;
use super::looks::{Looks, looks};
use super::passes::PASSES;
use super::pipelines::Pipelines;
use super::sources::sources;
use super::{Camera, Light, Lighting};
use crate::engine::gpu::guard::SharedDevice;
use crate::{Error, Result, World, WorldView};
use std::sync::Arc;
use wgpu::TextureFormat;

/// Describes the render pass that a [`Renderer`] draws in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Options {
    pub(super) format: TextureFormat,
    pub(super) samples: u32,
    pub(super) depth_format: Option<TextureFormat>,
    transparent_air: bool,
}

impl Options {
    /// For a pass with one colour target of this format, one sample and no depth.
    ///
    /// Every format shows the same colours: sRGB and floating-point targets are given linear
    /// light, and the others sRGB-encoded values.
    pub const fn new(format: TextureFormat) -> Self {
        Self { format, samples: 1, depth_format: None, transparent_air: false }
    }

    /// For a multisampled pass.
    pub const fn with_samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// For a pass with a depth or stencil target, which the renderer neither tests nor writes.
    pub const fn with_depth_format(self, format: TextureFormat) -> Self {
        Self { depth_format: Some(format), ..self }
    }

    /// Draws no sky, so that what is already in the target shows through air, gas and liquids.
    pub const fn with_transparent_air(self) -> Self {
        Self { transparent_air: true, ..self }
    }

    pub(super) fn flags(self) -> u32 {
        use TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
        let linear = self.format.is_srgb()
            || matches!(self.format, Rgba16Float | Rgba32Float | Rg11b10Ufloat);
        (u32::from(linear) * LINEAR_TARGET) | (u32::from(self.transparent_air) * TRANSPARENT_AIR)
    }

    fn refusal(self, why: &str) -> Error {
        let Self { format, samples, depth_format, .. } = self;
        let depth = depth_format.map_or("no depth".into(), |format| format!("{format:?}"));
        Error::Unsupported(format!("no renderer for {format:?}, {samples}× and {depth}, as {why}"))
    }

    pub(super) fn check(self, device: &wgpu::Device) -> Result<()> {
        let Self { format, samples, depth_format, .. } = self;
        let holds_colors = format.has_color_aspect()
            && format.target_pixel_byte_cost().is_some()
            && device.features().contains(format.required_features())
            && matches!(
                format.sample_type(None, None),
                Some(wgpu::TextureSampleType::Float { .. })
            );
        if !holds_colors {
            return Err(Error::Unsupported(format!("colours cannot be drawn in {format:?}")));
        }
        if let Some(format) = depth_format.filter(|format| !format.is_depth_stencil_format()) {
            return Err(Error::Unsupported(format!("{format:?} is not a depth or stencil format")));
        }
        if !samples.is_power_of_two() || samples > 16 {
            return Err(Error::out_of_range("samples", samples, "1, 2, 4, 8 or 16"));
        }
        Ok(())
    }
}

/// Draws a world through one camera. Its cost and memory follow what is in view, not the world's size,
/// and it shades again only what has changed or come into view.
///
/// Each frame, call [`prepare`](Self::prepare) after the world's step and then [`draw`](Self::draw)
/// in your pass. It never submits or waits. For several cameras in one submit, such as a minimap, use
/// a renderer for each.
#[derive(Debug)]
pub struct Renderer {
    pub(super) guard: Arc<SharedDevice>,
    flags: u32,
    pipelines: Pipelines,
    inputs: Inputs,
    bound: Bound,
    /// What `looks` holds.
    written_looks: Option<Box<Looks>>,
    /// Counts the changes of that, and of `bound`.
    edition: u32,
    canvas: Canvas,
    lighting: Lighting,
    lights: Vec<Light>,
    light_group: LightGroup,
    /// Whether the last `prepare` left anything to draw.
    in_view: bool,
}

impl Renderer {
    /// Makes a renderer for `world`, and for any other world on the same device. Call it while
    /// loading. Some drivers compile its shaders only when it first draws.
    ///
    /// # Errors
    /// For a CPU world that is not [shown](World::show_on), options that describe no pass that the device can run, or a device
    /// that is lost.
    pub fn new(world: &World, options: Options) -> Result<Self> {
        Self::for_view(&world.view()?, options)
    }

    /// [`new`](Self::new), for a thread that does not own the world.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn for_view(view: &WorldView, options: Options) -> Result<Self> {
        options.check(view.device())?;
        let guard = Arc::new(view.new_guard());
        // Which formats and sample counts a device can draw in is up to its adapter, which is not at
        // hand to ask.
        guard.catching(|| Self::unguarded(Arc::clone(&guard), view, options)).map_err(|error| {
            match error {
                Error::Unsupported(why) => options.refusal(&why),
                error => error,
            }
        })
    }

    fn unguarded(guard: Arc<SharedDevice>, view: &WorldView, options: Options) -> Result<Self> {
        let device = view.device();
        let inputs = Inputs::new(device);
        let bound = Bound::new(view, &inputs)?;
        let pipelines = Pipelines::new(device, &inputs.cell_layout, &inputs.layout, options);
        let canvas = Canvas::new(device, &pipelines, [1, 1]);
        Ok(Self {
            flags: options.flags(),
            light_group: LightGroup::new(device, &canvas.light, &inputs.sampler),
            canvas,
            lighting: Lighting::default(),
            lights: Vec::new(),
            in_view: false,
            written_looks: None,
            edition: 0,
            guard,
            pipelines,
            inputs,
            bound,
        })
    }

    /// Whether to draw each cell in a colour for its temperature, and not as its material: blue below freezing, grey
    /// at 20 °C, and then through purple at 100 °C, red at 400 °C and yellow at 1,200 °C to white.
    pub fn set_heat_view(&mut self, shown: bool) {
        self.flags = self.flags & !HEAT_VIEW | (u32::from(shown) * HEAT_VIEW);
    }

    /// Sets the levels of light, in place of those that the world's [air](crate::Material::daylight) has.
    pub fn set_lighting(&mut self, lighting: Lighting) {
        self.lighting = lighting;
    }

    /// Replaces the game's own lights. Of those that reach the view, the 192 nearest to its middle are drawn.
    pub fn set_lights(&mut self, lights: &[Light]) {
        lights.clone_into(&mut self.lights);
    }

    /// WGSL for the shaders of your sprites, with its bindings in bind group number `group`. Put it before your source,
    /// [`light_layout`](Self::light_layout) in the pipeline layout, and [`light_bind_group`](Self::light_bind_group) in the pass.
    ///
    /// ```wgsl
    /// // What to multiply a colour by, at a point in pixels from the viewport's top left. It is 1 in full daylight.
    /// fn grainfall_light(pixel: vec2<f32>) -> vec3<f32>        // for an sRGB-encoded colour
    /// fn grainfall_linear_light(pixel: vec2<f32>) -> vec3<f32> // for one in linear light
    /// ```
    pub fn light_wgsl(group: u32) -> String {
        LightGroup::wgsl(group)
    }

    /// The layout of [`light_bind_group`](Self::light_bind_group), for vertex and fragment shaders. Those of all renderers
    /// on a device are compatible.
    pub fn light_layout(&self) -> &wgpu::BindGroupLayout {
        &self.light_group.layout
    }

    /// The light that was last prepared. Ask for it after each [`prepare`](Self::prepare), which may replace it.
    pub fn light_bind_group(&self) -> &wgpu::BindGroup {
        &self.light_group.group
    }

    /// Records the passes that shade and light what `camera` sees.
    ///
    /// # Errors
    /// If a number of the camera, the lighting or a light is out of range, if the world is not on this
    /// renderer's device, or if that is out of memory. Nothing is then drawn.
    pub fn prepare(
        &mut self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        world: &World,
        camera: &Camera,
    ) -> Result<()> {
        self.in_view = false;
        self.prepare_view(queue, encoder, &world.view()?, camera)
    }

    /// [`prepare`](Self::prepare), for a thread that does not own the world.
    ///
    /// # Errors
    /// As for [`prepare`](Self::prepare).
    pub fn prepare_view(
        &mut self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        view: &WorldView,
        camera: &Camera,
    ) -> Result<()> {
        self.in_view = false;
        camera.check()?;
        self.lights.iter().try_for_each(Light::check)?;
        let (grid, tick, materials) = (view.grid(), view.tick(), view.materials());
        let levels = self.lighting.levels(&materials)?;
        self.guard.check()?;
        self.follow(view)?;
        let device = &self.guard.device;
        let max_side = device.limits().max_texture_dimension_2d;
        let flags = self.flags | self.bound.flags;
        let Some(mut frame) = Frame::new(grid, camera, max_side, tick, flags) else {
            self.light_group.write(queue, None, levels);
            return Ok(());
        };
        let looks = looks(&materials);
        if self.written_looks.as_deref() != Some(&looks) {
            queue.write_buffer(&self.inputs.looks, 0, bytemuck::bytes_of(&looks));
            self.written_looks = Some(Box::new(looks));
            self.edition = self.edition.wrapping_add(1);
        }

        // Grown in large steps, so that zooming does not allocate on every frame.
        let grown = |i: usize| frame.slots[i].next_multiple_of(4).min(max_side / PANEL);
        let slots = [0, 1].map(|i| grown(i).max(self.canvas.slots[i]));
        if slots != self.canvas.slots {
            (self.light_group, self.canvas) = self.guard.catching(|| {
                let canvas = Canvas::new(device, &self.pipelines, slots);
                Ok((LightGroup::new(device, &canvas.light, &self.inputs.sampler), canvas))
            })?;
        }
        let blasts = if self.lighting.hides_blasts { Vec::new() } else { view.blasts() };
        let sources = sources(&self.lights, &blasts, tick, grid.origin(), frame.cells());
        if !sources.is_empty() {
            queue.write_buffer(&self.inputs.sources, 0, bytemuck::cast_slice(&sources));
        }
        (frame.slots, frame.edition, frame.sources) = (slots, self.edition, sources.len() as u32);
        [frame.daylight, frame.least_light] = levels;
        self.lighting.place_horizon(&mut frame);
        queue.write_buffer(&self.inputs.frame, 0, bytemuck::bytes_of(&frame));
        self.light_group.write(queue, Some(&frame), levels);
        self.redraw(encoder, frame.ray_groups(grid.height()));
        self.in_view = true;
        Ok(())
    }

    /// Blends what was last prepared over the pass's viewport, leaving what lies outside the world
    /// as it is. It replaces the pass's pipeline and its bind groups 0 to 2.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        if self.in_view {
            self.bind(pass, &self.pipelines.present, &self.canvas.composed);
            pass.draw(0..3, 0..1);
        }
    }

    fn follow(&mut self, view: &WorldView) -> Result<()> {
        if *view.device() != self.guard.device {
            return Err(Error::Unsupported("the world is not on the renderer's device".into()));
        }
        if !self.bound.is_of(view) {
            self.bound = self.guard.catching(|| Bound::new(view, &self.inputs))?;
            self.edition = self.edition.wrapping_add(1);
        }
        Ok(())
    }

    fn groups<'a>(
        &'a self,
        own: &'a wgpu::BindGroup,
    ) -> impl Iterator<Item = (u32, &'a wgpu::BindGroup)> {
        (0..).zip([&self.bound.cells.group, &self.bound.group, own])
    }

    /// Records the passes that bring the canvas up to date.
    fn redraw(&self, encoder: &mut wgpu::CommandEncoder, ray_groups: [u32; 3]) {
        let Canvas { slots: [across, down], changes, rays, stages, .. } = &self.canvas;
        encoder.clear_buffer(rays, 0, None);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        // After the rays, a workgroup takes a slot, and then 8×8 of them.
        let [slots, squares] = [1, 8].map(|side| [across.div_ceil(side), down.div_ceil(side), 1]);
        for (pipeline, [x, y, z]) in
            self.pipelines.changes.iter().zip([ray_groups, slots, squares, squares])
        {
            pass.set_pipeline(pipeline);
            self.groups(changes).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
            pass.dispatch_workgroups(x, y, z);
        }
        drop(pass);
        for ((number, pipeline), stage) in (0..).zip(&self.pipelines.offscreen).zip(stages) {
            let name = PASSES[number as usize].name;
            let mut pass = begin_pass(encoder, name, &stage.outputs, wgpu::LoadOp::Load);
            self.bind(&mut pass, pipeline, &stage.inputs);
            self.canvas.draw_stale(&mut pass, number);
        }
    }

    fn bind(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        pipeline: &wgpu::RenderPipeline,
        inputs: &wgpu::BindGroup,
    ) {
        pass.set_pipeline(pipeline);
        self.groups(inputs).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
    }
}
