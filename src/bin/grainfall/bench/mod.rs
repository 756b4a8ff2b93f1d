//! `grainfall bench`: times the built-in workloads on both backends.

mod crates;
mod driver;
mod game;
#[cfg(target_family = "wasm")]
mod page;
mod parity;
mod report;
mod touch;
mod workloads;

#[cfg(target_family = "wasm")]
pub use page::for_page;

use crate::backend::Backend;
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use driver::Driver;
use grainfall::{
    Bitmap, Error, Gpu, Grid, PassTime, Snapshot, StateHash, World, WorldOptions, wgpu,
};
use std::collections::HashMap;
use web_time::{Duration, Instant};
use workloads::Workload;

/// Short runs are repeated until they add up to this, or there are so many, since a graphics card
/// slows its clock while a world is being built.
const LEAST_TIME: Duration = Duration::from_millis(300);
const MOST_RUNS: u32 = 12;

#[derive(clap::Args)]
pub struct Args {
    /// Time only these workloads
    #[arg(long, value_delimiter = ',', ignore_case = true)]
    workload: Vec<Workload>,
    /// Use worlds of these sides, instead of each workload's usual ones
    #[arg(long, value_delimiter = ',')]
    size: Vec<u32>,
    /// Time only this backend
    #[arg(long, ignore_case = true)]
    backend: Option<Backend>,
    /// Report the best of at least this many runs
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    /// Time nothing, and check that one world with every rule ends the same on each backend
    #[arg(long, conflicts_with_all = ["workload", "size", "repeats", "json"])]
    parity: bool,
}

/// One workload at one size.
struct Case {
    workload: Workload,
    grid: Grid,
    gpu: Option<Timing>,
    /// The same on a device that checks indirect dispatches, as wgpu does unless a game turns it off.
    checked_ms: Option<f64>,
    cpu: Option<Timing>,
    touch_ms: Option<f64>,
}

impl Case {
    fn hashes_match(&self) -> Option<bool> {
        Some(self.gpu.as_ref()?.hash == self.cpu.as_ref()?.hash)
    }
}

/// Times are milliseconds a tick. The rest is as of the last tick.
struct Timing {
    ms: f64,
    passes: Vec<(&'static str, f64)>,
    hash: StateHash,
    awake_tiles: usize,
    flying: usize,
    bytes: u64,
    /// In an average tick.
    readback_bytes: u64,
    dispatches: u64,
}

/// What is timed, and on which devices.
struct Bench {
    gpu: Option<Gpu>,
    /// One that checks indirect dispatches.
    checking: Option<Gpu>,
    cpu: bool,
    /// Whether each pass is timed too.
    passes: bool,
    repeats: u32,
    /// By side.
    touches: HashMap<u32, Duration>,
}

pub fn main(args: Args) -> Result<()> {
    pollster::block_on(run(args))
}

async fn run(args: Args) -> Result<()> {
    let gpu = match args.backend {
        Some(Backend::Cpu) => None,
        Some(Backend::Gpu) => Some(Gpu::open().await?),
        None => Gpu::open().await.inspect_err(|error| note!("{error}; using the CPU alone")).ok(),
    };
    if args.parity {
        let parity = parity::check(gpu.as_ref()).await?;
        say!("{}\n{parity}", report::heading(gpu.as_ref()));
        ensure!(parity.holds(), "the hashes differ");
        return Ok(());
    }
    let checking = if gpu.is_some() { Some(open_checking().await?) } else { None };
    let (cpu, hardware) =
        (args.backend != Some(Backend::Gpu), gpu.as_ref().is_some_and(is_hardware));
    let mut bench =
        Bench { gpu, checking, cpu, passes: true, repeats: args.repeats, touches: HashMap::new() };
    let workloads =
        if args.workload.is_empty() { Workload::value_variants() } else { &args.workload };
    let mut cases = Vec::new();
    for &workload in workloads {
        for &side in if args.size.is_empty() { workload.sizes(hardware) } else { &args.size } {
            note!("timing {} at {side}", workload.name());
            cases.push(bench.case(workload, side).await?);
        }
    }
    let gpu = bench.gpu.as_ref();
    if args.json {
        say!("{:#}", report::json(gpu, &cases));
    } else {
        say!("{}\n{}\n{}", report::heading(gpu), report::table(&cases), report::passes(&cases));
    }
    ensure!(
        cases.iter().all(|case| case.hashes_match() != Some(false)),
        "the GPU's hash differs from the CPU's"
    );
    Ok(())
}

impl Bench {
    async fn case(&mut self, workload: Workload, side: u32) -> Result<Case> {
        let start = workload.build(side)?;
        let grid = start.bitmap.grid();
        let mut case =
            Case { workload, grid, gpu: None, checked_ms: None, cpu: None, touch_ms: None };
        let fits = |gpu: &&Gpu| {
            let fits = World::check_fits(&gpu.device, grid, start.bitmap.materials());
            fits.inspect_err(|error| note!("{error}")).is_ok()
        };
        if let Some(gpu) = self.gpu.as_ref().filter(fits) {
            let options = || WorldOptions::default().with_flight(false);
            let on =
                |gpu: &Gpu| World::on_gpu_with(&gpu.device, &gpu.queue, start.clone(), options());
            case.gpu = Some(self.timing(on(gpu)?, &start, workload).await?);
            if let Some(checking) = &self.checking {
                let timed = wait_ms(&mut on(checking)?, &start, workload, self.repeats).await?;
                case.checked_ms = Some(timed.0);
            }
            if grid.width() == grid.height() {
                let touch = match self.touches.get(&side) {
                    Some(&known) => known,
                    None => touch::wait_time(gpu, side, self.repeats).await?,
                };
                self.touches.insert(side, touch);
                case.touch_ms = Some(milliseconds(touch));
            }
        }
        if self.cpu {
            case.cpu = Some(self.timing(World::on_cpu(start.clone())?, &start, workload).await?);
        }
        Ok(case)
    }

