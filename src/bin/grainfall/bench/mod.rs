//! `grainfall bench`: times the built-in workloads on both backends.

mod crates;
mod report;
mod touch;
mod workloads;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use crates::Crates;
use grainfall::{Error, Gpu, Grid, PassTime, Snapshot, StateHash, World, wgpu};
use std::collections::HashMap;
use std::time::{Duration, Instant};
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
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Backend {
    Gpu,
    Cpu,
}

/// One workload at one size.
struct Case {
    workload: Workload,
    side: u32,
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
}

pub fn main(args: Args) -> Result<()> {
    let gpu = match args.backend {
        Some(Backend::Cpu) => None,
        Some(Backend::Gpu) => Some(Gpu::wait_open()?),
        None => Gpu::wait_open().inspect_err(|error| note!("{error}; timing the CPU alone")).ok(),
    };
    let checking = gpu.as_ref().map(|_| wait_open_checking()).transpose()?;
    let workloads =
        if args.workload.is_empty() { Workload::value_variants() } else { &args.workload };
    let (mut cases, mut touches) = (Vec::new(), HashMap::new());
    for &workload in workloads {
        let sizes = if args.size.is_empty() {
            workload.sizes(gpu.as_ref().is_some_and(is_hardware))
        } else {
            &args.size
        };
        for &side in sizes {
            note!("timing {} at {side}×{side}", workload.name());
            let (grid, start) = (Grid::new(side, side)?, workload.build(side)?);
            let mut case =
                Case { workload, side, gpu: None, checked_ms: None, cpu: None, touch_ms: None };
            if let Some((gpu, checking)) = gpu.as_ref().zip(checking.as_ref()) {
                match World::check_fits(&gpu.device, grid, start.bitmap.materials()) {
                    Err(error) => note!("{error}"),
                    Ok(()) => {
                        let world = World::on_gpu(&gpu.device, &gpu.queue, start.clone())?;
                        case.gpu = Some(wait_timing(world, &start, workload, args.repeats)?);
                        let mut world =
                            World::on_gpu(&checking.device, &checking.queue, start.clone())?;
                        case.checked_ms =
                            Some(wait_ms(&mut world, &start, workload, args.repeats)?.0);
                        let touch = touches
                            .get(&side)
                            .copied()
                            .map_or_else(|| touch::wait_time(gpu, side, args.repeats), Ok)?;
                        case.touch_ms = Some(milliseconds(*touches.entry(side).or_insert(touch)));
                    }
                }
            }
            if args.backend != Some(Backend::Gpu) {
                case.cpu = Some(wait_timing(
                    World::on_cpu(start.clone())?,
                    &start,
                    workload,
                    args.repeats,
                )?);
            }
            cases.push(case);
        }
    }
    if args.json {
        say!("{:#}", report::json(gpu.as_ref(), &cases));
    } else {
        report::table(gpu.as_ref(), &cases);
    }
    ensure!(
        cases.iter().all(|case| case.hashes_match() != Some(false)),
        "the GPU's hash differs from the CPU's"
    );
    Ok(())
}

fn wait_open_checking() -> grainfall::Result<Gpu> {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle().with_env();
    descriptor.flags.insert(wgpu::InstanceFlags::VALIDATION_INDIRECT_CALL);
    Gpu::wait_open_for(&wgpu::Instance::new(descriptor), None)
}

fn is_hardware(gpu: &Gpu) -> bool {
    gpu.adapter.get_info().device_type != wgpu::DeviceType::Cpu
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// Wall time a tick, from recording the first until the last is done and its flags are read back; and
/// the bytes read back in a tick.
fn wait_ms(
    world: &mut World,
    start: &Snapshot,
    workload: Workload,
    repeats: u32,
) -> Result<(f64, u64)> {
    let ticks = workload.ticks();
    world.set_sleeping(workload.sleeps());
    // Some drivers compile a pass only when it first runs.
    if let Some(mut crates) = workload.crates(start) {
        crates.tick(world)?;
    }
    world.step(None, 2)?;
    world.wait()?;
    let (mut best, mut spent, mut runs) = (Duration::MAX, Duration::ZERO, 0);
    let read = world.stats().readback_bytes;
    while runs < repeats || (spent < LEAST_TIME && runs < MOST_RUNS) {
        world.restore(start.clone())?;
        world.wait()?;
        let (mut crates, began) = (workload.crates(start), Instant::now());
        // A short first step, so that a world at rest is seen to be.
        for part in [4, ticks - 4] {
            match &mut crates {
                Some(crates) => {
                    (0..part).try_for_each(|_| crates.tick(world).and(world.step(None, 1)))
                }
                None => world.step(None, part),
            }?;
            world.wait()?;
        }
        let time = began.elapsed();
        (best, spent, runs) = (best.min(time), spent + time, runs + 1);
    }
    let read = (world.stats().readback_bytes - read) / u64::from(runs);
    Ok((milliseconds(best) / ticks as f64, read / ticks))
}

fn wait_passes(
    world: &mut World,
    crates: Option<Crates>,
    ticks: u64,
) -> grainfall::Result<Vec<PassTime>> {
    let Some(mut crates) = crates else { return world.wait_profile(ticks) };
    let mut sums: Vec<PassTime> = Vec::new();
    for _ in 0..ticks {
        crates.tick(world)?;
        for pass in world.wait_profile(1)? {
            match sums.iter_mut().find(|sum| sum.name == pass.name) {
                Some(sum) => sum.time += pass.time,
                None => sums.push(pass),
            }
        }
    }
    Ok(sums)
}

fn wait_timing(
    mut world: World,
    start: &Snapshot,
    workload: Workload,
    repeats: u32,
) -> Result<Timing> {
    let (ms, readback_bytes) = wait_ms(&mut world, start, workload, repeats)?;
    let end = world.wait_snapshot()?.bitmap;
    world.restore(start.clone())?;
    let passes = match wait_passes(&mut world, workload.crates(start), workload.ticks()) {
        Err(Error::Unsupported(_)) => Vec::new(),
        timed => timed?,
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
    })
}
