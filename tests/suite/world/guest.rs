//! A world as a guest on a game's device: the game's mistakes and panics, and what a frame allocates.

use super::frame::{frame, hill, modest_device, pair, record};
use crate::harness::Suite;
use crate::sim::random::assert_same_cells;
use grainfall::render::{Camera, Options, Photographer, Renderer};
use grainfall::{Edit, Error, Gpu, MaterialId as Id, Rect, Shape, World, wgpu};
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu:
        a_step_in_a_rejected_submit_is_undone,
        a_step_that_ran_after_a_rejected_one_is_an_error,
        a_panic_in_the_games_callback_is_the_games_and_harms_nothing,
        an_invalid_call_in_the_games_callback_goes_to_its_handler,
        a_lost_device_is_an_error_for_drawing_too,
        steady_frames_make_no_buffers_or_bind_groups,
    );
}

/// A device of its own, whose error handler counts instead of panicking.
fn forgiving(gpu: &Gpu) -> (Gpu, Arc<AtomicU32>) {
    let (mut own, errors) = (gpu.clone(), Arc::new(AtomicU32::new(0)));
    (own.device, own.queue) = modest_device(gpu);
    let count = Arc::clone(&errors);
    own.device.on_uncaptured_error(Arc::new(move |_| _ = count.fetch_add(1, Relaxed)));
    (own, errors)
}

fn buffer(gpu: &Gpu, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    let descriptor =
        wgpu::BufferDescriptor { label: None, size: 4, usage, mapped_at_creation: false };
    gpu.device.create_buffer(&descriptor)
}

fn encoder(gpu: &Gpu) -> wgpu::CommandEncoder {
    gpu.device.create_command_encoder(&Default::default())
}

/// Adds a command that fails validation.
fn spoiled(gpu: &Gpu, mut encoder: wgpu::CommandEncoder) -> wgpu::CommandBuffer {
    encoder.clear_buffer(&buffer(gpu, wgpu::BufferUsages::UNIFORM), 0, None);
    encoder.finish()
}

fn finish_work(gpu: &Gpu) {
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
}

fn a_step_in_a_rejected_submit_is_undone(gpu: &Gpu) {
    let (gpu, errors) = &forgiving(gpu);
    let mistakes: [fn(&Gpu, wgpu::CommandEncoder); 4] = [
        |gpu, ours| _ = gpu.queue.submit([spoiled(gpu, ours)]),
        |gpu, ours| _ = gpu.queue.submit([ours.finish(), spoiled(gpu, encoder(gpu))]),
        |gpu, ours| _ = gpu.queue.submit([spoiled(gpu, encoder(gpu)), ours.finish()]),
        // Valid until the submit.
        |gpu, mut ours| {
            let doomed = buffer(gpu, wgpu::BufferUsages::COPY_DST);
            ours.clear_buffer(&doomed, 0, None);
            let commands = ours.finish();
            doomed.destroy();
            gpu.queue.submit([commands]);
        },
    ];
    let [mut cpu, mut world] = pair(gpu, &hill().later('o', Rect::new(90, 0, 4, 1), 5..60));
    // With twelve steps in the encoder, the last ones carry no packet.
    for (number, (mistake, steps)) in (0..).zip(mistakes.into_iter().zip([1, 12, 2, 1])) {
        let context = format!("mistake {number}");
        for world in [&mut cpu, &mut world] {
            // Leaves believable results in the buffers that the rejected step will reuse.
            world.step(None, 3).unwrap();
            world.wait().unwrap();
            world.step(None, 3).unwrap();
            world
                .edit(Edit::carve(Shape::circle((30 + 20 * number, 62), 6), 0).reported())
                .unwrap();
            world.request_snapshot().unwrap();
        }
        let mut ours = encoder(gpu);
        (0..steps).for_each(|_| world.step(&mut ours, 2).unwrap());
        let before = errors.load(Relaxed);
        mistake(gpu, ours);
        assert!(errors.load(Relaxed) > before, "{context} is no mistake");
        // The next step must notice with or without this.
        if number % 2 == 0 {
            world.collect().unwrap();
            assert_eq!(world.tick(), cpu.tick(), "{context}");
            assert!(world.take_snapshot().is_none() && world.take_removals().is_empty());
        }
        frame(gpu, &mut world, 5);
        cpu.step(None, 5).unwrap();
        world.wait().unwrap();
        assert_same_cells(cpu.bitmap().unwrap(), &world.take_snapshot().unwrap().bitmap, &context);
        assert_eq!(cpu.take_removals(), world.take_removals(), "{context}");
        assert!(!world.is_settled());
    }
}

