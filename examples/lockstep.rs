//! A GPU client in lockstep with a CPU server. Only edits and hashes pass between them.
//!
//! The channel stands in for a network. The program fails if the two worlds ever differ.

use grainfall::{Bitmap, Edit, Gpu, Grid, MaterialId, Materials, Rect, Shape, StateHash, World};
use std::sync::mpsc::{SyncSender, sync_channel};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

const TURNS: i32 = 120;
const TICKS_A_TURN: u64 = 4;

/// What the server sends for each turn.
struct Turn {
    edits: Vec<Edit>,
    /// Now and then, of the state after the turn.
    hash: Option<StateHash>,
}

fn level() -> Result<Bitmap> {
    let mut level = Bitmap::new(Grid::new(256, 192)?, Materials::default()).with_seed(7);
    level.apply(&Edit::paint(Rect::new(0, 140, 256, 52), MaterialId::STONE))?;
    level.apply(&Edit::paint(Rect::new(40, 90, 176, 6), MaterialId::WOOD))?;
    Ok(level)
}

/// The same on either backend.
fn play(world: &mut World, edits: &[Edit]) -> Result {
    for edit in edits {
        world.edit(edit.clone())?;
    }
    Ok(world.step(None, TICKS_A_TURN)?)
}

fn serve(client: &SyncSender<Turn>) -> Result {
    let mut world = World::on_cpu(level()?)?;
    for turn in 1..=TURNS {
        // What the players did.
        let poured = [MaterialId::SAND, MaterialId::WATER, MaterialId::OIL, MaterialId::FIRE];
        let brush = Shape::circle((turn * 37 % 256, 80), 10);
        let mut edits = vec![Edit::paint(brush, poured[turn as usize % 4]).only_air().fill(0.5, 0)];
        if turn % 15 == 0 {
            edits.push(Edit::carve(Shape::circle((turn * 2, 140), 18), 100));
        }
        play(&mut world, &edits)?;
        // On the CPU the mirror holds every cell.
        client.send(Turn {
            edits,
            hash: world.bitmap().filter(|_| turn % 20 == 0).map(Bitmap::hash),
        })?;
    }
    Ok(())
}

fn main() -> Result {
    let gpu = Gpu::wait_open()?;
    let mut world = World::on_gpu(&gpu.device, &gpu.queue, level()?)?;
    let (sender, turns) = sync_channel(8);
    let server = std::thread::spawn(move || serve(&sender));
    for Turn { edits, hash } in turns {
        world.collect()?;
        play(&mut world, &edits)?;
        if let Some(expected) = hash {
            // A client that must not stall uses `request_snapshot`, and compares a few frames later.
            let (tick, found) = (world.tick(), world.wait_snapshot()?.bitmap.hash());
            println!("tick {tick}: the server has {expected}, the client {found}");
            if found != expected {
                return Err("the client is out of step".into());
            }
        }
    }
    server.join().map_err(|_| "the server panicked")?
}
