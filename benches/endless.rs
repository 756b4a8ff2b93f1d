//! What it costs a game to move its window: `cargo bench --bench endless`, and `-- --far` for its memory.
//!
//! The frame's time is its thread's: collecting, following, one dig, the colliders and their triangles,
//! the step and the submit. Frames come at most 60 times a second. Waiting for the GPU is left out.

#[path = "../examples/endless/caves.rs"]
mod caves;

use grainfall::colliders::Colliders;
use grainfall::endless::{BoxError, DiskStore, Stream};
use grainfall::{Bitmap, CellPos, Edit, Gpu, Grid, Shape, World, WorldOptions, wgpu};
use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

type Result<T = ()> = std::result::Result<T, BoxError>;

const SIDE: u32 = 2048;
const FRAMES: usize = 1500;
const FRAME: Duration = Duration::from_micros(16_667);
/// At 8 cells a frame, a row of 30 chunks enters in every 8 frames.
const BUDGET: NonZeroUsize = NonZeroUsize::new(4).unwrap();
/// Deep enough for the window to be all caves.
const START: CellPos = CellPos::new(500_000_000, 500_000_000);

struct Game {
    gpu: Option<Gpu>,
    world: World,
    stream: Stream,
    colliders: Colliders,
    at: CellPos,
    folder: tempfile::TempDir,
}

impl Game {
    fn new(gpu: Option<&Gpu>) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let grid = Grid::new(SIDE, SIDE)?.window_at((START.x - 1024, START.y - 1024))?;
        let store = DiskStore::open(folder.path().join("bench.store"))?;
        let (stream, start) =
            Stream::open(store, caves::generate, &Bitmap::new(grid, caves::materials()?))?;
        let options = WorldOptions::default().with_bodies(true);
        let mut world = match gpu {
            Some(gpu) => World::on_gpu_with(&gpu.device, &gpu.queue, start, options)?,
            None => World::on_cpu_with(start, options)?,
        };
        let mut colliders = Colliders::new().with_budget(BUDGET);
        colliders.update(&mut world);
        Ok(Self { gpu: gpu.cloned(), world, stream, colliders, at: START, folder })
    }

    /// Returns its time, and how many chunks got a new outline.
    fn frame(&mut self, [across, down]: [i32; 2]) -> Result<(Duration, usize)> {
        let start = Instant::now();
        self.at = CellPos::new(self.at.x + across, self.at.y + down);
        self.world.collect()?;
        self.stream.follow(&mut self.world, self.at)?;
        self.world.edit(Edit::carve(Shape::circle(self.at, 10), 100))?;
        let changed = self.colliders.update(&mut self.world);
        let outlines =
            changed.iter().map(|&chunk| black_box(self.colliders.outline(chunk).triangles()));
        let outlined = outlines.filter(|triangles| !triangles.is_empty()).count();
        let Some(Gpu { device, queue, .. }) = &self.gpu else {
            self.world.step(None, 1)?;
            return Ok((start.elapsed(), outlined));
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        self.world.step(&mut encoder, 1)?;
        queue.submit([encoder.finish()]);
        let time = start.elapsed();
        device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok((time, outlined))
    }

    fn time(&mut self, name: &str, speed: [i32; 2]) -> Result {
        let (mut times, mut outlined, mut lag) = (Vec::new(), 0, 0);
        for _ in 0..FRAMES {
            let (start, (time, chunks)) = (Instant::now(), self.frame(speed)?);
            let window = self.world.grid().bounds();
            lag = lag
                .max(self.at.x.abs_diff(window.x + 1024))
                .max(self.at.y.abs_diff(window.y + 1024));
            times.push(time.as_secs_f64() * 1e3);
            outlined += chunks;
            std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
        }
        times.sort_by(f64::total_cmp);
        let [median, high, most] =
            [FRAMES / 2, FRAMES * 99 / 100, FRAMES - 1].map(|rank| times[rank]);
        println!(
            "{name:>6}: median {median:.2} ms, 99th percentile {high:.2} ({:.2} times), worst {most:.2}; \
             {:.1} outlines a frame; at most {lag} cells behind",
            high / median,
            outlined as f64 / FRAMES as f64,
        );
        Ok(())
    }

    /// A million cells, with no save on the way, in longer strides so that it takes only minutes.
    fn travel(&mut self) -> Result {
        for stride in 1..=4000 {
            self.at.x += 250;
            self.stream.wait_follow(&mut self.world, self.at)?;
            self.frame([0, 0])?;
            while self.colliders.pending() > 0 {
                self.colliders.update(&mut self.world);
            }
            if stride % 400 == 0 {
                let stored = std::fs::metadata(self.folder.path().join("bench.store"))?.len() >> 20;
                let (resident, gpu) = (resident(), self.world.stats().gpu_bytes >> 20);
                println!(
                    "{:>7} cells: {resident} resident, {gpu} MiB on the GPU, {stored} MiB on disk",
                    250 * stride
                );
            }
        }
        Ok(())
    }
}

fn resident() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")).map_or("unknown", str::trim).into()
}

fn main() -> Result {
    let given = |flag: &str| std::env::args().any(|argument| argument == flag);
    let gpu = Gpu::wait_open().ok().filter(|_| !given("--cpu"));
    for gpu in gpu.iter().map(Some).chain((!given("--gpu")).then_some(None)) {
        println!("{}", gpu.map_or("CPU".into(), |gpu| gpu.adapter.get_info().name));
        let mut game = Game::new(gpu)?;
        if given("--far") {
            game.travel()?;
            continue;
        }
        // The whole window has just been generated, and has yet to settle.
        (0..300).try_for_each(|_| game.frame([8, 0]).map(drop))?;
        game.time("right", [8, 0])?;
        game.time("down", [0, 8])?;
    }
    Ok(())
}