fn a_step_that_ran_after_a_rejected_one_is_an_error(gpu: &Gpu) {
    let (gpu, _) = &forgiving(gpu);
    let [_, mut world] = pair(gpu, &hill());
    for (earlier, ticks) in [(0, 5), (0, 0), (10, 5), (10, 0)] {
        world.restore(hill().0).unwrap();
        // Ten steps in flight leave the next with no packet.
        let mut before = encoder(gpu);
        (0..earlier).for_each(|_| world.step(&mut before, 1).unwrap());
        world.edit(Edit::paint(Rect::new(0, 0, 4, 4), Id::STONE)).unwrap();
        let [rejected, after] = [ticks, 5].map(|ticks| record(gpu, &mut world, ticks));
        for commands in [before.finish(), spoiled(gpu, rejected), after.finish()] {
            gpu.queue.submit([commands]);
        }
        let outcomes = [world.wait(), world.collect(), world.step(None, 1)];
        assert_eq!(outcomes, [const { Err(Error::SubmitRejected) }; 3], "{earlier} {ticks}");
    }
    world.restore(hill().0).unwrap();
    frame(gpu, &mut world, 30);
    assert_same_cells(&hill().run(30).0, &world.wait_snapshot().unwrap().bitmap, "restored");
}

struct GamesPanic;

/// Has the device's next poll or submit run `callback`, ahead of any that are registered later.
fn call_back(gpu: &Gpu, callback: impl FnOnce() + Send + 'static) {
    let buffer = buffer(gpu, wgpu::BufferUsages::MAP_READ);
    // Dropping the buffer would run the callback at once.
    buffer.clone().map_async(wgpu::MapMode::Read, .., move |_| {
        drop(buffer);
        callback();
    });
}

fn a_panic_in_the_games_callback_is_the_games_and_harms_nothing(gpu: &Gpu) {
    let (gpu, errors) = &forgiving(gpu);
    let [_, mut world] = pair(gpu, &hill());
    let panic = || resume_unwind(Box::new(GamesPanic));
    let passes_it_on = |call: &mut dyn FnMut()| {
        assert!(catch_unwind(AssertUnwindSafe(call)).is_err_and(|panic| panic.is::<GamesPanic>()));
    };

    // In a poll, where it takes with it the callbacks of a step that has run.
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let (mut ours, readback) = (encoder(gpu), buffer(gpu, usage));
    ours.clear_buffer(&readback, 0, None);
    ours.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., move |_| panic());
    world.step(&mut ours, 5).unwrap();
    gpu.queue.submit([ours.finish()]);
    passes_it_on(&mut || {
        while world.mirror().tick() < 5 {
            world.collect().unwrap();
        }
    });

    // In a submit, which then runs the step and never asks for its results.
    let mut ours = Some(record(gpu, &mut world, 5).finish());
    call_back(gpu, panic);
    passes_it_on(&mut || _ = gpu.queue.submit(ours.take()));
    assert_eq!((world.wait(), world.tick()), (Ok(()), 10));

    // With an encoder open, which it drops.
    passes_it_on(&mut || {
        let _open = record(gpu, &mut world, 5);
        panic();
    });
    frame(gpu, &mut world, 5);

    let mut photographer = Photographer::new(&gpu.device, &gpu.queue, &world).unwrap();
    let picture = photographer.wait_picture(&world, 1).unwrap();
    call_back(gpu, panic);
    passes_it_on(&mut || _ = photographer.wait_picture(&world, 1));
    assert_eq!(photographer.wait_picture(&world, 1), Ok(picture));

    call_back(gpu, panic);
    passes_it_on(&mut || _ = world.wait());
    assert_same_cells(&hill().run(15).0, &world.wait_snapshot().unwrap().bitmap, "afterward");
    assert_eq!(errors.load(Relaxed), 0);
}

