//! Daylight, glow, the game's lights, and the traces of blasts.

use super::image::Image;
use super::render::{Target, whole};
use crate::harness::{Backend, Suite};
use grainfall::bodies::{BodyId, Pose};
use grainfall::render::{Camera, Light, Lighting, Options, Renderer};
use grainfall::{Bitmap, Edit, Error, Gpu, MaterialId, Rect, Stamp, World, files, wgpu};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu:
        a_sealed_room_is_dark_and_a_torch_lights_it,
        walls_and_bodies_cast_shadows,
        no_light_crosses_eight_cells_of_rock,
        daylight_falls_off_into_a_cave,
        liquids_and_smoke_tint_and_dim_and_a_cone_points,
        the_levels_come_from_the_scene_unless_the_renderer_sets_them,
        a_cell_is_lit_alike_wherever_the_camera_is,
        sprites_read_the_light,
        a_blast_has_a_flash_smoke_and_scorch,
        a_bad_light_is_an_error_and_many_are_not,
    );
}

const ROOM: [i32; 4] = [16, 24, 160, 88];
/// The sand on the room's floor.
const FLOOR: Rect = Rect::new(16, 104, 160, 8);
const LAMP: Light = Light::point([50.0, 80.0], [255; 3], 120.0);

/// 192×128 cells under the sky: stone from row 8 down, with [`ROOM`] in it.
fn cellar(keys: &str, paints: &[(&str, [i32; 4])]) -> Bitmap {
    let mut text = format!(
        "width = 192\nheight = 128\n{keys}\n[materials.stone]\nhardness = 9\n[materials.torch]\ncolor = '#ffc070'\nglows = true\n\
         [materials.lava]\nkind = 'water'\ncolor = '#ff6018'\nglows = true\n"
    );
    let room = [("stone", [0, 8, 192, 120]), ("air", ROOM), ("sand", [16, 104, 160, 8])];
    for (material, rect) in room.iter().chain(paints) {
        text += &format!("[[paint]]\nmaterial = '{material}'\nrect = {rect:?}\n");
    }
    files::parse_scene(&text, "cellar.toml".as_ref()).unwrap().bitmap
}

/// One renderer for many worlds, which are on the CPU and so compile nothing.
struct Studio<'a> {
    gpu: &'a Gpu,
    target: Target,
}

impl<'a> Studio<'a> {
    fn new(gpu: &'a Gpu) -> Self {
        Self { gpu, target: Target::plain(&shown(gpu, cellar("", &[]))) }
    }

    fn image(&mut self, bitmap: Bitmap, lights: &[Light]) -> Image {
        let world = shown(self.gpu, bitmap);
        self.target.renderer.set_lights(lights);
        self.target.wait_image(self.gpu, &world, whole(&world))
    }
}

fn shown(gpu: &Gpu, bitmap: Bitmap) -> World {
    let mut world = Backend::Cpu.world(bitmap);
    world.show_on(&gpu.device, &gpu.queue).unwrap();
    world
}

/// The top of the sand at a column.
fn sand_at(image: &Image, x: i32) -> f64 {
    image.brightness(Rect::new(x - 4, 104, 8, 3))
}

fn a_sealed_room_is_dark_and_a_torch_lights_it(gpu: &Gpu) {
    let mut studio = Studio::new(gpu);
    let open = studio.image(cellar("", &[("air", [16, 8, 160, 16])]), &[]);
    let sealed = studio.image(cellar("", &[]), &[]);
    let filled = studio.image(cellar("", &[("sand", ROOM)]), &[]);
    let day = open.brightness(FLOOR);
    assert!(
        day > 120.0 && sealed.brightness(FLOOR) < day / 5.0,
        "{day} {}",
        sealed.brightness(FLOOR)
    );
    assert!(
        filled.brightness(Rect::new(16, 24, 160, 88)) < day / 5.0,
        "a room full of sand is dark too"
    );

    let torch = studio.image(cellar("", &[("torch", [49, 84, 3, 3])]), &[]);
    for lit in [torch, studio.image(cellar("", &[]), &[LAMP])] {
        let [near, further, far] = [50, 90, 170].map(|x| sand_at(&lit, x));
        assert!(
            near > 0.6 * day && near > further + 15.0 && further > far + 15.0,
            "{near} {further} {far}"
        );
    }
}

