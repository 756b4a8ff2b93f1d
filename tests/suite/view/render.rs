//! What the renderer draws.

use super::image::{Image, is_red, wait_bytes};
use crate::harness::{Backend, Suite};
use grainfall::render::{Camera, CellReader, Options, Photographer, Renderer};
use grainfall::{Edit, Error, Gpu, Mass, MaterialId, Rect, Snapshot, World, files, wgpu};
use std::collections::HashSet;
use wgpu::TextureFormat::{self, Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain: the_camera_converts_both_ways, a_cpu_world_is_refused);
    cases!(suite.gpu:
        materials_look_like_what_they_are,
        every_kind_of_target_shows_the_same_colours,
        transparent_air_shows_the_background,
        cells_are_drawn_where_the_camera_says,
        panning_far_out_does_not_shimmer,
        a_picture_wider_than_a_texture_has_no_seams,
        bad_input_is_an_error,
        every_target_works_or_is_an_error,
        a_picture_to_come_is_of_the_moment_that_it_was_asked_for,
        one_thread_draws_while_another_steps,
        sidecars_and_pools_take_memory_only_once_needed_and_are_then_drawn,
        the_first_sidecars_of_a_tiny_world_are_drawn,
    );
}

/// A world with a red static material and tracked water, and rectangles painted in it.
pub fn scene([width, height]: [u32; 2], paints: &[(&str, [i32; 4], f32)]) -> Snapshot {
    let mut text = format!(
        "width = {width}\nheight = {height}\n[materials.water]\nmass_tracked = true\n\
         [materials.ruby]\ncolor = '#f00000'\n"
    );
    for (material, rect, mass) in paints {
        text += &format!("[[paint]]\nmaterial = '{material}'\nrect = {rect:?}\nmass = {mass}\n");
    }
    files::parse_scene(&format!("base = 'classic'\n{text}"), "test.toml".as_ref()).unwrap()
}

fn world(gpu: &Gpu, size: [u32; 2], paints: &[(&str, [i32; 4], f32)]) -> World {
    Backend::Gpu(gpu.clone()).world(scene(size, paints))
}

fn sampler(gpu: &Gpu) -> World {
    let paints = [
        ("sand", [0, 40, 40, 88], 1.0),
        ("water", [40, 40, 80, 88], 1.0),
        ("water", [100, 39, 10, 1], 0.25),
        ("gas", [130, 10, 30, 30], 1.0),
        ("fire", [220, 100, 16, 16], 1.0),
    ];
    world(gpu, [256, 128], &paints)
}

/// A pass of a game's own, cleared to green.
pub struct Target {
    format: TextureFormat,
    samples: u32,
    pub renderer: Renderer,
}

impl Target {
    /// A multisampled target also has depth.
    pub fn new(
        world: &World,
        format: TextureFormat,
        samples: u32,
        more: fn(Options) -> Options,
    ) -> Self {
        let mut options = more(Options::new(format)).with_samples(samples);
        if samples > 1 {
            options = options.with_depth_format(TextureFormat::Depth32Float);
        }
        Self { format, samples, renderer: Renderer::new(world, options).unwrap() }
    }

    pub fn plain(world: &World) -> Self {
        Self::new(world, Rgba8Unorm, 1, |options| options)
    }

    /// The viewport's width must be a multiple of 64.
    pub fn wait_image(&mut self, gpu: &Gpu, world: &World, camera: Camera) -> Image {
        self.wait_image_with(gpu, world, camera, |renderer, pass| renderer.draw(pass))
    }

