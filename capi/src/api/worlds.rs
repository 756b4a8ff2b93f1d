//! Starts, steps and copies worlds.

use super::status::Status;
use super::values::{CellRect, LevelId, WorldId, narrow};
use crate::boundary::error::{Result, guard};
use crate::boundary::handles::{self, Handle};
use crate::boundary::pointers::{COOKIE, Out, Raw, check_cookie, give, list, required};
use crate::game::Game;
use grainfall::{Gpu, Snapshot, World, WorldOptions};

impl Handle for WorldId {
    type Object = Game;
    const NOUN: &str = "world";

    fn generation(self) -> u64 {
        self.generation
    }
}

/// Where a world runs. The cells come out the same.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum Backend {
    /// On all of the CPU's cores.
    Cpu,
    /// On a device that the world opens for itself, even a software one.
    Gpu,
    /// On a graphics card if there is one that can hold the world, and otherwise on the CPU.
    Auto,
}

/// How to run a world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WorldDef {
    pub backend: Raw<Backend>,
    /// Whether it counts what happens, for `gfWorld_TakeCellEvents`.
    pub enable_events: bool,
    /// Leave this as it is.
    cookie: u32,
}

/// A world's size and progress.
#[repr(C)]
pub struct WorldState {
    pub bounds: CellRect,
    /// The ticks that have been stepped, with any before a save.
    pub tick: u64,
    /// The tick that queries and pixels show. On the GPU it is a little behind.
    pub shown_tick: u64,
    /// Its materials are numbered from 0 to one less than this.
    pub material_count: i32,
    /// In cells a tick squared.
    pub gravity: f32,
    pub on_gpu: bool,
    /// Whether its cells and bodies are at rest, with no edit still to come.
    pub settled: bool,
}

/// On the CPU, with no events.
#[unsafe(no_mangle)]
pub extern "C" fn gfDefaultWorldDef() -> WorldDef {
    WorldDef { backend: Raw::new(Backend::Cpu as _), enable_events: false, cookie: COOKIE }
}

/// Starts a world from a copy of a level. On the GPU this compiles shaders, so do it while loading.
#[unsafe(no_mangle)]
pub extern "C" fn gfCreateWorld(
    def: Option<&WorldDef>,
    level: LevelId,
    world: Out<WorldId>,
) -> Status {
    give(world, || {
        let def = required(def, "the definition")?;
        check_cookie(def.cookie, "gfDefaultWorldDef")?;
        let backend =
            def.backend.among(&[Backend::Cpu, Backend::Gpu, Backend::Auto], "gfBackend")?;
        let (start, options) =
            (level.snapshot()?, WorldOptions::default().with_events(def.enable_events));
        let gpu = open(backend, &start)?;
        let game = Game::new(start, |start| match gpu {
            Some(gpu) => {
                let options = options.with_watched(&[start.bitmap.grid().bounds()]);
                World::on_gpu_with(&gpu.device, &gpu.queue, start, options)
            }
            None => World::on_cpu_with(start, options),
        })?;
        Ok(WorldId { generation: handles::insert(game) })
    })
}

fn open(backend: Backend, Snapshot { bitmap, .. }: &Snapshot) -> Result<Option<Gpu>> {
    Ok(match backend {
        Backend::Cpu => None,
        Backend::Gpu => Some(Gpu::wait_open()?),
        Backend::Auto => Gpu::wait_open().ok().filter(|Gpu { device, .. }| {
            !Gpu::is_software(device)
                && World::check_fits(device, bitmap.grid(), bitmap.materials()).is_ok()
        }),
    })
}

/// Its bodies and characters go with it.
#[unsafe(no_mangle)]
pub extern "C" fn gfDestroyWorld(world: WorldId) -> Status {
    guard(|| world.destroy())
}

/// Runs some ticks of the bodies, the characters and the cells. A game usually runs 60 a second.
/// It waits for a GPU only if that is over 8 ticks behind.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_Step(world: WorldId, ticks: i32) -> Status {
    guard(|| world.with(|game| game.step(narrow(ticks, "the number of ticks")?)))
}

/// Waits until queries, pixels and events show every step and edit so far. On the CPU they always do.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_Wait(world: WorldId) -> Status {
    guard(|| world.with(|game| Ok(game.world.wait()?)))
}

/// Its size, its tick and where it runs.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_GetState(world: WorldId, state: Out<WorldState>) -> Status {
    give(state, || {
        world.with(|Game { world, physics, .. }| {
            Ok(WorldState {
                bounds: world.grid().bounds().into(),
                tick: world.tick(),
                shown_tick: world.mirror().tick(),
                material_count: world.materials().iter().len() as i32,
                gravity: world.mirror().gravity(),
                on_gpu: world.bitmap().is_none(),
                settled: world.is_settled()
                    && physics.as_ref().is_none_or(|one| one.is_asleep(world)),
            })
        })
    })
}

/// Names up to 64 regions that get events of their own, in place of any before.
///
/// A GPU world sends back every cell until you call this. From then on its queries and pixels have sand, liquid, gas
/// and fire only in these regions and around characters. A new region takes a few ticks to fill in.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gfWorld_Watch(
    world: WorldId,
    regions: *const CellRect,
    count: usize,
) -> Status {
    guard(|| {
        // SAFETY: The header asks for a list as long as its count.
        let regions = unsafe { list(regions, count, "the regions") }?;
        let regions = regions.iter().map(|region| region.checked()).collect::<Result<Vec<_>>>()?;
        world.with(|game| {
            game.world.watch(&regions)?;
            game.chose_regions = true;
            Ok(())
        })
    })
}

/// Copies the world into a new level, to save, hash or restore. It waits for a GPU. Characters are no part of it.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_Snapshot(world: WorldId, level: Out<LevelId>) -> Status {
    give(level, || world.with(|game| Ok(LevelId::new(game.world.wait_snapshot()?, String::new()))))
}

/// Goes back to a level of the same size and materials. Characters stay where they are.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_Restore(world: WorldId, level: LevelId) -> Status {
    guard(|| world.with(|game| game.restore(level.snapshot()?)))
}