fn walls_and_bodies_cast_shadows(gpu: &Gpu) {
    let mut studio = Studio::new(gpu);
    let dark = sand_at(&studio.image(cellar("", &[]), &[]), 90);
    for (torch, lights) in [(&[("torch", [49, 79, 3, 3])][..], &[][..]), (&[], &[LAMP])] {
        let (mut walled, mut crated) = (cellar("", torch), cellar("", torch));
        walled.apply(&Edit::paint(Rect::new(66, 56, 6, 48), MaterialId::STONE)).unwrap();
        let planks = Stamp::from_fn(6, 48, |_| MaterialId::WOOD).unwrap();
        crated
            .apply(&Edit::add_body(BodyId::new(0), planks, Pose::new([69.0, 80.0], 0.0).unwrap()))
            .unwrap();
        let clear = studio.image(cellar("", torch), lights);
        for blocked in [walled, crated] {
            let image = studio.image(blocked, lights);
            let [without, with] = [&clear, &image].map(|image| sand_at(image, 90) - dark);
            assert!(without > 25.0 && with < without / 4.0, "{without} {with}");
            assert!(sand_at(&image, 40) > 0.9 * sand_at(&clear, 40), "the near side is still lit");
        }
    }
}

/// The wall lies at every offset from the zones in which light is worked out, upright, level and aslant.
fn no_light_crosses_eight_cells_of_rock(gpu: &Gpu) {
    let mut studio = Studio::new(gpu);
    let (room, lava) =
        (Rect::new(16, 24, 160, 88), cellar("", &[]).materials().id("lava").unwrap());
    for ([across, down], thickness) in [([1, 0], 8), ([0, 1], 8), ([1, 1], 12)] {
        for offset in 0..4 {
            // How far a cell is into the wall, from its lit side.
            let depth = |x: i32, y: i32| (x - 90) * across + (y - 60) * down - offset;
            let mut dark = cellar("", &[]);
            let wall = Rect::new(0, 8, 192, 120)
                .cells()
                .filter(|at| (0..thickness).contains(&depth(at.x, at.y)));
            wall.for_each(|at| dark.set(at, MaterialId::STONE).unwrap());
            let mut molten = dark.clone();
            room.cells()
                .filter(|at| depth(at.x, at.y) < 0)
                .for_each(|at| molten.set(at, lava).unwrap());
            let mut open = dark.clone();
            let roof = Rect::new(16, 8, 160, 16).cells().filter(|at| depth(at.x, at.y) < 0);
            roof.for_each(|at| open.set(at, MaterialId::AIR).unwrap());
            let against = [90 + (offset - 1) * across, 60 + (offset - 1) * (1 - across)]
                .map(|v| f64::from(v) + 0.5);
            let lamp = Light::point(against, [255; 3], 120.0).with_intensity(16.0);

            let unlit = studio.image(dark.clone(), &[]);
            for (what, bitmap, lights) in
                [("lava", molten, &[][..]), ("day", open, &[]), ("lamp", dark, &[lamp])]
            {
                let lit = studio.image(bitmap, lights);
                let gain = |side: fn(i32, i32) -> bool| {
                    let cells = room.cells().filter(|at| side(depth(at.x, at.y), thickness));
                    cells
                        .flat_map(|at| {
                            [0, 1, 2].map(|i| lit.at(at)[i].saturating_sub(unlit.at(at)[i]))
                        })
                        .max()
                };
                let (near, far) =
                    (gain(|depth, _| depth < 0), gain(|depth, thickness| depth >= thickness));
                assert!(
                    near > Some(20) && far <= Some(2),
                    "{what} {across},{down} at {offset}: {near:?} {far:?}"
                );
            }
        }
    }
}

fn daylight_falls_off_into_a_cave(gpu: &Gpu) {
    let paints = [("stone", [48, 24, 128, 56]), ("air", [16, 8, 32, 16])];
    let image = Studio::new(gpu).image(cellar("", &paints), &[]);
    let along = [32, 100, 124, 170].map(|x| sand_at(&image, x));
    assert!(
        along.is_sorted_by(|near, far| *near > far + 10.0) && along[3] < along[0] / 4.0,
        "{along:?}"
    );
}

