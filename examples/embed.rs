//! The smallest embedding: flowing, destructible terrain on your device, with colliders for your
//! physics engine. It needs no window.

use grainfall::colliders::Colliders;
use grainfall::{Bitmap, Edit, Gpu, Grid, MaterialId, Materials, Rect, Shape, World, wgpu};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A game has these already.
    let Gpu { device, queue, .. } = Gpu::wait_open()?;

    let mut level = Bitmap::new(Grid::new(256, 128)?, Materials::default());
    level.apply(&Edit::paint(Rect::new(0, 80, 256, 48), MaterialId::STONE))?;
    level.apply(&Edit::paint(Rect::new(0, 76, 256, 4), MaterialId::WATER))?;
    let mut world = World::on_gpu(&device, &queue, level)?;
    let mut colliders = Colliders::new();
    let crater = Rect::new(108, 80, 40, 21);
    world.watch(&[crater])?;

    for frame in 0..240 {
        world.collect()?;
        if frame == 30 {
            world.edit(Edit::carve(Shape::circle((128, 80), 20), 100))?;
        }
        for chunk in colliders.update(&mut world) {
            // Replace this chunk's shapes in your physics engine.
            println!(
                "frame {frame}: {chunk:?} has {} chains",
                colliders.outline(chunk).chains().len()
            );
        }
        let mut encoder = device.create_command_encoder(&Default::default());
        world.step(&mut encoder, 1)?;
        queue.submit([encoder.finish()]);
        // Stands in for presenting, which paces a real game.
        device.poll(wgpu::PollType::wait_indefinitely())?;
    }
    println!(
        "{} cells of water ran into the crater",
        world.mirror().count(crater, MaterialId::WATER)
    );
    Ok(())
}
