//! What it costs a game to move its window: `cargo bench --bench endless`, and `-- --far` for its memory.
//!
//! The frame's time is its thread's: collecting, following, one dig, rapier with the colliders and the
//! rafts, the step, the drawing and the submit. Frames come at most 60 times a second. Waiting for the GPU is
//! left out. `--bare` leaves out rapier and the drawing too, and `--gpu` or `--cpu` the other backend.
//! A CPU world hands work to rayon's threads, so for that go by the clock.

mod caves;

use cpu_time::ThreadTime;
use grainfall::colliders::Colliders;
use grainfall::colliders::rapier::rapier2d::prelude::{PhysicsWorld, Vector};
use grainfall::colliders::rapier::{Bodies, Terrain};
use grainfall::endless::{BoxError, DiskStore, Stream};
use grainfall::render::{Camera, Options, Renderer};
use grainfall::{Bitmap, CellPos, Edit, Gpu, Grid, Shape, World, WorldOptions, wgpu};
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

type Result<T = ()> = std::result::Result<T, BoxError>;

const SIDE: u32 = 2048;
const FRAMES: usize = 1200;
/// Small, to spare a software adapter. It makes no difference to the frame's thread.
const VIEWPORT: [u32; 2] = [160, 90];
const FRAME: Duration = Duration::from_micros(16_667);
/// At 8 cells a frame, a row of 30 chunks enters in every 8 frames.
const BUDGET: NonZeroUsize = NonZeroUsize::new(5).unwrap();
/// Deep enough for the window to be all caves.
const START: CellPos = CellPos::new(500_000_000, 500_000_000);

struct Game {
    gpu: Option<Gpu>,
    world: World,
    stream: Stream,
    outliner: Outliner,
    screen: Option<(Renderer, wgpu::TextureView)>,
    at: CellPos,
    folder: tempfile::TempDir,
}

enum Outliner {
    Bare(Box<Colliders>),
    Rapier(Box<(Bodies, PhysicsWorld)>),
}

impl Outliner {
    fn update(&mut self, world: &mut World) -> Result {
        match self {
            Self::Bare(colliders) => _ = colliders.update(world),
            Self::Rapier(both) => _ = both.0.step(world, &mut both.1)?,
        }
        Ok(())
    }

    fn colliders(&self) -> &Colliders {
        match self {
            Self::Bare(colliders) => colliders,
            Self::Rapier(both) => both.0.terrain().colliders(),
        }
    }
}

impl Game {
    fn new(gpu: Option<&Gpu>, bare: bool) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let grid = Grid::new(SIDE, SIDE)?.window_at((START.x - 1024, START.y - 1024))?;
        let store = DiskStore::open(folder.path().join("bench.store"))?;
        let (stream, start) =
            Stream::open(store, caves::generate, &Bitmap::new(grid, caves::materials()?))?;
        let colliders = Colliders::new().with_budget(BUDGET);
        let mut bodies = Bodies::new(Terrain::new(0.1)?.with_colliders(colliders.clone()));
        let mut physics = PhysicsWorld { gravity: Vector::Y * 45.0, ..PhysicsWorld::new() };
        bodies.adopt(&start, &mut physics)?;
        let outliner = if bare {
            Outliner::Bare(colliders.into())
        } else {
            Outliner::Rapier((bodies, physics).into())
        };

