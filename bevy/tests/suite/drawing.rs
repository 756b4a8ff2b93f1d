//! What cameras show.

use crate::Suite;
use crate::game::{Game, Host, scene};
use crate::photo::{Photo, Rgb, near};
use crate::worlds::POND;
use bevy::camera::visibility::RenderLayers;
use bevy::camera::{CompositingSpace, Hdr, Viewport};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy_grainfall::prelude::*;
use grainfall::Error;
use grainfall::render::Photographer;

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu:
        it_matches_the_librarys_picture_in_every_format,
        it_is_sorted_among_sprites_and_meshes,
        it_is_tonemapped_like_a_sprite,
        each_camera_has_its_own_view,
        it_follows_any_transform,
        an_edit_shows_without_a_tick,
        a_lamp_lights_cells_and_meshes,
        it_shows_another_scene_and_survives_a_lost_device,
    );
}

const RED: Rgb = [200, 40, 40];
const GREEN: Rgb = [40, 200, 40];
const BLUE: Rgb = [40, 40, 200];
const WHITE: Rgb = [255; 3];
const YELLOW: Rgb = [255, 255, 0];
const BLACK: Rgb = [0; 3];

/// Three quarters in flat colours. The bottom right one is air.
const FLAG: &str = "
    width = 64
    height = 64
    least_light = 1
    materials.red = { color = '#c82828', look = 'plain' }
    materials.green = { color = '#28c828', look = 'plain' }
    materials.blue = { color = '#2828c8', look = 'plain' }
    paint = [
        { material = 'red', rect = [0, 0, 32, 32] },
        { material = 'green', rect = [32, 0, 32, 32] },
        { material = 'blue', rect = [0, 32, 32, 32] },
    ]
";

/// Cells close to where its quarters meet, and one beyond its edge.
const PROBES: [(Vec2, Rgb); 5] = [
    (vec2(29.0, 29.0), RED),
    (vec2(35.0, 29.0), GREEN),
    (vec2(29.0, 35.0), BLUE),
    (vec2(35.0, 35.0), BLACK),
    (vec2(29.0, -3.0), BLACK),
];

fn game() -> Game {
    Game::with(Host::Renderer, |app| _ = app.insert_resource(ClearColor(Color::BLACK)))
}

fn color([r, g, b]: Rgb) -> Color {
    Color::srgb_u8(r, g, b)
}

fn bar(rgb: Rgb, x: f32, z: f32) -> impl Bundle {
    (Sprite::from_color(color(rgb), vec2(4.0, 64.0)), Transform::from_xyz(x, 0.0, z))
}

/// The probes that a camera has in view, where it has them.
fn probes(game: &Game, camera: Entity, world: Entity) -> Vec<(Vec2, Rgb)> {
    let (lens, eye) = (game.get::<Camera>(camera).unwrap(), game.get(camera).unwrap());
    let pixel = |(cell, rgb)| {
        let point = game.sand(world).to_world(game.get(world).unwrap(), cell);
        let pixel = lens.world_to_viewport(eye, point.extend(0.0)).ok()?;
        lens.logical_viewport_rect()?.contains(pixel).then_some((pixel, rgb))
    };
    let probes: Vec<_> = PROBES.into_iter().filter_map(pixel).collect();
    assert!(probes.len() >= 4);
    probes
}

