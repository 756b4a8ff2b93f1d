//! How the renderer draws colours and looks, and worlds on the CPU.

use super::image::is_red;
use super::render::{Target, scene};
use crate::harness::{Backend, Suite};
use crate::sim::content::random;
use crate::sim::properties::seeds;
use grainfall::render::{Camera, Lighting, Photographer};
use grainfall::{CellPos, Edit, Gpu, Kind, Look, Material, MaterialId, Rect};
use std::collections::HashSet;

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu:
        a_renderer_follows_colors_looks_and_new_materials,
        a_cpu_world_looks_the_same,
        a_cpu_world_sends_only_what_changed,
    );
}

fn a_renderer_follows_colors_looks_and_new_materials(gpu: &Gpu) {
    for backend in [Backend::Cpu, Backend::Gpu(gpu.clone())] {
        let mut world = backend.world(scene([64, 64], &[("stone", [0, 8, 64, 56], 1.0)]));
        world.show_on(&gpu.device, &gpu.queue).unwrap();
        let (mut target, first) = (Target::plain(&world), world.materials().clone());
        let mut look = |edit| {
            world.edit(edit).and_then(|_| world.step(None, 0)).unwrap();
            target.wait_image(gpu, &world, Camera::new([32.0; 2], 1.0, [64; 2]))
        };
        let with_look = |look| {
            let changed = first
                .to_builder()
                .change("stone", |m| (m.look, m.color) = (Some(look), [90, 140, 60]));
            Edit::change_materials(changed.build().unwrap())
        };
        let all: HashSet<_> = Look::all().map(|one| look(with_look(one)).pixels).collect();
        assert_eq!(all.len(), Look::all().count(), "two looks are alike");
        let invisible = look(with_look(Look::Invisible));
        let empty = look(Edit::paint(Rect::new(0, 8, 64, 56), MaterialId::AIR));
        assert!(invisible.pixels == empty.pixels, "it is not drawn as air");
        look(Edit::paint(Rect::new(0, 8, 64, 56), MaterialId::STONE));
        assert_eq!(look(with_look(Look::Plain)).at((30, 60)), [90, 140, 60]);
        let stained = look(Edit::stain(Rect::new(0, 0, 9, 64), [7, 8, 200]));
        assert_eq!([8, 9].map(|x| stained.at((x, 60))), [[7, 8, 200], [90, 140, 60]]);

        let more = (0..20).map(|i| Material::new(format!("m{i}"), Kind::Static, [240, 0, 0]));
        look(Edit::change_materials(
            more.fold(first.to_builder(), |all, m| all.material(m)).build().unwrap(),
        ));
        let image = look(Edit::paint(Rect::new(40, 0, 4, 4), MaterialId::new(28)));
        assert_eq!(image.extent(image.bounds(), is_red), Some(Rect::new(40, 0, 4, 4)));
    }
}

fn a_cpu_world_looks_the_same(gpu: &Gpu) {
    for (mut dice, options, context) in seeds(5) {
        let mut world = Backend::Cpu.world(random::world(&mut dice, options, 80));
        world.show_on(&gpu.device, &gpu.queue).unwrap();
        let mut photographer = Photographer::new(&gpu.device, &gpu.queue, &world).unwrap();
        // A world that is made from a bitmap knows of no earlier blast.
        photographer.set_lighting(Lighting::default().without_blasts());
        for ticks in [0, 1, 9, 30, 1, 1, 60] {
            world.step(None, ticks).unwrap();
            // The GPU backend's own upload, of the whole world.
            let whole = Backend::Gpu(gpu.clone()).world(world.bitmap().unwrap().clone());
            let [shown, expected] =
                [&world, &whole].map(|one| photographer.wait_picture(one, 1).unwrap());
            assert!(shown == expected, "{context}: tick {}", world.tick());
        }
    }
}

fn a_cpu_world_sends_only_what_changed(gpu: &Gpu) {
    let mut world = Backend::Cpu.world(scene([512, 512], &[("stone", [0, 256, 512, 256], 1.0)]));
    world.show_on(&gpu.device, &gpu.queue).unwrap();
    let whole = world.stats().shown_bytes;
    world.edit(Edit::paint(CellPos::new(100, 250), MaterialId::SAND)).unwrap();
    let [falling, _, resting] = [1, 50, 50].map(|ticks| {
        let before = world.stats().shown_bytes;
        world.step(None, ticks).unwrap();
        world.stats().shown_bytes - before
    });
    assert!((1..whole / 100).contains(&falling) && resting == 0, "{whole}, {falling}, {resting}");
}
