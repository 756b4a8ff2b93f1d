//! Drawing costs what changes in view: times one 1280×720 view of a large world and of a small one,
//! as all of it changes, a tenth of it, and nothing.
//!
//! Run with `cargo bench --bench draw`. It fails if the large world costs over 1.5 times as much.

use grainfall::render::{Camera, Options, Renderer};
use grainfall::{Bitmap, Edit, Gpu, Grid, MaterialId, Materials, Rect, Shape, World, wgpu};
use std::error::Error;
use std::time::{Duration, Instant};

const VIEWPORT: [u32; 2] = [1280, 720];
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
const ROUNDS: usize = 21;
const MOST_RATIO: f64 = 1.5;
const STILL: [MaterialId; 6] = {
    use MaterialId as Id;
    [Id::AIR, Id::STONE, Id::SAND, Id::WATER, Id::OIL, Id::WOOD]
};

/// Blobs of every standard material that looks the same from tick to tick, placed around the middle so that both views show the same.
fn world(gpu: &Gpu, [width, height]: [u32; 2]) -> grainfall::Result<World> {
    let mut bitmap = Bitmap::new(Grid::new(width, height)?, Materials::classic());
    for at in Rect::new(-32, -32, 65, 65).cells() {
        let material = STILL[(at.x + 3 * at.y).rem_euclid(6) as usize];
        let center = (width as i32 / 2 + at.x * 64, height as i32 / 2 + at.y * 64);
        bitmap.apply(&Edit::paint(Shape::circle(center, 36), material))?;
    }
    World::on_gpu(&gpu.device, &gpu.queue, bitmap)
}

/// Sprinkles the middle of the view, over some `share` of its area.
fn wait_change(world: &mut World, zoom: f32, share: f32, round: u32) -> grainfall::Result<()> {
    let [width, height] = VIEWPORT.map(|side| (side as f32 / zoom * share.sqrt()) as u32);
    let [x, y] =
        [world.grid().width() - width, world.grid().height() - height].map(|rest| rest as i32 / 2);
    let material = STILL[round as usize % STILL.len()];
    world.edit(Edit::paint(Rect::new(x, y, width, height), material).fill(0.02, round))?;
    world.step(None, 0)?;
    world.wait()
}

fn wait_frame(
    gpu: &Gpu,
    target: &wgpu::TextureView,
    (world, renderer): &mut (World, Renderer),
    zoom: f32,
) -> Result<Duration, Box<dyn Error>> {
    let center = [world.grid().width(), world.grid().height()].map(|side| side as f32 / 2.0);
    let start = Instant::now();
    let mut encoder = gpu.device.create_command_encoder(&Default::default());
    renderer.prepare(
        &gpu.queue,
        &mut encoder,
        world,
        &Camera::new(center.map(f64::from), zoom, VIEWPORT),
    )?;
    let attachment = wgpu::RenderPassColorAttachment {
        view: target,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    renderer.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(attachment)],
        ..Default::default()
    }));
    gpu.queue.submit([encoder.finish()]);
    gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(start.elapsed())
}

fn main() -> Result<(), Box<dyn Error>> {
    let gpu = Gpu::wait_open()?;
    let info = gpu.adapter.get_info();
    println!("{} ({:?}); median of {ROUNDS} frames, in ms", info.name, info.device_type);
    let [width, height] = VIEWPORT;
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, ..Default::default() },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: FORMAT,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    let target = texture.create_view(&Default::default());
    let mut subjects = Vec::new();
    for size in [VIEWPORT, [4096, 4096]] {
        let world = world(&gpu, size)?;
        let renderer = Renderer::new(&world, Options::new(FORMAT))?;
        subjects.push((world, renderer));
    }

    println!("pixels a cell  changed  1280×720  4096×4096  ratio");
    let mut worst: f64 = 0.0;
    let cases = [1.0, 2.0, 4.0].map(|zoom| [1.0, 0.1, 0.0].map(|share| (zoom, share)));
    for (zoom, share) in cases.into_iter().flatten() {
        // In turns, so that a drift in the machine's speed falls on both alike.
        let mut times = [Vec::new(), Vec::new()];
        for round in 0..ROUNDS as u32 {
            for (subject, times) in subjects.iter_mut().zip(&mut times) {
                wait_change(&mut subject.0, zoom, share, round)?;
                times.push(wait_frame(&gpu, &target, subject, zoom)?);
            }
        }
        let [small, large] =
            times.map(|mut times| times.select_nth_unstable(ROUNDS / 2).1.as_secs_f64() * 1000.0);
        println!("{zoom:>13}  {share:>7}  {small:>8.2}  {large:>9.2}  {:>5.2}", large / small);
        worst = worst.max(large / small);
    }
    if worst > MOST_RATIO {
        return Err(format!("the ratio is {worst:.2}, and should be at most {MOST_RATIO}").into());
    }
    Ok(())
}