fn it_matches_the_librarys_picture_in_every_format() {
    let mut game = game();
    let settings = SandSettings { paused: true, sky: true, ..default() };
    let world = game.start(scene(POND), (settings, Transform::from_scale(Vec3::splat(2.0))));
    game.edit(world, Edit::paint(Shape::circle((40, 40), 15), MaterialId::SAND));
    game.frames(1);
    let ecs = game.app.world();
    let (device, queue) = (ecs.resource::<RenderDevice>(), ecs.resource::<RenderQueue>());
    let mut photographer =
        Photographer::new(device.wgpu_device(), queue, game.sand(world)).unwrap();
    let wanted = photographer.wait_picture(game.sand(world), 2).unwrap();
    let wanted = Photo { width: 192, rgba: wanted.rgba };

    // A slanted sprite beside the world tells whether the camera really is multisampled.
    let slanted = Transform::from_xyz(116.0, 0.0, 1.0).with_rotation(Quat::from_rotation_z(0.3));
    game.spawn((Sprite::from_color(Color::WHITE, Vec2::splat(20.0)), slanted));
    let formats = [
        (Msaa::Off, false, CompositingSpace::Linear),
        (Msaa::Sample4, false, CompositingSpace::Linear),
        (Msaa::Off, true, CompositingSpace::Linear),
        (Msaa::Sample4, true, CompositingSpace::Linear),
        (Msaa::Sample4, false, CompositingSpace::Srgb),
        (Msaa::Off, true, CompositingSpace::Oklab),
    ];
    for (msaa, hdr, space) in formats {
        let screen = game.screen(272, 192);
        let camera = game.spawn((Camera2d, screen.clone(), msaa, space));
        if hdr {
            game.entity(camera).insert(Hdr);
        }
        // Bevy's tonemapping pass would clip Oklab's negative channels, for sprites too.
        if space == CompositingSpace::Oklab {
            game.entity(camera).insert(Tonemapping::None);
        }
        let photo =
            game.expect(&screen, &format!("format-{msaa:?}-{space:?}-hdr-{hdr}"), |photo| {
                let all = (0..192).flat_map(|y| (0..192).map(move |x| (x, y)));
                photo.shows(all.map(|(x, y)| (uvec2(x + 40, y).as_vec2(), wanted.at(x, y))))?;
                photo.shows([
                    (vec2(39.0, 96.0), BLACK),
                    (vec2(232.0, 96.0), BLACK),
                    (vec2(252.0, 96.0), WHITE),
                ])
            });
        let mut around =
            (76..116).flat_map(|y| (234..272).map(move |x| (x, y))).map(|(x, y)| photo.at(x, y));
        assert_eq!(around.any(|rgb| !near(rgb, BLACK) && !near(rgb, WHITE)), msaa != Msaa::Off);
        game.entity(camera).despawn();
    }
}

fn it_is_sorted_among_sprites_and_meshes() {
    let mut game = game();
    let screen = game.screen(64, 64);
    game.spawn((Camera2d, screen.clone()));
    let world = game.start(scene(FLAG), Transform::from_xyz(0.0, 0.0, 5.0));
    game.spawn(bar(WHITE, 4.0, 4.0));
    game.spawn(bar(YELLOW, 10.0, 6.0));
    // Opaque meshes are drawn first, and are ordered by depth alone.
    for (rgb, x, z) in [(WHITE, 16.0, 4.0), (YELLOW, 22.0, 6.0)] {
        let ecs = game.app.world_mut();
        let mesh = Mesh2d(ecs.add_asset(Rectangle::new(4.0, 64.0)));
        let paint = MeshMaterial2d(ecs.add_asset::<ColorMaterial>(color(rgb)));
        game.spawn((mesh, paint, Transform::from_xyz(x, 0.0, z)));
    }
    let row =
        |y, colors: [Rgb; 4]| [36.0, 42.0, 48.0, 54.0].map(|x| vec2(x, y)).into_iter().zip(colors);
    let through_air = || row(48.0, [WHITE, YELLOW, WHITE, YELLOW]);
    for (z, top) in [
        (5.0, [GREEN, YELLOW, GREEN, YELLOW]),
        (7.0, [GREEN; 4]),
        (3.0, [WHITE, YELLOW, WHITE, YELLOW]),
    ] {
        game.entity(world).insert(Transform::from_xyz(0.0, 0.0, z));
        game.expect(&screen, &format!("sorted-{z}"), |photo| {
            photo.shows(row(16.0, top).chain(through_air()).chain([(vec2(16.0, 16.0), RED)]))
        });
    }
    // Another world, on the CPU, goes over or under the first one's blue quarter.
    let other = game.start(scene(FLAG), SandSettings { backend: SandBackend::Cpu, ..default() });
    for (z, rgb) in [(9.0, RED), (1.0, BLUE)] {
        game.entity(other).insert(Transform::from_xyz(0.0, -32.0, z));
        game.expect(&screen, &format!("sorted-worlds-{z}"), |photo| {
            photo.shows([(vec2(16.0, 48.0), rgb)])
        });
    }
}