fn liquids_and_smoke_tint_and_dim_and_a_cone_points(gpu: &Gpu) {
    let mut studio = Studio::new(gpu);
    let mut through = |material| {
        let image =
            studio.image(cellar("least_light = 0", &[(material, [56, 24, 32, 80])]), &[LAMP]);
        image.at((96, 104)).map(f64::from)
    };
    let [air, water, gas] = ["air", "water", "gas"].map(&mut through);
    assert!(
        water[0] / air[0] < 0.8 * water[2] / air[2] && water[2] > 0.4 * air[2],
        "{air:?} {water:?}"
    );
    assert!(gas[1] < 0.6 * air[1] && gas[1] > 0.0, "{air:?} {gas:?}");

    let red = Light::point([96.0, 80.0], [255, 0, 0], 100.0).with_cone([1.0, 1.0], 1.0);
    let image = studio.image(cellar("least_light = 0", &[]), &[red]);
    let [ahead, behind] = [120, 72].map(|x| image.at((x, 104)));
    assert!(ahead[0] > 100 && ahead[1] == 0 && behind == [0; 3], "{ahead:?} {behind:?}");
}

fn the_levels_come_from_the_scene_unless_the_renderer_sets_them(gpu: &Gpu) {
    let mut studio = Studio::new(gpu);
    let saved = files::encode(&cellar("daylight = 0.5\nleast_light = 0.25", &[]).into());
    let dusk = files::decode(&saved, "dusk".as_ref()).unwrap().snapshot.bitmap;
    let [by_scene, noon] = [dusk.clone(), cellar("", &[])].map(|bitmap| studio.image(bitmap, &[]));
    let shares = [Rect::new(0, 8, 192, 2), FLOOR]
        .map(|area| by_scene.brightness(area) / noon.brightness(area));
    assert!((shares[0] - 0.5).abs() < 0.03 && (shares[1] - 0.25 / 0.15).abs() < 0.1, "{shares:?}");
    studio
        .target
        .renderer
        .set_lighting(Lighting::default().with_daylight(1.0).with_least_light(0.15));
    assert!(studio.image(dusk, &[]) == noon);
}

fn a_cell_is_lit_alike_wherever_the_camera_is(gpu: &Gpu) {
    let text = "width = 900\nheight = 900\n[[paint]]\nmaterial = 'stone'\nrect = [0, 20, 440, 12]\n\
                [[paint]]\nmaterial = 'stone'\nrect = [0, 500, 420, 12]\n\
                [[paint]]\nmaterial = 'sand'\nrect = [0, 600, 900, 300]\n\
                [[paint]]\nmaterial = 'fire'\nrect = [310, 590, 9, 9]\n";
    let world = shown(gpu, files::parse_scene(text, "ledges.toml".as_ref()).unwrap().bitmap);
    let mut target = Target::plain(&world);
    target.renderer.set_lights(&[Light::point([350.0, 530.0], [90, 255, 90], 120.0)]);
    let seen = Rect::new(384, 570, 16, 50);
    let patches = [(0, 0), (-1, 0), (-33, -7), (-111, -70), (-100, 0)].map(|(x, y)| {
        let image = target.wait_image(
            gpu,
            &world,
            Camera::fit(Rect::new(seen.x + x, seen.y + y, 128, 128), [128; 2]),
        );
        let pixels =
            Rect::new(-x, -y, seen.width, seen.height).cells().map(|at| image.at(at)).collect();
        Image { width: seen.width, height: seen.height, pixels }
    });
    let distances = patches.each_ref().map(|patch| patch.distance(&patches[0]));
    assert!(distances.iter().all(|&distance| distance <= 1), "{distances:?}");
}

