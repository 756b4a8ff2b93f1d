//! Calls on a world that may find the GPU behind, and then wait for it and try again.

use grainfall::{Error, Result, World};

pub async fn retry<T>(
    world: &mut World,
    mut call: impl FnMut(&mut World) -> Result<T>,
) -> Result<T> {
    loop {
        match call(world) {
            Err(Error::Behind) => world.wait_async().await?,
            outcome => return outcome,
        }
    }
}

/// In a browser a step stops short at a scheduled change of materials.
pub async fn step(world: &mut World, ticks: u64) -> Result<()> {
    let start = world.tick();
    retry(world, |world| world.step(None, ticks - (world.tick() - start))).await
}
