//! Reads `world.toml`, and finds its materials by name.

use grainfall::{Bitmap, Gpu, MaterialId, MaterialSet, Materials, Snapshot, World, files};

/// The cells in view.
pub const VIEW: [u32; 2] = [426, 240];

/// A new game's window, with nothing in it yet.
pub fn empty() -> crate::Result<Bitmap> {
    let scene = files::parse_scene(include_str!("world.toml"), "world.toml".as_ref())?.bitmap;
    let grid = scene.grid().window_at((-512, -384))?;
    Ok(Bitmap::new(grid, scene.materials().clone()).with_seed(scene.seed()))
}

/// The CPU backend is much faster than a GPU that is itself software.
pub fn run(start: impl Into<Snapshot>, gpu: Option<&Gpu>) -> grainfall::Result<World> {
    match gpu.filter(|gpu| !Gpu::is_software(&gpu.device)) {
        Some(gpu) => World::on_gpu(&gpu.device, &gpu.queue, start.into()),
        None => World::on_cpu(start.into()),
    }
}

pub fn id(materials: &Materials, name: &str) -> Result<MaterialId, String> {
    materials.id(name).ok_or_else(|| format!("world.toml has no material \"{name}\""))
}

/// What stands in a player's way.
pub fn ground(materials: &Materials) -> MaterialSet {
    let sands = materials.matching(|material| material.kind == grainfall::Kind::Sand);
    (materials.statics() | sands) & !materials.tagged("foliage")
}