fn it_is_tonemapped_like_a_sprite() {
    let mut game = game();
    game.start(scene(FLAG), ());
    game.spawn(bar(RED, 8.0, 1.0));
    for hdr in [false, true] {
        let screen = game.screen(64, 64);
        let camera = game.spawn((Camera2d, screen.clone(), Tonemapping::Reinhard));
        if hdr {
            game.entity(camera).insert(Hdr);
        }
        game.expect(&screen, &format!("tonemapped-hdr-{hdr}"), |photo| {
            let sprite = photo.at(40, 48);
            match (120..180).contains(&sprite[0]) {
                true => photo.shows([(vec2(16.0, 16.0), sprite)]),
                false => Err(format!("the sprite is {sprite:?}")),
            }
        });
    }
}

fn each_camera_has_its_own_view() {
    let mut game = game();
    let (screen, world) = (game.screen(480, 96), game.start(scene(FLAG), ()));
    let zoom = |scale| {
        Projection::from(OrthographicProjection { scale, ..OrthographicProjection::default_2d() })
    };
    let views = [
        (zoom(0.125), Transform::from_xyz(1.3, -0.7, 0.0)),
        (zoom(1.5), Transform::default()),
        (zoom(0.5), Transform::from_rotation(Quat::from_rotation_z(1.0))),
        (
            Projection::default(),
            Transform::from_xyz(0.0, -50.0, 60.0).looking_at(Vec3::ZERO, Vec3::Y),
        ),
        (zoom(1.0), Transform::default()),
    ];
    let mut cameras = Vec::new();
    for (order, view) in (0..).zip(views) {
        let viewport = Viewport {
            physical_position: uvec2(96 * order, 0),
            physical_size: UVec2::splat(96),
            ..default()
        };
        let camera = Camera { order: order as isize, viewport: Some(viewport), ..default() };
        cameras.push(game.spawn((Camera2d, camera, view, screen.clone())));
    }
    game.entity(cameras[4]).insert(RenderLayers::layer(1));
    game.frames(2);
    let seen = cameras[..4].iter().flat_map(|&camera| probes(&game, camera, world));
    let unseen = probes(&game, cameras[4], world).into_iter().map(|(at, _)| (at, BLACK));
    let wanted: Vec<_> = seen.chain(unseen).collect();
    game.expect(&screen, "cameras", |photo| photo.shows(wanted.clone()));

    game.entity(world).insert(Visibility::Hidden);
    game.expect(&screen, "cameras-hidden", |photo| {
        photo.pixels().all(|rgb| rgb == BLACK).then_some(()).ok_or("it shows".into())
    });
}

fn it_follows_any_transform() {
    let mut game = game();
    let screen = game.screen(200, 150);
    let camera = game.spawn((Camera2d, screen.clone()));
    let parent = game.spawn((Transform::from_xyz(10.0, -20.0, 0.0), Visibility::default()));
    let world = game.start(scene(FLAG), ChildOf(parent));
    let turned = |angle| Transform::from_rotation(Quat::from_rotation_z(angle));
    // None of these has a picture, and none may upset the others.
    for scale in [0.0, 1e-20, 1e20, f32::NAN] {
        game.entity(world).insert(turned(0.2).with_scale(Vec3::splat(scale)));
        game.frames(2);
    }
    for (name, transform) in [
        ("turned", turned(2.0).with_scale(Vec3::splat(1.7))),
        ("mirrored", Transform::from_scale(vec3(-1.0, 1.0, 1.0))),
        ("stretched", turned(0.4).with_scale(vec3(9.0, 1.0, 1.0))),
    ] {
        game.entity(world).insert(transform);
        game.frames(1);
        let wanted = probes(&game, camera, world);
        game.expect(&screen, name, |photo| photo.shows(wanted.clone()));
    }
}

fn an_edit_shows_without_a_tick() {
    let mut game = game();
    let screen = game.screen(64, 64);
    game.spawn((Camera2d, screen.clone()));
    game.app.world_mut().resource_mut::<Time<Virtual>>().pause();
    game.app.insert_resource(bevy::time::TimeUpdateStrategy::FixedTimesteps(0));
    for backend in [SandBackend::Gpu, SandBackend::Cpu] {
        let world = game.start(scene(FLAG), SandSettings { backend, ..default() });
        let corner = |rgb| {
            move |photo: &Photo| photo.shows([(vec2(48.0, 48.0), rgb), (vec2(8.0, 8.0), RED)])
        };
        game.expect(&screen, "edit-before", corner(BLACK));
        let green = game.sand(world).materials().id("green").unwrap();
        game.edit(world, Edit::paint(Shape::circle((48, 48), 8), green));
        game.expect(&screen, "edit-after", corner(GREEN));
        assert_eq!(game.sand(world).tick(), 0);
        game.sand_mut(world).restore(scene(FLAG)).unwrap();
        game.expect(&screen, "edit-undone", corner(BLACK));
        game.entity(world).despawn();
    }
}