    /// The same, of whatever `draw` draws once the renderer is prepared.
    pub fn wait_image_with(
        &mut self,
        gpu: &Gpu,
        world: &World,
        camera: Camera,
        draw: impl FnOnce(&Renderer, &mut wgpu::RenderPass<'_>),
    ) -> Image {
        let [width, height] = camera.viewport;
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        let view =
            |format, samples, usage| target_view(gpu, camera.viewport, format, samples, usage);
        let result = view(self.format, 1, wgpu::TextureUsages::COPY_SRC);
        let [color, depth] = [self.format, TextureFormat::Depth32Float].map(|format| {
            (self.samples > 1).then(|| view(format, self.samples, wgpu::TextureUsages::empty()))
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.renderer.prepare(&gpu.queue, &mut encoder, world, &camera).unwrap();
        let load = wgpu::LoadOp::Clear(wgpu::Color::GREEN);
        draw(
            &self.renderer,
            &mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: color.as_ref().unwrap_or(&result),
                    depth_slice: None,
                    resolve_target: color.is_some().then_some(&result),
                    ops: wgpu::Operations { load, ..Default::default() },
                })],
                depth_stencil_attachment: depth.as_ref().map(|view| {
                    let depth_ops = Some(Default::default());
                    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
                }),
                ..Default::default()
            }),
        );
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width * 4), ..Default::default() };
        let bytes = wait_bytes(gpu, encoder, (width * height * 4).into(), |encoder, buffer| {
            let to = wgpu::TexelCopyBufferInfo { buffer, layout };
            encoder.copy_texture_to_buffer(result.texture().as_image_copy(), to, size);
        });
        let mut image = Image::from_rgba(width, height, &bytes);
        if self.format.remove_srgb_suffix() == Bgra8Unorm {
            image.pixels.iter_mut().for_each(|pixel| pixel.reverse());
        }
        image
    }
}

fn target_view(
    gpu: &Gpu,
    [width, height]: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | usage,
        view_formats: &[],
    };
    gpu.device.create_texture(&descriptor).create_view(&Default::default())
}

const GREEN: [u8; 3] = [0, 255, 0];

pub fn whole(world: &World) -> Camera {
    Camera::fit(world.grid().bounds(), [world.grid().width(), world.grid().height()])
}

pub fn wait_picture(gpu: &Gpu, world: &World, scale: u32) -> Image {
    let mut photographer = Photographer::new(&gpu.device, &gpu.queue, world).unwrap();
    let picture = photographer.wait_picture(world, scale).unwrap();
    assert!(picture.rgba.chunks(4).all(|pixel| pixel[3] == 255), "a picture is opaque");
    Image::from_rgba(picture.width, picture.height, &picture.rgba)
}

fn the_camera_converts_both_ways() {
    let mut camera = Camera::fit(Rect::new(0, 0, 200, 100), [800, 600]);
    assert_eq!(camera, Camera::new([100.0, 50.0], 4.0, [800, 600]));
    assert_eq!(camera.to_screen([0.0, 0.0]), [0.0, 100.0]);
    assert_eq!(camera.visible(), Rect::new(0, -25, 200, 150));
    camera.zoom_about([40.0, 120.0], 16.0);
    assert_eq!(camera.to_world([40.0, 120.0]), [10.0, 5.0]);
    assert_eq!(camera.to_screen([11.0, 5.0]), [56.0, 120.0]);
}

fn a_cpu_world_is_refused() {
    let world = World::on_cpu(scene([8, 8], &[])).unwrap();
    let error = Renderer::new(&world, Options::new(Rgba8Unorm)).unwrap_err();
    assert!(error.to_string().contains("World::on_gpu"), "{error}");
}

fn materials_look_like_what_they_are(gpu: &Gpu) {
    let mut world = sampler(gpu);
    let image = wait_picture(gpu, &world, 4);
    let cell = |image: &Image, x: i32, y: i32| image.at((x * 4, y * 4));
    let row = |x: i32, y: i32| image.brightness(Rect::new(x * 4, y * 4, 64, 4));

    let shades: HashSet<_> = (5..35).map(|x| cell(&image, x, 100)).collect();
    assert!(shades.len() > 10, "grains vary");
    let [surface, shallow, deep] = [40, 46, 110].map(|y| row(70, y));
    assert!(surface > shallow + 20.0 && shallow > deep + 20.0, "{surface} {shallow} {deep}");
    let is_water = |y| image.at((105 * 4, y))[2] > 150;
    assert_eq!([156, 157, 158, 159].map(is_water), [false, false, false, true], "a quarter full");
    assert!(cell(&image, 214, 108)[0] > cell(&image, 150, 108)[0] + 25, "fire lights the air");

    world.step(None, 36).unwrap();
    let later = wait_picture(gpu, &world, 4);
    assert!(cell(&later, 228, 108)[1] + 60 < cell(&image, 228, 108)[1], "old fire is redder");
}

