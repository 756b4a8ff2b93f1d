//! `grainfall run`.

mod animation;
mod camera;
mod film;
mod interrupt;
mod outputs;
mod pace;
mod palette;
mod report;
mod running;

use crate::backend::{Backend, software_notice};
use crate::physics::Physics;
use crate::words::{brief, why_no_gpu};
use anyhow::{Context, Result, bail, ensure};
use grainfall::files::{Colors, Loader};
use grainfall::{Error, Gpu, Materials, Snapshot, World, WorldOptions};
use indicatif::{ProgressBar, ProgressStyle};
use interrupt::Interrupt;
use outputs::{Outputs, Target};
use pace::Pace;
use report::Report;
use running::Running;
use std::path::PathBuf;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Args {
    /// A scene (.toml), a picture (.png) or a save (.grain)
    file: PathBuf,
    /// How many more ticks to run; 0 only converts or inspects the file
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = ticks)]
    ticks: u64,
    /// Where to run [default: a hardware GPU if there is one, else the CPU]
    #[arg(long, ignore_case = true)]
    backend: Option<Backend>,
    /// Stop early once nothing is awake and no edit is still to come
    #[arg(long, conflicts_with = "no_sleep")]
    until_settled: bool,
    /// Run every tile every tick
    #[arg(long)]
    no_sleep: bool,
    /// Write the end as .txt, .png or .grain, or the whole run as .gif; may be repeated
    #[arg(long, value_name = "FILE")]
    out: Vec<PathBuf>,
    /// Draw each cell as one pixel in its material's exact colour
    #[arg(long)]
    flat: bool,
    /// Pixels along the side of a cell [default: 1 if flat, else to suit the world]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=64))]
    scale: Option<u32>,
    /// Ticks between the frames of a .gif [default: enough for about 150 frames]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    every: Option<u64>,
    /// Read each colour of a .png level as the nearest material's
    #[arg(long, conflicts_with = "mask")]
    nearest: bool,
    /// Read every opaque pixel of a .png level as this material
    #[arg(long, value_name = "MATERIAL")]
    mask: Option<String>,
    /// Read this colour of a .png level as air, such as "#000000"
    #[arg(long, value_name = "COLOUR", value_parser = color)]
    air: Option<[u8; 3]>,
    /// Print the report as JSON, alone on standard output
    #[arg(long)]
    json: bool,
}

fn ticks(typed: &str) -> Result<u64, String> {
    let count = typed.parse::<i64>().ok().and_then(|count| count.try_into().ok());
    count.ok_or_else(|| format!("it must be a whole number from 0 to {}", i64::MAX))
}

/// The # may be left out, since a shell takes it for a comment.
fn color(typed: &str) -> Result<[u8; 3], &'static str> {
    let digits = Some(typed.strip_prefix('#').unwrap_or(typed));
    let digits = digits.filter(|d| d.len() == 6 && d.bytes().all(|b| b.is_ascii_hexdigit()));
    let number = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let [_, color @ ..] =
        number.ok_or("it must be six hex digits, such as \"#000000\"")?.to_be_bytes();
    Ok(color)
}

pub fn main(args: Args) -> Result<()> {
    let interrupt = Interrupt::catch()?;
    let targets = args.out.iter().map(|path| Target::check(path)).collect::<Result<Vec<_>>>()?;
    let pictures = targets.iter().any(Target::is_picture);
    let (start, mut gpu) = open(&args, pictures && !args.flat)?;
    targets.iter().try_for_each(|target| target.check_run(&start, &args))?;
    let name = args.file.display();

    let mut on_gpu = gpu.is_some() && args.backend != Some(Backend::Cpu);
    if let Some(notice) = gpu.as_ref().and_then(|gpu| software_notice(args.backend, gpu)) {
        note!("notice: {notice}");
        (gpu, on_gpu) = (gpu.filter(|_| pictures && !args.flat), false);
    }
    let fits =
        |gpu: &Gpu| World::check_fits(&gpu.device, start.bitmap.grid(), start.bitmap.materials());
    if let Some(Err(error @ Error::TooLargeForDevice { .. })) = gpu.as_ref().map(fits) {
        notice(&error, on_gpu, pictures && !args.flat);
        (gpu, on_gpu) = (None, false);
    }
    let pace = Pace::new(&start, &args);
    let has_bodies = !start.motions.is_empty() || start.bitmap.collapses();
    let physics = has_bodies.then(|| Physics::new(&start, |bodies| bodies)).transpose()?;
    // A run has no player, so its start says all that it needs.
    let options = WorldOptions::default().with_flight(false);
    let mut world = match &gpu {
        Some(gpu) if on_gpu => World::on_gpu_with(&gpu.device, &gpu.queue, start, options),
        _ => World::on_cpu(start),
    }
    .with_context(|| name.to_string())?;
    world.set_sleeping(!args.no_sleep);
    let mut outputs = Outputs::new(targets, &args, &world, gpu.as_ref())?;

    let mut running = Running { world, physics };
    let stepping = run(&mut running, pace, &mut outputs, &interrupt).with_context(|| {
        format!("{name}: the run failed at tick {}", running.world.mirror().tick())
    })?;
    let end = running.world.wait_snapshot().with_context(|| name.to_string())?;
    if interrupt.happened() {
        note!("interrupted at tick {}", end.bitmap.tick());
    }
    // The report is still worth having when a disk has filled up during the run.
    let written = outputs.finish(&mut running.world, &end);
    let adapter = gpu.filter(|_| on_gpu).map(|gpu| gpu.adapter.get_info().name);
    let mut repainted = outputs.repainted;
    end.bitmap.visual_dirty_chunks().for_each(|chunk| repainted.add(chunk));
    Report { end: &end.bitmap, repainted, settled: running.is_settled(), adapter, stepping }
        .print(args.json);
    written?;
    interrupt.exit_if_happened();
    Ok(())
}

