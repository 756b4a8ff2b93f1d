//! The parity check: one small world with every kind of rule, run on each backend.

use crate::behind;
use anyhow::Result;
use grainfall::bodies::{BodyId, Pose};
use grainfall::{
    Bitmap, CellPos, Edit, Gpu, Grid, MaterialId as Id, Rect, ScheduledEdit, Snapshot, Stamp,
    World, WorldOptions,
};

const TICKS: u64 = 60;

/// How the world ended on each backend.
pub struct Parity(Vec<(&'static str, Bitmap)>);

pub async fn check(gpu: Option<&Gpu>) -> Result<Parity> {
    let start = start()?;
    let on_gpu = gpu.map(|gpu| ("GPU path", World::on_gpu(&gpu.device, &gpu.queue, start.clone())));
    let plain = World::on_cpu_with(start.clone(), WorldOptions::default().with_plain_cpu(true));
    let on_cpu = [("CPU", World::on_cpu(start)), ("plain CPU", plain)];
    let mut ends = Vec::new();
    for (name, world) in on_gpu.into_iter().chain(on_cpu) {
        let mut world = world?;
        behind::step(&mut world, TICKS).await?;
        ends.push((name, super::wait_cells(&mut world).await?));
    }
    Ok(Parity(ends))
}

impl Parity {
    pub fn holds(&self) -> bool {
        self.0.windows(2).all(|pair| pair[0].1.hash() == pair[1].1.hash())
    }
}

impl std::fmt::Display for Parity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let verdict = if self.holds() { "equal" } else { "DIFFER" };
        write!(f, "Parity after {TICKS} ticks: {verdict}")?;
        self.0.iter().try_for_each(|(name, end)| {
            let (hash, flying, bodies) =
                (end.hash(), end.flying_cells().len(), end.bodies().count());
            write!(f, "\n- {name}: hash {hash}, {flying} cells in flight, {bodies} bodies")
        })
    }
}

/// A dam breaks, oil burns, two crates are dragged through the flood, and then lava is invented.
fn start() -> Result<Snapshot> {
    let later = super::workloads::every_rule()?;
    let first = grainfall::Materials::classic()
        .to_builder()
        .change("water", |water| (water.mass_tracked, water.inertia) = (true, true))
        .change("stone", |stone| stone.debris = Some("sand".into()))
        .build()?;
    let mut start = Snapshot::from(Bitmap::new(Grid::new(192, 128)?, first));
    for (rect, material) in [
        (Rect::new(0, 112, 192, 16), Id::STONE),
        (Rect::new(0, 48, 56, 64), Id::WATER),
        (Rect::new(96, 72, 24, 24), Id::SAND),
        (Rect::new(150, 100, 40, 12), Id::OIL),
        (Rect::new(160, 98, 8, 2), Id::FIRE),
    ] {
        start.bitmap.apply(&Edit::paint(rect, material))?;
    }
    let (bodies, cells) = ([0, 1].map(BodyId::new), Stamp::from_fn(16, 10, |_| Id::WOOD)?);
    for (body, x) in bodies.into_iter().zip([60, 130]) {
        start.bitmap.apply(&Edit::add_body(body, cells.clone(), CellPos::new(x, 50)))?;
    }
    let mut at = |tick: u64, edit| start.edits.push(ScheduledEdit::new(edit, tick..tick + 1));
    // No sines, whose last bits differ between platforms.
    for tick in 0..TICKS {
        let t = tick as f64;
        let sinking = Pose::new([60.0 - t / 2.0, 50.0 + t * 0.75], tick as f32 / 64.0)?;
        let gliding = Pose::new([130.0 - t, 50.0 + t * 0.75], 0.0)?;
        at(tick, Edit::move_bodies(bodies.into_iter().zip([sinking, gliding])));
    }
    at(30, Edit::change_materials(later));
    at(30, Edit::paint(Rect::new(20, 70, 12, 12), super::workloads::LAVA));
    at(TICKS - 8, Edit::blast((108, 112), 12, 255));
    Ok(start)
}