fn every_kind_of_target_shows_the_same_colours(gpu: &Gpu) {
    let world = sampler(gpu);
    let picture = wait_picture(gpu, &world, 1);
    for (format, samples) in [(Bgra8Unorm, 1), (Rgba8UnormSrgb, 1), (Bgra8UnormSrgb, 4)] {
        let mut target = Target::new(&world, format, samples, |options| options);
        let distance = target.wait_image(gpu, &world, whole(&world)).distance(&picture);
        assert!(distance <= 1, "{format:?} differs by {distance}");
    }
}

fn transparent_air_shows_the_background(gpu: &Gpu) {
    let world = sampler(gpu);
    let mut target = Target::new(&world, Rgba8Unorm, 1, Options::with_transparent_air);
    let image = target.wait_image(gpu, &world, whole(&world));
    assert_eq!(image.at((60, 10)), GREEN);
    assert_eq!(image.at((20, 100)), wait_picture(gpu, &world, 1).at((20, 100)), "sand is opaque");
    let [red, green, _] = image.at((145, 25));
    assert!((30..140).contains(&red) && green > 215, "gas is translucent: {red} {green}");
}

fn cells_are_drawn_where_the_camera_says(gpu: &Gpu) {
    let other = sampler(gpu);
    let world = world(gpu, [300, 200], &[("ruby", [272, 176, 16, 8], 1.0)]);
    let mut target = Target::plain(&other);
    for zoom in [0.5, 1.0, 2.7, 9.0] {
        let camera = Camera::new([281.3, 180.6], zoom, [192, 100]);
        let image = target.wait_image(gpu, &world, camera);
        let found = image.extent(image.bounds(), is_red).unwrap();
        let corners =
            [[found.x, found.y], [found.x + found.width as i32, found.y + found.height as i32]];
        let expected = [[272.0, 176.0], [288.0, 184.0]].map(|corner| camera.to_screen(corner));
        for (&pixel, exact) in corners.as_flattened().iter().zip(expected.as_flattened()) {
            assert!((pixel as f32 - exact).abs() < 1.0, "{corners:?} for {expected:?}");
        }
        assert_eq!(image.at((191, 99)) == GREEN, zoom < 9.0, "only the world is drawn on");
    }
    let away = target.wait_image(gpu, &world, Camera::new([-1e30, 5.0], 2.0, [64, 8]));
    assert!(away.pixels.iter().all(|&pixel| pixel == GREEN));
}

/// Picking one cell for each pixel would make a thin line come and go.
fn panning_far_out_does_not_shimmer(gpu: &Gpu) {
    let world = world(gpu, [640, 128], &[("sand", [321, 0, 1, 128], 1.0)]);
    let mut target = Target::plain(&world);
    for zoom in [0.7, 0.3, 0.14] {
        let excess = (0..8).map(|shift| {
            let camera = Camera::new([320.0 + shift as f64 * 0.93, 64.0], zoom, [64, 8]);
            let image = target.wait_image(gpu, &world, camera);
            let [line, sky] = [20, 0].map(|x| image.brightness(Rect::new(x, 0, 20, 8)));
            (line - sky) * 20.0 / f64::from(zoom)
        });
        let excess: Vec<f64> = excess.collect();
        let steady = excess.iter().all(|e| *e > 80.0 && (e / excess[0] - 1.0).abs() < 0.08);
        assert!(steady, "at zoom {zoom}: {excess:?}");
    }
}

fn a_picture_wider_than_a_texture_has_no_seams(gpu: &Gpu) {
    let paints = [
        ("water", [900, 8, 110, 16], 1.0),
        ("fire", [1010, 4, 10, 20], 1.0),
        ("ruby", [19990, 0, 10, 24], 1.0),
    ];
    let world = world(gpu, [20_000, 24], &paints);
    let picture = wait_picture(gpu, &world, 2);
    assert_eq!(
        picture.extent(Rect::new(4000, 0, 36_000, 48), is_red),
        Some(Rect::new(39_980, 0, 20, 48))
    );

    let across_a_seam = Camera::fit(Rect::new(960, 0, 128, 24), [256, 48]);
    let whole = Target::plain(&world).wait_image(gpu, &world, across_a_seam);
    let pixels = Rect::new(1920, 0, 256, 48).cells().map(|at| picture.at(at)).collect();
    assert!(Image { pixels, ..whole }.distance(&whole) <= 2);
}