    async fn timing(
        &self,
        mut world: World,
        start: &Snapshot,
        workload: Workload,
    ) -> Result<Timing> {
        let (ms, [readback_bytes, dispatches]) =
            wait_ms(&mut world, start, workload, self.repeats).await?;
        let end = wait_cells(&mut world).await?;
        world.restore(start.clone())?;
        let timed = || wait_passes(&mut world, Driver::new(workload, start)?, workload.ticks());
        let passes = match self.passes.then(timed) {
            None | Some(Err(Error::Unsupported(_))) => Vec::new(),
            Some(timed) => timed?,
        };
        let per_tick = |time| milliseconds(time) / workload.ticks() as f64;
        Ok(Timing {
            ms,
            passes: passes.iter().map(|pass| (pass.name, per_tick(pass.time))).collect(),
            hash: end.hash(),
            awake_tiles: end.awake_tiles().count(),
            flying: end.flying_cells().len(),
            bytes: world.stats().gpu_bytes,
            readback_bytes,
            dispatches,
        })
    }
}

async fn open_checking() -> grainfall::Result<Gpu> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle().with_env();
    descriptor.flags.insert(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    Gpu::open_for(&wgpu::Instance::new(descriptor), None).await
}

pub fn is_hardware(gpu: &Gpu) -> bool {
    // Not every browser says what kind its adapter is.
    let name = crate::host::adapter_name(gpu).to_lowercase();
    !Gpu::is_software(&gpu.device)
        && !["swiftshader", "llvmpipe", "basic render", "warp"].iter().any(|one| name.contains(one))
}

async fn wait_cells(world: &mut World) -> Result<Bitmap> {
    world.request_snapshot()?;
    world.wait_async().await?;
    Ok(world.take_snapshot().context("no snapshot came back")?.bitmap)
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// Wall time a tick, from recording the first until the last is done and its flags are read back; and
/// the bytes read back and the dispatches in a tick.
async fn wait_ms(
    world: &mut World,
    start: &Snapshot,
    workload: Workload,
    repeats: u32,
) -> Result<(f64, [u64; 2])> {
    let ticks = workload.ticks();
    world.set_sleeping(workload.sleeps());
    // The first ticks make buffers and bind groups.
    if let Some(mut driver) = Driver::new(workload, start)? {
        driver.tick(world).await?;
    }
    world.step(None, 2)?;
    world.wait_async().await?;
    let (mut best, mut spent, mut runs) = (Duration::MAX, Duration::ZERO, 0);
    let before = world.stats();
    while runs < repeats || (spent < LEAST_TIME && runs < MOST_RUNS) {
        world.restore(start.clone())?;
        world.wait_async().await?;
        let (mut driver, began) = (Driver::new(workload, start)?, Instant::now());
        // A short first step, so that a world at rest is seen to be.
        for part in [4, ticks - 4] {
            match &mut driver {
                Some(driver) => {
                    for _ in 0..part {
                        driver.tick(world).await?;
                        world.step(None, 1)?;
                    }
                }
                None => world.step(None, part)?,
            }
            world.wait_async().await?;
        }
        let time = began.elapsed();
        (best, spent, runs) = (best.min(time), spent + time, runs + 1);
    }
    let after = world.stats();
    let counts =
        [after.readback_bytes - before.readback_bytes, after.dispatches - before.dispatches];
    Ok((milliseconds(best) / ticks as f64, counts.map(|count| count / u64::from(runs) / ticks)))
}

fn wait_passes(
    world: &mut World,
    driver: Option<Driver>,
    ticks: u64,
) -> grainfall::Result<Vec<PassTime>> {
    let Some(mut driver) = driver else { return world.wait_profile(ticks) };
    let mut sums: Vec<PassTime> = Vec::new();
    for _ in 0..ticks {
        pollster::block_on(driver.tick(world))?;
        for pass in world.wait_profile(1)? {
            match sums.iter_mut().find(|sum| sum.name == pass.name) {
                Some(sum) => sum.time += pass.time,
                None => sums.push(pass),
            }
        }
    }
    Ok(sums)
}