        let options = WorldOptions::default();
        let world = match gpu {
            Some(gpu) => World::on_gpu_with(&gpu.device, &gpu.queue, start, options)?,
            None => World::on_cpu_with(start, options)?,
        };
        let screen = gpu.filter(|_| !bare).map(|gpu| screen(gpu, &world)).transpose()?;
        Ok(Self { gpu: gpu.cloned(), world, stream, outliner, screen, at: START, folder })
    }

    fn frame(&mut self, [across, down]: [i32; 2]) -> Result {
        self.at = CellPos::new(self.at.x + across, self.at.y + down);
        self.world.collect()?;
        self.stream.follow(&mut self.world, self.at)?;
        self.world.edit(Edit::carve(Shape::circle(self.at, 10), 100))?;
        self.outliner.update(&mut self.world)?;
        let Some(Gpu { device, queue, .. }) = &self.gpu else {
            return Ok(self.world.step(None, 1)?);
        };
        let mut encoder = device.create_command_encoder(&Default::default());
        self.world.step(&mut encoder, 1)?;
        if let Some((renderer, view)) = &mut self.screen {
            let camera = Camera::new([self.at.x, self.at.y].map(f64::from), 2.0, VIEWPORT);
            renderer.prepare(queue, &mut encoder, &self.world, &camera)?;
            let ops = wgpu::Operations::default();
            let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })];
            renderer.draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments,
                ..Default::default()
            }));
        }
        queue.submit([encoder.finish()]);
        Ok(())
    }

    /// Returns, once the next is due, the milliseconds that its thread ran for and that it took by the clock.
    fn timed_frame(&mut self, speed: [i32; 2]) -> Result<[f64; 2]> {
        let (start, running) = (Instant::now(), ThreadTime::now());
        self.frame(speed)?;
        let times = [running.elapsed(), start.elapsed()];
        self.gpu
            .iter()
            .try_for_each(|gpu| gpu.device.poll(wgpu::PollType::wait_indefinitely()).map(drop))?;
        std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
        Ok(times.map(|time| time.as_secs_f64() * 1e3))
    }

    fn time(&mut self, name: &str, speed: [i32; 2]) -> Result {
        let (mut frames, mut lag) = (Vec::new(), 0);
        for _ in 0..FRAMES {
            frames.push(self.timed_frame(speed)?);
            let window = self.world.grid().bounds();
            lag = lag
                .max(self.at.x.abs_diff(window.x + 1024))
                .max(self.at.y.abs_diff(window.y + 1024));
        }
        println!("{name}, at most {lag} cells behind");
        for (kind, label) in ["running", "by the clock"].into_iter().enumerate() {
            frames.sort_by(|a, b| a[kind].total_cmp(&b[kind]));
            let [median, high, most] =
                [FRAMES / 2, FRAMES * 99 / 100, FRAMES - 1].map(|rank| frames[rank][kind]);
            let ratio = high / median;
            println!(
                "{label:>14}: median {median:.2} ms, 99th percentile {high:.2} ({ratio:.2} times), worst {most:.2}"
            );
        }
        Ok(())
    }

    fn time_a_save(&mut self) -> Result {
        let (start, running) = (Instant::now(), ThreadTime::now());
        self.stream.save(&mut self.world, &[])?;
        let mut worst = running.elapsed().as_secs_f64() * 1e3 + self.timed_frame([0, 8])?[0];
        while self.stream.is_saving() {
            worst = worst.max(self.timed_frame([0, 8])?[0]);
        }
        println!(
            "a save: {:.2?} in all, and {worst:.2} ms running in its worst frame",
            start.elapsed()
        );
        Ok(())
    }

    /// Counts the new outlines of chunks that had one before, in moves with no tick or dig between them.
    fn count_outlines(&mut self) -> Result {
        self.world.wait()?;
        let (mut colliders, mut counts) = (Colliders::new(), [0; 2]);
        for _ in 0..20 {
            colliders.update_from(self.world.mirror(), self.world.grid().chunks());
            let (before, side) = (colliders.area(), self.world.grid().chunk_size() as i32);
            self.at.x += 64;
            self.stream.wait_follow(&mut self.world, self.at)?;
            for chunk in colliders.update_from(self.world.mirror(), self.world.grid().chunks()) {
                let outline = colliders.outline(chunk);
                counts[usize::from(before.contains((chunk.x * side, chunk.y * side)))] +=
                    usize::from(!outline.is_empty());
            }
        }
        println!(
            "20 moves: {} new outlines of chunks that entered, and {} of others",
            counts[0], counts[1]
        );
        Ok(())
    }

    /// A million cells, with no save on the way, in longer strides so that it takes only minutes.
    fn travel(&mut self) -> Result {
        for stride in 1..=4000 {
            self.at.x += 250;
            self.stream.wait_follow(&mut self.world, self.at)?;
            self.frame([0, 0])?;
            while self.outliner.colliders().pending() > 0 {
                self.outliner.update(&mut self.world)?;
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

fn screen(gpu: &Gpu, world: &World) -> Result<(Renderer, wgpu::TextureView)> {
    let (format, [width, height]) = (wgpu::TextureFormat::Rgba8Unorm, VIEWPORT);
    let target = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, ..Default::default() },
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        dimension: wgpu::TextureDimension::D2,
        format,
        view_formats: &[],
        sample_count: 1,
        mip_level_count: 1,
    });
    Ok((Renderer::new(world, Options::new(format))?, target.create_view(&Default::default())))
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
        let mut game = Game::new(gpu, given("--bare"))?;
        if given("--far") {
            game.travel()?;
            continue;
        }
        // The whole window has just been generated, and has yet to settle.
        (0..300).try_for_each(|_| game.timed_frame([8, 0]).map(drop))?;
        game.time("right", [8, 0])?;
        game.time("down", [0, 8])?;
        game.time_a_save()?;
        game.count_outlines()?;
    }
    Ok(())
}