fn a_picture_to_come_is_of_the_moment_that_it_was_asked_for(gpu: &Gpu) {
    let mut world = sampler(gpu);
    let mut photographer = Photographer::new(&gpu.device, &gpu.queue, &world).unwrap();
    let before = photographer.wait_picture(&world, 5).unwrap();
    let coming = photographer.picture(&world.view().unwrap(), 5);
    world.step(None, 20).unwrap();
    assert_ne!(photographer.wait_picture(&world, 5).unwrap(), before);
    drop((photographer, world));
    assert_eq!(std::thread::spawn(|| pollster::block_on(coming)).join().unwrap(), Ok(before));
}

fn one_thread_draws_while_another_steps(gpu: &Gpu) {
    let (mut world, mut alone) = (sampler(gpu), sampler(gpu));
    let (view, (drew, drawn)) = (world.view().unwrap(), std::sync::mpsc::sync_channel(0));
    let Gpu { device, queue, .. } = gpu.clone();
    let drawer = std::thread::spawn(move || {
        CellReader::for_view(&view.clone(), wgpu::ShaderStages::COMPUTE).unwrap();
        let mut renderer = Renderer::for_view(&view, Options::new(Rgba8Unorm)).unwrap();
        let mut photographer = Photographer::for_view(&view).unwrap();
        let camera = Camera::fit(view.grid().bounds(), [64, 32]);
        let mut seen = HashSet::new();
        loop {
            // The other thread steps from here on, until it hangs up.
            let ended = drew.send(()).is_err();
            let mut encoder = device.create_command_encoder(&Default::default());
            renderer.prepare_view(&queue, &mut encoder, &view, &camera).unwrap();
            queue.submit([encoder.finish()]);
            let picture = pollster::block_on(photographer.picture(&view, 1)).unwrap();
            seen.insert(picture.rgba.clone());
            if ended {
                return (view.tick(), picture, seen.len());
            }
        }
    });
    for () in drawn.iter().take(10) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        world.step(&mut encoder, 3).unwrap();
        gpu.queue.submit([encoder.finish()]);
    }
    world.wait().unwrap();
    drop((world, drawn));
    let (tick, last, different) = drawer.join().unwrap();
    alone.step(None, 30).unwrap();
    assert!(tick == 30 && different >= 5, "{different} pictures up to tick {tick}");
    assert!(Image::from_rgba(256, 128, &last.rgba) == wait_picture(gpu, &alone, 1));
}

/// The default error handler panics, so a renderer that is made must also draw.
fn every_target_works_or_is_an_error(gpu: &Gpu) {
    use TextureFormat::*;
    let colors = [
        R8Unorm,
        R8Snorm,
        Rg16Float,
        R16Unorm,
        R32Float,
        Rgba8Snorm,
        Rgb9e5Ufloat,
        Rgb10a2Unorm,
        Rg11b10Ufloat,
        Rgba16Float,
        Rgba32Float,
        R64Uint,
        NV12,
        P010,
        Stencil8,
        Etc2Rgb8Unorm,
    ];
    let depths = [Stencil8, Depth16Unorm, Depth24PlusStencil8, Depth32FloatStencil8, NV12];
    let targets = (colors.map(|format| (format, 1, None)).into_iter())
        .chain([2, 4, 8, 16, 32].map(|samples| (Rgba8Unorm, samples, None)))
        .chain([(Rgba32Float, 4, None)])
        .chain(depths.map(|depth| (Rgba8Unorm, 1, Some(depth))));
    let (world, mut drawn) = (sampler(gpu), Vec::new());
    for (format, samples, depth) in targets {
        let options = Options::new(format).with_samples(samples);
        let options = depth.map_or(options, |depth| options.with_depth_format(depth));
        let mut renderer = match Renderer::new(&world, options) {
            Ok(renderer) => renderer,
            Err(error) => {
                let names = [format!("{:?}", depth.unwrap_or(format)), format!("is {samples}")];
                assert!(names.iter().any(|name| error.to_string().contains(name)), "{error}");
                continue;
            }
        };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.prepare(&gpu.queue, &mut encoder, &world, &whole(&world)).unwrap();
        let view = |format| target_view(gpu, [4, 4], format, samples, wgpu::TextureUsages::empty());
        let (color, depth_view) = (view(format), depth.map(view));
        renderer.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &color,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })],
            depth_stencil_attachment: depth_view.as_ref().map(|view| {
                wgpu::RenderPassDepthStencilAttachment { view, depth_ops: None, stencil_ops: None }
            }),
            ..Default::default()
        }));
        // This validates it all. Submitting would only have the driver compile.
        encoder.finish();
        drawn.push((format, samples, depth));
    }
    let everywhere =
        [(Rgba16Float, 1, None), (Rgba8Unorm, 4, None), (Rgba8Unorm, 1, Some(Depth24PlusStencil8))];
    assert!(everywhere.iter().all(|target| drawn.contains(target)), "{drawn:?}");
}

