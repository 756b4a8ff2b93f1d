//! When shaders are compiled, and that worlds share them.

use crate::harness::{Backend, Suite};
use crate::sim::pools::tracked;
use crate::sim::random::assert_same_cells;
use grainfall::bodies::{BodyId, Pose};
use grainfall::{
    Bitmap, Edges, Edit, Gpu, Grid, Kind, Material, MaterialId, Materials, Reaction, Rect,
    ScheduledEdit, Shaders, Snapshot, Stamp, World, WorldOptions,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu:
        a_second_world_of_any_size_compiles_nothing,
        what_was_compiled_on_another_thread_is_all_that_play_needs,
        a_first_throw_body_and_color_compile_nothing_and_wait_for_nothing,
        new_materials_and_reactions_compile_nothing_and_wait_for_nothing,
    );
}

fn level(width: u32, height: u32, chunk_size: u32) -> Bitmap {
    let grid = Grid::new(width, height).unwrap().with_chunk_size(chunk_size).unwrap();
    let mut level = Bitmap::new(grid, tracked().build().unwrap());
    level.apply(&Edit::paint(Rect::new(3, 3, 30, 20), MaterialId::WATER)).unwrap();
    level
}

fn a_second_world_of_any_size_compiles_nothing(gpu: &Gpu) {
    let first = Backend::Gpu(gpu.clone()).world(level(64, 64, 32));
    let shaders = first.shaders().unwrap();
    let compiled = shaders.count();
    assert!(compiled > 10);
    let options = WorldOptions::default().with_flight(false);
    let second = World::on_shaders(&shaders, level(150, 41, 7), options).unwrap();
    for (mut world, start) in [(first, level(64, 64, 32)), (second, level(150, 41, 7))] {
        let mut twin = World::on_cpu(start).unwrap();
        [&mut world, &mut twin].into_iter().for_each(|world| world.step(None, 60).unwrap());
        assert_same_cells(twin.bitmap().unwrap(), &world.wait_snapshot().unwrap().bitmap, "shared");
    }
    assert_eq!(shaders.count(), compiled);
}

fn what_was_compiled_on_another_thread_is_all_that_play_needs(gpu: &Gpu) {
    let (shaders, area) = (Shaders::new(&gpu.device, &gpu.queue), Rect::new(40, 9, 8, 8));
    let mut start = Snapshot::from(level(64, 64, 32).with_open_edges(Edges::ALL));
    start.edits =
        vec![ScheduledEdit::new(Edit::paint(area, MaterialId::OIL).with_color([9; 3]), 1..2)];
    let (options, mut told) = (WorldOptions::default().with_events(true), Vec::new());
    std::thread::scope(|scope| {
        scope.spawn(|| {
            shaders.wait_compile(&start, &options, |done, total| told.push((done, total))).unwrap()
        });
    });
    let compiled = shaders.count();
    assert_eq!((told[0], told[told.len() - 1]), ((0, compiled), (compiled, compiled)));
    assert!(told.is_sorted_by(|a, b| a.0 < b.0), "{told:?}");

    let mut world = World::on_shaders(&shaders, start, options).unwrap();
    let crate_cells = Stamp::from_fn(4, 4, |_| MaterialId::WOOD).unwrap();
    for edit in [
        Edit::paint(area, MaterialId::FIRE),
        Edit::paint(area, MaterialId::SAND).with_velocity([2.0, 0.0]),
        Edit::add_body(BodyId::new(0), crate_cells, Pose::default()),
    ] {
        world.edit(edit).unwrap();
        world.step(None, 2).unwrap();
    }
    world.wait().unwrap();
    assert_eq!(shaders.count(), compiled);
}

fn a_first_throw_body_and_color_compile_nothing_and_wait_for_nothing(gpu: &Gpu) {
    // No material here has a use for flight, and nothing in the level for bodies or colours.
    let mut world = World::on_gpu(&gpu.device, &gpu.queue, level(64, 64, 32)).unwrap();
    let (mut twin, shaders) = (World::on_cpu(level(64, 64, 32)).unwrap(), world.shaders().unwrap());
    let (compiled, crate_cells) =
        (shaders.count(), Stamp::from_fn(9, 9, |_| MaterialId::WOOD).unwrap());
    // Any wait is an error while a step is in an open encoder.
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for edit in [
        Edit::wake(Rect::default()),
        Edit::blast((20, 20), 8, 100),
        Edit::add_body(BodyId::new(0), crate_cells, Pose::default()),
        Edit::stain(Rect::new(0, 0, 20, 64), [9; 3]),
    ] {
        for world in [&mut world, &mut twin] {
            world.edit(edit.clone()).unwrap();
            world.step(&mut encoder, 3).unwrap();
        }
    }
    gpu.queue.submit([encoder.finish()]);
    assert_same_cells(
        twin.bitmap().unwrap(),
        &world.wait_snapshot().unwrap().bitmap,
        "after each first",
    );
    assert_eq!(shaders.count(), compiled);
}

fn new_materials_and_reactions_compile_nothing_and_wait_for_nothing(gpu: &Gpu) {
    let start = Bitmap::new(Grid::new(64, 64).unwrap(), Materials::default());
    let options = WorldOptions::default().with_events(true);
    let mut world =
        World::on_gpu_with(&gpu.device, &gpu.queue, start.clone(), options.clone()).unwrap();
    let (mut twin, shaders) =
        (World::on_cpu_with(start, options).unwrap(), world.shaders().unwrap());
    let compiled = shaders.count();
    let more = Materials::builder()
        .material(Material::new("acid", Kind::Water, [0, 255, 0]))
        .reaction(Reaction::new(["acid", "stone"], ["gas", "air"]))
        .build()
        .unwrap();
    let acid = more.id("acid").unwrap();
    // Any wait is an error while a step is in an open encoder.
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    for edit in [
        Edit::paint(Rect::new(0, 40, 64, 24), MaterialId::STONE),
        Edit::change_materials(more),
        Edit::paint(Rect::new(20, 30, 20, 10), acid),
    ] {
        for world in [&mut world, &mut twin] {
            world.edit(edit.clone()).unwrap();
            world.step(&mut encoder, 20).unwrap();
        }
    }
    gpu.queue.submit([encoder.finish()]);
    assert_same_cells(twin.bitmap().unwrap(), &world.wait_snapshot().unwrap().bitmap, "with acid");
    let events = twin.take_events();
    assert!(!events.is_empty(), "the acid did not react");
    assert_eq!((world.take_events(), shaders.count()), (events, compiled));
}