fn sprites_read_the_light(gpu: &Gpu) {
    const SPRITE: &str = "
        @vertex fn vertex(@builtin(vertex_index) i: u32) -> @builtin(position) vec4<f32> {
            return vec4(vec2(f32(i & 1u), f32(i >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
        }
        @fragment fn fragment(@builtin(position) at: vec4<f32>) -> @location(0) vec4<f32> {
            return vec4(0.4 * grainfall_light(at.xy), 1.0);
        }";
    let world = shown(gpu, cellar("", &[("stone", [100, 24, 8, 88])]));
    let mut target = Target::plain(&world);
    target.renderer.set_lights(&[Light::point([50.0, 80.0], [255, 0, 0], 60.0)]);
    let source = wgpu::ShaderSource::Wgsl((Renderer::light_wgsl(0) + SPRITE).into());
    let module =
        &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(target.renderer.light_layout())],
        ..Default::default()
    });
    let (compilation_options, entry_point) = (wgpu::PipelineCompilationOptions::default, None);
    let targets = &[Some(wgpu::TextureFormat::Rgba8Unorm.into())];
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layout),
        vertex: wgpu::VertexState {
            module,
            entry_point,
            compilation_options: compilation_options(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point,
            compilation_options: compilation_options(),
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let mut sprite = |camera| {
        target.wait_image_with(gpu, &world, camera, |renderer, pass| {
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, renderer.light_bind_group(), &[]);
            pass.draw(0..3, 0..1);
        })
    };
    let camera = Camera::new([110.0, 50.0], 2.0, [320, 200]);
    let image = sprite(camera);
    let [lamp, dark, sky] = [[50.0, 80.0], [150.0, 80.0], [150.0, 2.0]].map(|point| {
        let [x, y] = camera.to_screen(point);
        image.at((x as i32, y as i32))
    });
    assert!(lamp[0] > 100 && lamp[1] == 15, "{lamp:?}");
    assert_eq!([dark, sky], [[15; 3], [102; 3]]);
    assert_eq!(
        sprite(Camera::new([-500.0, 0.0], 2.0, [64, 8])).at((0, 0)),
        [102; 3],
        "away from the world"
    );

    let mut clear =
        Target::new(&world, wgpu::TextureFormat::Rgba8Unorm, 1, Options::with_transparent_air);
    let image = clear.wait_image(gpu, &world, whole(&world));
    assert_eq!(
        [(150, 80), (150, 2)].map(|at| image.at(at)[1]),
        [38, 255],
        "a background is dark in a cave"
    );
}

fn a_blast_has_a_flash_smoke_and_scorch(gpu: &Gpu) {
    let paints = [("stone", [16, 104, 160, 8]), ("stone", [70, 24, 8, 88])];
    for backend in [Backend::Cpu, Backend::Gpu(gpu.clone())] {
        let mut world = backend.world(cellar("least_light = 0.6", &paints));
        world.show_on(&gpu.device, &gpu.queue).unwrap();
        let mut target = Target::plain(&world);
        let before = target.wait_image(gpu, &world, whole(&world));
        // It is too weak to change a cell.
        world.edit(Edit::blast((62, 100), 14, 0)).unwrap();
        let [flash, smoke, later, last] = [2, 40, 200, 4000].map(|ticks| {
            world.step(None, ticks).unwrap();
            world.wait().unwrap();
            assert_eq!(world.is_smoking(), ticks <= 40);
            target.wait_image(gpu, &world, whole(&world))
        });
        let change = |image: &Image, area| image.brightness(area) - before.brightness(area);
        let (far_floor, air, floor) =
            (Rect::new(16, 104, 12, 3), Rect::new(52, 90, 12, 8), Rect::new(54, 104, 12, 4));
        assert!(change(&flash, far_floor) > 15.0 && change(&flash, air) > 100.0);
        assert!(change(&smoke, far_floor) == 0.0 && change(&smoke, air) > 15.0);
        assert!(change(&later, air) == 0.0 && change(&later, floor) < -15.0);
        let beyond = Rect::new(79, 80, 20, 23);
        assert_eq!(
            [&flash, &smoke].map(|image| change(image, beyond)),
            [0.0; 2],
            "a wall stops them"
        );
        assert!(last == before);
    }
}

fn a_bad_light_is_an_error_and_many_are_not(gpu: &Gpu) {
    let mut studio = Studio::new(gpu);
    let crowd = (0..5000).map(|i| Light::point([f64::from(i % 190), 0.0], [255; 3], 4.0));
    let image = studio.image(cellar("", &[]), &Vec::from_iter(crowd.chain([LAMP])));
    assert!(sand_at(&image, 50) > 80.0, "those nearest to the middle are drawn");

    let (world, renderer) = (shown(gpu, cellar("", &[])), &mut studio.target.renderer);
    let bad = [
        Light::point([f64::NAN, 0.0], [255; 3], 9.0),
        Light::point([0.0; 2], [255; 3], 121.0),
        LAMP.with_intensity(-1.0),
        LAMP.with_cone([f32::NAN, 0.0], 1.0),
        LAMP.with_cone([1.0, 0.0], 90.0),
    ];
    let own = Lighting::default();
    let levels = [own.with_daylight(f32::NAN), own.with_least_light(1.5)];
    for (light, lighting) in
        bad.map(|light| (light, own)).into_iter().chain(levels.map(|levels| (LAMP, levels)))
    {
        renderer.set_lights(&[light]);
        renderer.set_lighting(lighting);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let outcome = renderer.prepare(&gpu.queue, &mut encoder, &world, &whole(&world));
        assert!(matches!(outcome, Err(Error::OutOfRange { .. })), "{light:?} {lighting:?}");
    }
}
