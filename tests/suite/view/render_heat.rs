//! How heat is drawn, and read by a game's shaders.

use super::cell_reader::{AREA, wait_cells};
use super::image::is_red;
use super::render::{Target, scene};
use crate::harness::{Backend, Suite};
use grainfall::render::Camera;
use grainfall::{Edit, Gpu, MaterialId, Rect, World};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: hot_things_glow_and_the_heat_view_shows_the_rest, a_shader_reads_temperatures);
}

fn slab(backend: &Backend, gpu: &Gpu) -> World {
    let mut world = backend.world(scene([64, 64], &[("stone", [0, 32, 64, 32], 1.0)]));
    world.show_on(&gpu.device, &gpu.queue).unwrap();
    world
}

/// One renderer draws every frame, so it must also notice that only heat has changed.
fn hot_things_glow_and_the_heat_view_shows_the_rest(gpu: &Gpu) {
    let [on_cpu, on_gpu] = [Backend::Cpu, Backend::Gpu(gpu.clone())].map(|backend| {
        let mut world = slab(&backend, gpu);
        let mut target = Target::plain(&world);
        let steps = [(0.0, false), (200.0, false), (0.0, true), (600.0, false), (1200.0, false)];
        steps.map(|(by, heat_view)| {
            world.edit(Edit::heat(Rect::new(0, 32, 20, 32), by)).unwrap();
            world.step(None, 0).unwrap();
            target.renderer.set_heat_view(heat_view);
            target.wait_image(gpu, &world, Camera::new([32.0; 2], 1.0, [64; 2]))
        })
    });
    assert!(on_cpu == on_gpu);
    let [cold, warm, false_colors, red_hot, white_hot] = on_gpu;
    assert!(cold == warm);
    assert!(false_colors.at((10, 50))[0] > 150 && false_colors.at((40, 50))[0] < 80);
    assert!(is_red(red_hot.at((10, 50))) && !is_red(red_hot.at((50, 50))));
    let sky = Rect::new(0, 24, 20, 6);
    assert!(white_hot.brightness(Rect::new(0, 40, 20, 20)) > 180.0);
    assert!(white_hot.brightness(sky) > cold.brightness(sky) + 10.0, "it lights what is near");
}

fn a_shader_reads_temperatures(gpu: &Gpu) {
    for backend in [Backend::Cpu, Backend::Gpu(gpu.clone())] {
        let mut world = slab(&backend, gpu);
        let sand = Edit::paint(Rect::new(0, 0, 9, 9), MaterialId::SAND).with_velocity([1.0, 0.0]);
        let hot = [sand.with_temperature(700.0), Edit::heat(Rect::new(30, 40, 9, 9), -150.0)];
        for edit in [Edit::wake(AREA)].into_iter().chain(hot) {
            world.edit(edit).and_then(|_| world.step(None, 3)).unwrap();
            let truth = world.wait_snapshot().unwrap().bitmap;
            let read =
                wait_cells(gpu, &world, "GrainfallCell(0u, 0u, 0, grainfall_temperature(at))");
            for (at, found) in AREA.cells().zip(read) {
                let error = f64::from(f32::from_bits(found[3])) - truth.temperature(at);
                assert!(error.abs() < 0.13, "{at:?} is {error} K off");
            }
        }
    }
}
