//! What a hundred characters cost a game's thread in a tick: `cargo bench --bench characters`.
//!
//! They walk and jump over hills, dunes and ponds of the nature pack. The time is that of `characters::step`, which
//! on the CPU includes the edits that make their splashes.

use grainfall::characters::{self, Character, CharacterOptions};
use grainfall::{Bitmap, Edit, Gpu, Grid, MaterialId, Materials, Rect, Shape, World};
use std::time::{Duration, Instant};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const TICKS: usize = 600;

fn level() -> Result<Bitmap> {
    let mut level = Bitmap::new(Grid::new(2048, 256)?, Materials::nature());
    level.apply(&Edit::paint(Rect::new(0, 200, 2048, 56), MaterialId::STONE))?;
    for x in (0..2048).step_by(256) {
        let hill = |left: i32| {
            Shape::polygon([(x + left, 200), (x + left + 40, 175), (x + left + 80, 200)])
        };
        level.apply(&Edit::paint(hill(0), MaterialId::SAND))?;
        level.apply(&Edit::paint(hill(90), MaterialId::STONE))?;
        level.apply(&Edit::paint(
            Shape::polygon([(x + 180, 200), (x + 215, 230), (x + 250, 200)]),
            MaterialId::WATER,
        ))?;
    }
    Ok(level)
}

fn measure(name: &str, mut world: World) -> Result {
    let place =
        |at| Character::new(CharacterOptions::default(), [20.0 * f64::from(at) + 20.0, 150.0]);
    let mut all = (0..100).map(place).collect::<grainfall::Result<Vec<_>>>()?;
    let (mut times, mut swimmers) = (Vec::<Duration>::new(), 0);
    for tick in 0..TICKS {
        for (at, one) in all.iter_mut().enumerate() {
            one.controls.walk = if (tick + 37 * at) % 400 < 200 { 1.0 } else { -1.0 };
            one.controls.up = (tick + 11 * at) % 120 < 10;
        }
        let start = Instant::now();
        characters::step(&mut world, &mut all)?;
        times.push(start.elapsed());
        swimmers += all.iter().filter(|one| one.contacts().submerged > 0.1).count();
        world.step(None, 1)?;
        world.wait()?;
    }
    times.sort();
    let [median, worst] = [TICKS / 2, TICKS * 99 / 100].map(|rank| times[rank]);
    println!(
        "{name}: median {median:.2?}, 99th percentile {worst:.2?}, with {} in the water",
        swimmers / TICKS
    );
    Ok(())
}

fn main() -> Result {
    measure("CPU", World::on_cpu(level()?)?)?;
    let gpu = Gpu::wait_open()?;
    measure("GPU", World::on_gpu(&gpu.device, &gpu.queue, level()?)?)
}
