//! Sprites, and screenshots of a game's own pass.

use super::image::{Image, is_red};
use crate::harness::{Backend, Suite};
use grainfall::render::{Camera, Options, Picture, Renderer, Sprite, SpriteRenderer};
use grainfall::{Bitmap, Edit, Error, Gpu, Grid, MaterialId, Materials, Rect, World, files, wgpu};
use wgpu::TextureFormat::{self, Bgra8UnormSrgb, Rgba8Unorm, Rgba16Float};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu:
        sprites_lie_where_they_are_put,
        sprites_have_one_colour_in_every_format_and_in_a_png,
        a_sprite_in_a_sealed_room_is_dark_unless_it_is_unlit,
        a_bad_capture_is_an_error,
    );
}

const RED: [u8; 3] = [200, 40, 20];
/// Far enough for an `f32` to be 64 cells out.
const FAR: i32 = 15_258 << 16;

fn level() -> Bitmap {
    Bitmap::new(Grid::new(64, 64).unwrap().window_at((FAR, 0)).unwrap(), Materials::default())
}

/// Only the sprites, on black, at two pixels a cell.
fn capture(gpu: &Gpu, world: &World, format: TextureFormat, sprites: &[Sprite]) -> Picture {
    let mut renderer = Renderer::new(world, Options::new(format)).unwrap();
    let painter = SpriteRenderer::new(&renderer, Options::new(format)).unwrap();
    let camera = Camera::fit(world.grid().bounds(), [128; 2]);
    let draw = |target: &wgpu::Texture| {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        renderer.prepare(&gpu.queue, &mut encoder, world, &camera)?;
        let view = &target.create_view(&Default::default());
        let (depth_slice, resolve_target, ops) = Default::default();
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice, resolve_target, ops })];
        let pass = wgpu::RenderPassDescriptor { color_attachments, ..Default::default() };
        painter.draw(&mut encoder.begin_render_pass(&pass), &renderer, &camera, sprites)?;
        gpu.queue.submit([encoder.finish()]);
        Ok::<(), Error>(())
    };
    Picture::wait_capture(&gpu.device, &gpu.queue, format, camera.viewport, draw).unwrap()
}

fn image(picture: &Picture) -> Image {
    Image::from_rgba(picture.width, picture.height, &picture.rgba)
}

fn sprites_lie_where_they_are_put(gpu: &Gpu) {
    let world = Backend::Gpu(gpu.clone()).world(level());
    let red_part = |sprite: Sprite| {
        let image = image(&capture(gpu, &world, Rgba8Unorm, &[sprite.unlit()]));
        image.extent(image.bounds(), is_red)
    };
    let flag = || Sprite::art("rr.. ....", &[('r', RED)]).at([f64::from(FAR) + 10.0, 20.0]);
    assert_eq!(red_part(flag()), Some(Rect::new(16, 38, 4, 2)));
    assert_eq!(red_part(flag().flipped(true)), Some(Rect::new(20, 38, 4, 2)));
    assert_eq!(red_part(flag().turned(std::f32::consts::FRAC_PI_2)), Some(Rect::new(20, 36, 2, 4)));
    assert_eq!(red_part(flag().scaled(2.0)), Some(Rect::new(12, 36, 8, 4)));
    let bar = Sprite::rect([10.0, 3.0], RED).on_screen([1.0; 2], [-2.0, 0.0]);
    assert_eq!(red_part(bar), Some(Rect::new(104, 122, 20, 6)));
    let text = Sprite::text("Hi é", RED).on_screen([0.0; 2], [1.0; 2]);
    assert_eq!(red_part(text), Some(Rect::new(2, 2, 30, 10)));
    for unseen in [flag().with_opacity(0.0), flag().scaled(f32::NAN), Sprite::text("", RED)] {
        assert_eq!(red_part(unseen), None);
    }
}

fn sprites_have_one_colour_in_every_format_and_in_a_png(gpu: &Gpu) {
    let (world, folder) = (Backend::Gpu(gpu.clone()).world(level()), tempfile::tempdir().unwrap());
    let sprites = [Sprite::rect([8.0; 2], RED).on_screen([0.0; 2], [0.0; 2])];
    let [plain, linear] = [Rgba8Unorm, Bgra8UnormSrgb].map(|to| capture(gpu, &world, to, &sprites));
    assert_eq!((image(&plain).at((15, 15)), image(&plain).at((16, 15))), (RED, [0; 3]));
    assert!(image(&plain).distance(&image(&linear)) <= 1);
    let path = folder.path().join("frame.png");
    files::save_png(&path, &plain).unwrap();
    assert!(Image::from_png(&path) == image(&plain));
    assert!(files::save_png(folder.path(), &plain).is_err());
}

fn a_sprite_in_a_sealed_room_is_dark_unless_it_is_unlit(gpu: &Gpu) {
    let mut room = level();
    room.apply(&Edit::paint(room.grid().bounds(), MaterialId::STONE)).unwrap();
    room.apply(&Edit::carve(Rect::new(FAR + 16, 32, 32, 24), 255)).unwrap();
    let world = Backend::Gpu(gpu.clone()).world(room);
    let block = Sprite::rect([8.0; 2], RED).at([f64::from(FAR) + 32.0, 44.0]);
    let red = |sprite| image(&capture(gpu, &world, Rgba8Unorm, &[sprite])).at((64, 88))[0];
    let (lit, unlit) = (red(block.clone()), red(block.unlit()));
    assert!((1..RED[0] / 2).contains(&lit) && unlit == RED[0], "{lit}, {unlit}");
}

fn a_bad_capture_is_an_error(gpu: &Gpu) {
    let capture = |format, size, outcome: Result<(), Error>| {
        Picture::wait_capture(&gpu.device, &gpu.queue, format, size, |_| outcome).unwrap_err()
    };
    assert!(matches!(capture(Rgba16Float, [8; 2], Ok(())), Error::Unsupported(_)));
    for size in [[0, 8], [8, u32::MAX]] {
        assert!(matches!(capture(Rgba8Unorm, size, Ok(())), Error::OutOfRange { .. }));
    }
    assert_eq!(capture(Rgba8Unorm, [8; 2], Err(Error::Behind)), Error::Behind);
}