/// Reads the file, and opens an adapter if the run or its `shaded` pictures can use one.
fn open(args: &Args, shaded: bool) -> Result<(Snapshot, Option<Gpu>)> {
    let mut loader =
        args.air.into_iter().fold(Loader::new().with_colors(colors(args)?), Loader::with_air);
    let mut gpu = None;
    if args.backend == Some(Backend::Gpu) {
        let opened = Gpu::wait_open().context(
            "--backend gpu cannot run (install a GPU driver or Mesa's lavapipe, or use --backend cpu)",
        )?;
        loader = loader.for_device(&gpu.insert(opened).device);
    }
    let loaded = loader.load(&args.file)?;
    crate::words::check_walled(&loaded.snapshot, &args.file)?;
    if let Some(notice) = loaded.notice() {
        note!("notice: {}: {notice}", args.file.display());
    }
    loaded.warnings.iter().for_each(|warning| note!("warning: {warning}"));
    if gpu.is_none() && (args.backend.is_none() || shaded) {
        gpu = Gpu::wait_open().inspect_err(|why| notice(why, args.backend.is_none(), shaded)).ok();
    }
    Ok((loaded.snapshot, gpu))
}

/// Says in one line what is done differently for want of a GPU.
fn notice(why: &Error, meant_to_run: bool, meant_to_shade: bool) {
    let instead = match (meant_to_run, meant_to_shade) {
        (true, true) => "running on the CPU, and pictures are flat",
        (true, false) => "running on the CPU",
        (false, _) => "pictures are flat",
    };
    note!("notice: {instead}: {}", why_no_gpu(why));
}

fn colors(args: &Args) -> Result<Colors> {
    let is_png = args.file.extension().is_some_and(|end| end.eq_ignore_ascii_case("png"));
    ensure!(
        is_png || (args.mask.is_none() && !args.nearest && args.air.is_none()),
        "{}: --air, --nearest and --mask are for .png levels; a scene has the keys image_air, \
         image_nearest and image_mask",
        args.file.display()
    );
    let Some(name) = &args.mask else {
        return Ok(if args.nearest { Colors::Nearest } else { Colors::Exact });
    };
    let standard = Materials::default();
    let Some(id) = standard.id(&name.to_lowercase()) else {
        let known: Vec<_> = standard.iter().map(|(_, material)| material.name.as_str()).collect();
        let name = brief(name).escape_default().to_string();
        bail!("--mask: unknown material \"{name}\"; expected one of {}", known.join(", "));
    };
    Ok(Colors::Mask(id))
}

/// Steps until done or interrupted, and returns the time spent on ticks.
fn run(
    running: &mut Running,
    mut pace: Pace,
    outputs: &mut Outputs,
    interrupt: &Interrupt,
) -> Result<Duration> {
    let world = &mut running.world;
    // The upload is part of loading, and the report lists only chunks flagged from here on.
    world.step(None, 0)?;
    world.wait()?;
    // Taking them would make a list, of up to a chunk for each cell.
    for chunk in world.grid().chunks() {
        world.clear_dirty(chunk);
        world.clear_visual_dirty(chunk);
    }

    // It draws only on a terminal, and not before it is first told a position.
    let style =
        ProgressStyle::with_template("{wide_bar} tick {human_pos} of {human_len}, {eta} left")?;
    let bar = ProgressBar::new(pace.total()).with_style(style);
    let bar = bar.with_finish(indicatif::ProgressFinish::AndClear);
    let (began, mut stepping) = (Instant::now(), Duration::ZERO);
    while !pace.is_over(running) && !interrupt.happened() {
        let to_next_frame = outputs.film(&mut running.world, pace.done())?;
        let (ticks, before) = (pace.batch(running).min(to_next_frame), Instant::now());
        running.wait_step(ticks)?;
        let took = before.elapsed();
        stepping += took;
        pace.advance(ticks, took);
        if began.elapsed() > Duration::from_millis(500) {
            bar.set_position(pace.done());
        }
    }
    Ok(stepping)
}