fn a_lamp_lights_cells_and_meshes() {
    let rooms = "width = 64\nheight = 64\nleast_light = 0\nmaterials.chalk = { color = '#ffffff', look = 'plain' }\n\
                 paint = [{ material = 'chalk', rect = [0, 0, 64, 12] }, { material = 'chalk', rect = [28, 0, 8, 64] }]";
    let mut game = game();
    let screen = game.screen(64, 64);
    let map = SandLightMap::new(&mut game.app.world_mut().resource_mut());
    let ecs = game.app.world_mut();
    let bar = Mesh2d(ecs.add_asset::<Mesh>(Rectangle::new(64.0, 4.0)));
    let lit =
        MeshMaterial2d(ecs.add_asset::<SandLitMaterial>(SandLitMaterial::new(Color::WHITE, &map)));
    game.spawn((bar, lit, Transform::from_xyz(0.0, -20.0, 1.0)));
    game.spawn((Camera2d, screen.clone(), map));
    let world = game.start(scene(rooms), ());
    let lamp = SandLight { color: Color::srgb(1.0, 0.0, 0.0), intensity: 16.0, ..default() };
    let lamp = game.spawn((lamp, Transform::from_xyz(-18.0, 0.0, 0.0)));
    // In each room: the wall's face, and the mesh.
    let rooms = |left, right| {
        let points =
            [(28.0, 32.0, left), (14.0, 52.0, left), (35.0, 32.0, right), (50.0, 52.0, right)];
        move |photo: &Photo| {
            let red = points.map(|(x, y, _)| photo.at(x as u32, y as u32)[0] > 150);
            (red == points.map(|point| point.2)).then_some(()).ok_or(format!("{red:?}"))
        }
    };
    let photo = game.expect(&screen, "lamp-left", rooms(true, false));
    assert!(near(photo.at(14, 52), [255, 0, 0]), "{:?}", photo.at(14, 52));
    game.entity(lamp).insert(Transform::from_xyz(18.0, 0.0, 0.0));
    game.expect(&screen, "lamp-right", rooms(false, true));
    game.entity(lamp).insert(Visibility::Hidden);
    game.expect(&screen, "lamp-off", rooms(false, false));
    let lighting = grainfall::render::Lighting::default().with_least_light(1.0);
    game.entity(world).insert(SandSettings { lighting, ..default() });
    game.expect(&screen, "lamp-needless", rooms(true, true));
}

fn it_shows_another_scene_and_survives_a_lost_device() {
    let mut game = game();
    game.app.insert_resource(RenderErrorHandler(|_, _, _| RenderErrorPolicy::Recover(default())));
    let screen = game.screen(64, 64);
    let camera = game.spawn((Camera2d, screen.clone()));
    let world = game.start(scene(FLAG), ());
    game.expect(&screen, "scene-first", |photo| photo.shows(PROBES[..4].iter().copied()));

    let small = "width = 16\nheight = 16\nmaterials.chalk = { color = '#ffffff', look = 'plain' }\n\
                 paint = [{ material = 'chalk', rect = [0, 0, 16, 16] }]";
    let is_small =
        |photo: &Photo| photo.shows([(vec2(35.0, 35.0), WHITE), (vec2(16.0, 16.0), BLACK)]);
    let root = game.root(scene(small));
    game.entity(world).insert(root.clone());
    game.expect(&screen, "scene-second", is_small);

    game.until("rest", |game| game.sand(world).is_settled().then_some(()));
    let device = game.app.world().resource::<RenderDevice>().wgpu_device();
    device.destroy();
    // Only a poll tells Bevy.
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let error = game.next::<SandMessage<Error>>();
    assert!(matches!(*error, Error::DeviceLost(_)), "{error:?}");
    game.until("a new device", |game| {
        let device = game.app.world().resource_ref::<RenderDevice>();
        (device.last_changed() != device.added()).then_some(())
    });
    game.frames(2);
    let screen = game.screen(64, 64);
    game.entity(camera).insert(screen.clone());
    game.entity(world).insert(root);
    game.expect(&screen, "scene-recovered", is_small);
}
