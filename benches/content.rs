//! Times changes of materials in a busy 2048×1024 world, and counts what events add to the readback.
//!
//! ```sh
//! cargo bench --bench content
//! ```

use grainfall::limits::MAX_WATCHED_REGIONS;
use grainfall::{
    Bitmap, Edit, Gpu, Grid, Kind, Material, MaterialId, Materials, Reaction, Rect, Result, World,
    WorldOptions,
};
use std::time::Instant;

const FRAMES: u8 = 31;

/// As many as a game has.
fn materials(red: u8, chance: f64) -> Result<Materials> {
    let filler = |i| Material::new(format!("m{i}"), Kind::Static, [i; 3]);
    let builder =
        (0..28).map(filler).fold(Materials::classic().to_builder(), |all, one| all.material(one));
    let reaction = Reaction::new(["sand", "oil"], ["sand", "water"]).with_chance(chance);
    builder.change("sand", |sand| sand.color[0] = red).reaction(reaction).build()
}

fn level() -> Result<Bitmap> {
    let mut level = Bitmap::new(Grid::new(2048, 1024)?, materials(0, 0.01)?);
    for (salt, material) in (0..).zip([MaterialId::SAND, MaterialId::WATER, MaterialId::OIL]) {
        level.apply(&Edit::paint(Rect::new(0, 0, 2048, 512), material).fill(0.2, salt))?;
    }
    Ok(level)
}

/// The median milliseconds from making an edit until a step of `ticks` is done.
fn median(
    world: &mut World,
    ticks: u64,
    edit: impl Fn(u8) -> Result<Option<Materials>>,
) -> Result<f64> {
    let mut times = Vec::new();
    for frame in 1..=FRAMES {
        let began = Instant::now();
        if let Some(materials) = edit(frame)? {
            world.edit(Edit::change_materials(materials))?;
        }
        world.step(None, ticks)?;
        world.wait()?;
        times.push(began.elapsed().as_secs_f64() * 1e3);
    }
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

fn time_changes(name: &str, mut world: World) -> Result<()> {
    let tick = median(&mut world, 1, |_| Ok(None))?;
    let color = median(&mut world, 0, |frame| materials(frame, 0.01).map(Some))?;
    let chance = median(&mut world, 0, |frame| materials(0, f64::from(frame) / 1e3).map(Some))?;
    let added = world
        .materials()
        .to_builder()
        .material(Material::new("new", Kind::Sand, [1; 3]))
        .build()?;
    let began = Instant::now();
    world.edit(Edit::change_materials(added))?;
    world.step(None, 1)?;
    world.wait()?;
    let added = began.elapsed().as_secs_f64() * 1e3;
    println!(
        "{name}: a tick {tick:.2} ms, a colour {color:.2}, a chance {chance:.2}, a new material {added:.0}"
    );
    Ok(())
}

fn main() -> Result<()> {
    time_changes("CPU", World::on_cpu(level()?)?)?;
    let Gpu { adapter, device, queue, .. } = Gpu::wait_open()?;
    time_changes(&adapter.get_info().name, World::on_gpu(&device, &queue, level()?)?)?;

    let regions =
        Vec::from_iter((0..MAX_WATCHED_REGIONS as i32).map(|i| Rect::new(40 * i, 300, 8, 8)));
    for events in [false, true] {
        let options = WorldOptions::default().with_watched(&regions).with_events(events);
        let mut world = World::on_gpu_with(&device, &queue, level()?, options)?;
        let tick = median(&mut world, 1, |_| Ok(None))?;
        let bytes = world.stats().readback_bytes / u64::from(FRAMES);
        println!(
            "{} events: a tick {tick:.2} ms, and {bytes} bytes read back",
            world.take_events().len()
        );
    }
    Ok(())
}