fn an_invalid_call_in_the_games_callback_goes_to_its_handler(gpu: &Gpu) {
    let (gpu, errors) = &forgiving(gpu);
    let [_, mut world] = pair(gpu, &hill());
    let mut photographer = Photographer::new(&gpu.device, &gpu.queue, &world).unwrap();
    let blunder = || {
        let own = gpu.clone();
        let before = errors.load(Relaxed);
        call_back(gpu, move || drop(buffer(&own, wgpu::BufferUsages::empty())));
        assert_eq!(errors.load(Relaxed), before, "it is for grainfall's call to run");
    };
    blunder();
    world.step(None, 1).unwrap();
    blunder();
    photographer.wait_picture(&world, 1).unwrap();
    world.wait().unwrap();
    blunder();
    world.restore(hill().0).unwrap();
    assert_eq!(errors.load(Relaxed), 3);
}

fn a_lost_device_is_an_error_for_drawing_too(gpu: &Gpu) {
    let (device, queue) = modest_device(gpu);
    let world = World::on_gpu(&device, &queue, hill().0).unwrap();
    assert!(Photographer::new(&gpu.device, &gpu.queue, &world).is_err(), "another device");
    let mut photographer = Photographer::new(&device, &queue, &world).unwrap();
    photographer.wait_picture(&world, 1).unwrap();
    device.destroy();
    let outcomes = [
        photographer.wait_picture(&world, 1).map(drop),
        photographer.wait_picture(&world, 2).map(drop),
        pollster::block_on(photographer.picture(&world.view().unwrap(), 1)).map(drop),
        Photographer::new(&device, &queue, &world).map(drop),
        Renderer::new(&world, Options::new(wgpu::TextureFormat::Rgba8Unorm)).map(drop),
    ];
    let lost = |outcome: &Result<(), Error>| matches!(outcome, Err(Error::DeviceLost(_)));
    assert!(outcomes.iter().all(lost), "{outcomes:?}");
}

/// wgpu does not count the resources that it makes, but an id is a slot and how often that slot has
/// been used. This fills every free slot once, and returns those numbers by slot.
fn uses_of_slots<T: std::fmt::Debug>(make: impl Fn() -> T) -> BTreeMap<u32, u32> {
    let probes: Vec<T> = (0..200).map(|_| make()).collect();
    let id = |probe: &T| {
        let text = format!("{probe:?}");
        let (id, _) = text.split_once("Id(").unwrap().1.split_once(')').unwrap();
        let (slot, uses) = id.split_once(',').unwrap();
        (slot.parse().unwrap(), uses.parse().unwrap())
    };
    probes.iter().map(id).collect()
}

fn steady_frames_make_no_buffers_or_bind_groups(_: &Gpu) {
    // An instance of its own, so that other tests take none of its ids.
    let gpu = &pollster::block_on(Gpu::open()).unwrap();
    let layout = wgpu::BindGroupLayoutDescriptor { label: None, entries: &[] };
    let layout = &gpu.device.create_bind_group_layout(&layout);
    let group = wgpu::BindGroupDescriptor { label: None, layout, entries: &[] };
    let slots = || {
        let buffers = uses_of_slots(|| buffer(gpu, wgpu::BufferUsages::UNIFORM));
        [buffers, uses_of_slots(|| gpu.device.create_bind_group(&group))]
    };
    let made_since = |mut before: [BTreeMap<u32, u32>; 2]| {
        before.iter_mut().flat_map(BTreeMap::values_mut).for_each(|uses| *uses += 1);
        let now = slots();
        [0, 1].map(|kind| now[kind] != before[kind])
    };

    let [_, mut world] = pair(gpu, &hill().later('w', Rect::new(90, 0, 4, 1), 0..1000));
    world.watch(&[Rect::new(64, 0, 64, 64)]).unwrap();
    let mut renderer =
        Renderer::new(&world, Options::new(wgpu::TextureFormat::Rgba8Unorm)).unwrap();
    let camera = Camera::fit(Rect::new(90, 0, 8, 8), [8, 8]);
    let mut play = |frames| {
        for _ in 0..frames {
            world.edit(Edit::carve(Rect::new(70, 60, 4, 4), 0).reported()).unwrap();
            let mut ours = record(gpu, &mut world, 1);
            world.step(&mut ours, 1).unwrap();
            renderer.prepare(&gpu.queue, &mut ours, &world, &camera).unwrap();
            gpu.queue.submit([ours.finish()]);
            finish_work(gpu);
        }
        world.take_removals().len()
    };
    let before = slots();
    play(20);
    assert_eq!(made_since(before), [true; 2], "the first frames make some of each");
    let before = slots();
    assert_eq!(play(40), 40);
    assert_eq!(made_since(before), [false; 2]);
}
