//! A renderer draws again only what has changed, and must show what a new one would.

use super::render::{Target, scene};
use crate::harness::{Backend, Dice, Suite};
use grainfall::bodies::{BodyId, Pose};
use grainfall::render::{Camera, Light, Lighting, Photographer};
use grainfall::{Edit, Gpu, MaterialId, Rect, Shape, Stamp, World};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: a_kept_frame_is_like_a_fresh_one, a_picture_of_a_part_is_that_part_of_the_whole);
}

fn level(gpu: &Gpu) -> World {
    let paints = [
        ("stone", [0, 300, 610, 30], 1.0),
        ("ruby", [250, 100, 90, 60], 1.0),
        ("stone", [0, 20, 380, 10], 1.0),
        ("gas", [500, 0, 110, 9], 1.0),
    ];
    Backend::Gpu(gpu.clone()).world(scene([610, 330], &paints))
}

fn a_kept_frame_is_like_a_fresh_one(gpu: &Gpu) {
    let (mut world, other, mut dice) = (level(gpu), level(gpu), Dice(5));
    let [mut kept, mut fresh] = [(); 2].map(|()| Target::plain(&world));
    let mut camera = Camera::new([300.0, 160.0], 1.0, [384, 256]);
    let (body, plank) = (BodyId::new(0), Stamp::from_fn(30, 9, |_| MaterialId::WOOD).unwrap());
    world.edit(Edit::add_body(body, plank, Pose::default())).unwrap();
    for frame in 0..48 {
        let [x, y] = camera.center.map(|middle| middle as i32 + dice.within(-150..150));
        let place = Shape::circle((x, y), 9);
        let material = *dice.pick(&[MaterialId::STONE, MaterialId::FIRE, MaterialId::WATER]);
        let edit = match frame % 4 {
            0 => Edit::paint(place, material),
            1 => Edit::move_bodies([(body, Pose::new([x.into(), y.into()], 0.3).unwrap())]),
            2 if frame > 24 => Edit::paint(Rect::new(280, 120, 9, 9), MaterialId::STONE)
                .with_color([frame * 5, 0, 99]),
            2 => Edit::blast((x, y), 10, 255),
            3 if frame % 8 == 3 => Edit::carve(Rect::new(x, 20, 30, 10), 255),
            _ => Edit::wake(place),
        };
        world.edit(edit).unwrap();
        world.step(None, dice.within(0..4) as u64).unwrap();
        if frame % 3 == 0 {
            camera.center = [dice.within(0..610) as f64 + 0.25, dice.within(60..300) as f64];
        }
        if frame % 3 == 1 {
            camera.center = camera.center.map(|along| along + dice.within(-40..40) as f64);
        }
        if frame % 5 == 0 {
            let lamp = Light::point([x.into(), y.into()], [255, 200, 90], 120.0);
            let lighting = Lighting::default().with_daylight(*dice.pick(&[1.0, 0.4]));
            for Target { renderer, .. } in [&mut fresh, &mut kept] {
                renderer.set_lights(&[lamp, Light::point([90.0, 200.0], [0, 90, 255], 80.0)]);
                renderer.set_lighting(lighting);
            }
        }
        if frame % 12 == 11 {
            camera.pixels_per_cell = *dice.pick(&[0.5, 1.0, 3.0]);
        }
        // Turning to another world makes a renderer forget all that it has drawn.
        fresh.wait_image(gpu, &other, Camera::new([0.0; 2], 64.0, [64, 1]));
        let [expected, got] =
            [&mut fresh, &mut kept].map(|one| one.wait_image(gpu, &world, camera));
        let differ = expected.pixels.iter().zip(&got.pixels).position(|(a, b)| a != b);
        assert_eq!(differ.map(|at| (at % 384, at / 384)), None, "frame {frame}, {camera:?}");
    }
}

fn a_picture_of_a_part_is_that_part_of_the_whole(gpu: &Gpu) {
    let world = level(gpu);
    let mut photographer = Photographer::new(&gpu.device, &gpu.queue, &world).unwrap();
    let part = photographer.wait_picture_of(&world, Rect::new(241, 90, 30, 999), 2).unwrap();
    let whole = photographer.wait_picture(&world, 2).unwrap();
    assert_eq!((part.width, part.height), (60, 480));
    let rows = whole.rgba.chunks(4 * 1220).skip(180).flat_map(|row| &row[4 * 482..][..4 * 60]);
    assert!(rows.zip(&part.rgba).all(|(a, b)| a.abs_diff(*b) <= 1));
    assert!(photographer.wait_picture_of(&world, Rect::new(610, 0, 9, 9), 1).is_err());
}
