//! How the renderer draws cells in flight.

use super::image::Image;
use super::render::{Target, scene};
use crate::harness::{Backend, Suite};
use grainfall::render::Camera;
use grainfall::{Edit, Gpu, Mass, MaterialId, Rect, World};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: a_crowd_with_holes_looks_as_it_does_at_rest, spray_foams_and_fills_nothing);
}

const SIZE: [u32; 2] = [128, 64];

fn world(gpu: &Gpu, paints: &[(&str, [i32; 4], f32)], edits: Vec<Edit>) -> World {
    let mut start = scene(SIZE, paints);
    edits.iter().for_each(|edit| _ = start.bitmap.apply(edit).unwrap());
    Backend::Gpu(gpu.clone()).world(start)
}

fn wait_image(gpu: &Gpu, target: &mut Target, world: &World, zoom: f32) -> Image {
    target.wait_image(gpu, world, Camera::new([64.0, 32.0], zoom, SIZE))
}

fn a_crowd_with_holes_looks_as_it_does_at_rest(gpu: &Gpu) {
    let mut target = Target::plain(&world(gpu, &[], vec![]));
    for (name, id) in [("water", MaterialId::WATER), ("sand", MaterialId::SAND)] {
        let paints = [(name, [0, 20, 128, 44], 1.0), ("stone", [40, 30, 6, 34], 1.0)];
        // Single holes, a larger one, and cracks: in the open, by a wall, by stone and on the floor.
        let singles = Rect::new(50, 22, 30, 30).cells().filter(|at| (at.x + 3 * at.y) % 7 == 0);
        let others = [[10, 30, 2, 2], [20, 24, 1, 30], [0, 30, 1, 20], [39, 34, 1, 20]];
        let holes = (singles.map(|at| [at.x, at.y, 1, 1]).chain(others).chain([[50, 63, 30, 1]]))
            .map(|[x, y, width, height]| Rect::new(x, y, width as u32, height as u32));
        let mut edits: Vec<_> = holes.map(|hole| Edit::paint(hole, MaterialId::AIR)).collect();
        edits.push(Edit::paint(Rect::new(20, 24, 1, 30), MaterialId::GAS));
        let holed = world(gpu, &paints, edits.clone());
        if id == MaterialId::WATER {
            edits.push(Edit::set_mass(Rect::new(28, 40, 4, 4), Mass::new(0.2).unwrap(), id));
        }
        // The right end stays at rest, so that a seam would show.
        edits.push(Edit::push(Rect::new(0, 0, 100, 64), [1.0, 0.0]));
        let [whole, flying] = [vec![], edits].map(|edits| world(gpu, &paints, edits));
        for zoom in [1.0, 0.5, 0.2] {
            let [whole, holed, flying] =
                [&whole, &holed, &flying].map(|world| wait_image(gpu, &mut target, world, zoom));
            assert_eq!(flying.distance(&whole), 0, "{name} at zoom {zoom}");
            assert!(holed.distance(&whole) > 8, "holes at rest are real: {name} at zoom {zoom}");
        }
    }
}

fn spray_foams_and_fills_nothing(gpu: &Gpu) {
    let paints = [
        ("water", [0, 50, 60, 14], 1.0),
        ("stone", [90, 10, 21, 54], 1.0),
        ("air", [100, 10, 1, 54], 1.0),
    ];
    let drops = [(20, 10, 1.0), (40, 10, 0.05), (100, 40, 1.0)].map(|(x, y, mass)| {
        Edit::paint_with_mass(Rect::new(x, y, 1, 1), MaterialId::WATER, Mass::new(mass).unwrap())
            .with_velocity([1.0, 0.0])
    });
    let [dry, wet] = [vec![], drops.into()].map(|edits| world(gpu, &paints, edits));
    let mut target = Target::plain(&dry);
    let [dry, wet] = [dry, wet].map(|world| wait_image(gpu, &mut target, &world, 1.0));
    let light = |image: &Image, x, y| image.brightness(Rect::new(x, y, 1, 1));
    for x in [20, 40] {
        assert!(light(&wet, x, 10) > light(&wet, 30, 50) + 5.0, "lighter than a surface at {x}");
    }
    for (x, y) in [(21, 10), (20, 11), (100, 39), (100, 41)] {
        assert!((light(&wet, x, y) - light(&dry, x, y)).abs() < 3.0, "({x}, {y}) stays air");
    }
}
