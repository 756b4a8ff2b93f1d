//! What one blast costs a game, in a small world and a large one: `cargo bench --bench blast`.
//!
//! CPU time is the game's thread's: the edit, the search for islands, the collider rebuild and the
//! triangles, and recording, submitting and collecting frames until the world is at rest again.
//! Waiting for the GPU is left out.

use grainfall::colliders::Colliders;
use grainfall::islands::Search;
use grainfall::{Bitmap, Edit, Gpu, Grid, MaterialId, Materials, Rect, Shape, World, wgpu};
use std::hint::black_box;
use std::time::{Duration, Instant};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIDES: [u32; 2] = [1024, 4096];
const BLASTS: i32 = 51;
/// The most that the large world's CPU time may be, in those of the small one.
const MOST_RATIO: f64 = 1.5;

/// The first row of stone in a column.
type Ground = fn(i32) -> i32;

fn hills(x: i32) -> i32 {
    512 + (10.0 * (x as f32 / 23.0).sin() + 4.0 * (x as f32 / 7.0).sin()) as i32
}

/// The worst case: a liquid anywhere on this floor would have to learn of the crater.
fn level_floor(_: i32) -> i32 {
    512
}

struct Game {
    gpu: Gpu,
    world: World,
    colliders: Colliders,
}

impl Game {
    fn new(gpu: &Gpu, side: u32, ground: Ground) -> Result<Self> {
        let mut level = Bitmap::new(Grid::new(side, side)?, Materials::classic());
        for x in 0..side as i32 {
            level.apply(&Edit::paint(Rect::new(x, ground(x), 1, side), MaterialId::STONE))?;
        }
        let world = World::on_gpu(&gpu.device, &gpu.queue, level)?;
        let mut game = Self { gpu: gpu.clone(), world, colliders: Colliders::new() };
        game.settle()?;
        Ok(game)
    }

    /// Returns its CPU time.
    fn frame(&mut self) -> Result<Duration> {
        let start = Instant::now();
        for chunk in self.colliders.update(&mut self.world) {
            black_box(self.colliders.outline(chunk).triangles());
        }
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.world.step(&mut encoder, 1)?;
        self.gpu.queue.submit([encoder.finish()]);
        let recording = start.elapsed();
        self.gpu.device.poll(wgpu::PollType::wait_indefinitely())?;
        let start = Instant::now();
        self.world.collect()?;
        Ok(recording + start.elapsed())
    }

    fn settle(&mut self) -> Result<Duration> {
        let mut time = self.frame()?;
        while !self.world.is_settled() {
            time += self.frame()?;
        }
        Ok(time)
    }

    /// Returns its CPU time and the bytes read back, and then mends the ground.
    fn blast(&mut self, x: i32) -> Result<(Duration, u64)> {
        let (crater, before) = (Shape::circle((x, 520), 28), self.world.stats().readback_bytes);
        let intact = self.world.mirror().copy(Rect::new(x - 28, 492, 57, 57))?;
        let start = Instant::now();
        self.world.edit(Edit::carve(crater.clone(), 100).reported())?;
        black_box(Search::new().find(self.world.mirror(), crater)?);
        let time = start.elapsed() + self.settle()?;
        let bytes = self.world.stats().readback_bytes - before;
        if self.world.take_removals().iter().all(|removal| removal.amounts.is_empty()) {
            return Err("the blast removed nothing".into());
        }
        self.world.edit(Edit::stamp((x - 28, 492), intact))?;
        self.settle()?;
        Ok((time, bytes))
    }

    /// The bytes read back in 100 frames.
    fn rest(&mut self) -> Result<u64> {
        let before = self.world.stats().readback_bytes;
        (0..100).try_for_each(|_| self.frame().map(drop))?;
        Ok(self.world.stats().readback_bytes - before)
    }
}

/// Returns whether the large world costs what the small one does.
fn compare(gpu: &Gpu, ground: Ground) -> Result<bool> {
    let mut games = [Game::new(gpu, SIDES[0], ground)?, Game::new(gpu, SIDES[1], ground)?];
    let mut blasts = [Vec::new(), Vec::new()];
    // In turns, so that both sizes see the same load. The first two warm up and are not counted.
    for i in -2..BLASTS {
        for (game, blasts) in games.iter_mut().zip(&mut blasts) {
            let cost = game.blast(300 + 6 * i)?;
            blasts.extend((i >= 0).then_some(cost));
        }
    }
    println!("  world   median CPU time   mean bytes read back   bytes in 100 frames at rest");
    let mut results = Vec::new();
    for ((side, game), mut blasts) in SIDES.into_iter().zip(&mut games).zip(blasts) {
        blasts.sort();
        let time = blasts[blasts.len() / 2].0;
        let bytes = blasts.iter().map(|(_, bytes)| bytes).sum::<u64>() / BLASTS as u64;
        let at_rest = game.rest()?;
        println!("  {side}²   {time:>15.2?}   {bytes:>20}   {at_rest:>27}");
        results.push((time, bytes, at_rest));
    }
    let ratio = results[1].0.div_duration_f64(results[0].0);
    println!("  CPU time, large to small: {ratio:.2}");
    Ok(ratio <= MOST_RATIO && results[0].1 == results[1].1 && results.iter().all(|r| r.2 == 0))
}

fn main() -> Result {
    let gpu = Gpu::wait_open()?;
    println!("adapter: {}", gpu.adapter.get_info().name);
    println!("target: the same bytes, at most {MOST_RATIO} times the time, and no bytes at rest");
    let mut met = true;
    for (name, ground) in [("hills", hills as Ground), ("a level floor", level_floor)] {
        println!("{name}:");
        met &= compare(&gpu, ground)?;
    }
    if met { Ok(()) } else { Err("the target was missed".into()) }
}