fn bad_input_is_an_error(gpu: &Gpu) {
    let world = sampler(gpu);
    let plain = Options::new(Rgba8Unorm);
    let formats =
        [TextureFormat::Depth32Float, TextureFormat::Rgba8Uint, TextureFormat::Bc1RgbaUnorm];
    let others =
        [plain.with_samples(0), plain.with_samples(3), plain.with_depth_format(Rgba8Unorm)];
    for options in formats.map(Options::new).into_iter().chain(others) {
        assert!(Renderer::new(&world, options).is_err(), "{options:?}");
    }
    assert!(CellReader::new(&world, wgpu::ShaderStages::from_bits_retain(1 << 30)).is_err());
    let mut renderer = Renderer::new(&world, plain).unwrap();
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for (x, zoom) in
        [(f32::NAN, 1.0), (0.0, 0.0), (0.0, -1.0), (0.0, f32::INFINITY), (0.0, f32::NAN)]
    {
        let camera = Camera::new([f64::from(x), 0.0], zoom, [64, 64]);
        let outcome = renderer.prepare(&gpu.queue, &mut encoder, &world, &camera);
        assert!(matches!(outcome, Err(Error::OutOfRange { .. })), "{camera:?}");
    }
    let mut photographer = Photographer::new(&gpu.device, &gpu.queue, &world).unwrap();
    for scale in [0, 1000, u32::MAX] {
        assert!(matches!(photographer.wait_picture(&world, scale), Err(Error::OutOfRange { .. })));
    }
}

fn sidecars_and_pools_take_memory_only_once_needed_and_are_then_drawn(gpu: &Gpu) {
    // It is large enough that the buffers of a fixed size count for little.
    let bytes_a_cell = |world: &World| world.stats().gpu_bytes / (1024 * 512);
    let mut late = world(gpu, [1024, 512], &[("sand", [0, 500, 1024, 12], 1.0)]);
    let (camera, mut early_target) =
        (Camera::new([20.0, 495.0], 4.0, [128, 96]), Target::plain(&late));
    late.step(None, 2).unwrap();
    early_target.wait_image(gpu, &late, camera);
    assert_eq!(bytes_a_cell(&late), 1);

    let film = Mass::new(0.25).unwrap();
    late.edit(Edit::paint_with_mass(Rect::new(0, 499, 1024, 1), MaterialId::WATER, film)).unwrap();
    late.step(None, 2).unwrap();
    assert!(bytes_a_cell(&late) >= 12);
    let seen = early_target.wait_image(gpu, &late, camera);
    assert!(seen == Target::plain(&late).wait_image(gpu, &late, camera));
    assert_eq!(late.wait_snapshot().unwrap().bitmap.cell((20, 499)).mass, film);
}

fn the_first_sidecars_of_a_tiny_world_are_drawn(gpu: &Gpu) {
    let mut late = world(gpu, [4, 4], &[]);
    late.edit(Edit::paint(Rect::new(0, 3, 4, 1), MaterialId::STONE)).unwrap();
    late.step(None, 2).unwrap();
    let film = Mass::new(0.25).unwrap();
    late.edit(Edit::paint_with_mass(Rect::new(0, 2, 4, 1), MaterialId::WATER, film)).unwrap();
    late.step(None, 0).unwrap();
    let early = Backend::Gpu(gpu.clone()).world(late.wait_snapshot().unwrap());
    let mut photographer = Photographer::new(&gpu.device, &gpu.queue, &late).unwrap();
    let [late, early] = [late, early].map(|world| photographer.wait_picture(&world, 16).unwrap());
    assert_eq!(late, early);
}
