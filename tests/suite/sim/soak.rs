//! A long game of random edits, saves and restores. `GRAINFALL_SOAK_TICKS` sets its length.

use super::pools::tracked;
use super::random::{self, assert_same_cells};
use super::stage::Stage;
use crate::harness::{Backend, Dice, Suite};
use grainfall::{Bitmap, Edit, Gpu, MaterialId, files};

pub fn register(suite: &mut Suite) {
    cases!(suite.gpu: a_soak_keeps_parity_and_every_material);
}

fn masses(bitmap: &Bitmap) -> [f64; 8] {
    let mut masses = [0.0; 8];
    bitmap
        .totals()
        .iter()
        .for_each(|amount| masses[usize::from(amount.material.index())] = amount.mass);
    masses
}

/// Resident memory in pages, where the system tells.
fn resident() -> Option<u64> {
    std::fs::read_to_string("/proc/self/statm").ok()?.split(' ').nth(1)?.parse().ok()
}

fn a_soak_keeps_parity_and_every_material(gpu: &Gpu) {
    let long = std::env::var("GRAINFALL_SOAK_TICKS").ok().map(|ticks| ticks.parse().unwrap());
    let (ticks, mut dice) = (long.unwrap_or(1500), Dice(7));
    let stage = Stage::new(200, 130, tracked().change("sand", |sand| sand.displaces = true));
    let [mut cpu, mut world] =
        [Backend::Cpu, Backend::Gpu(gpu.clone())].map(|backend| backend.world(stage.0.clone()));
    // What the edits put in, less what the GPU says that they took out.
    let (mut ledger, mut memory) = ([0.0; 8], Vec::new());
    let folder = tempfile::tempdir().unwrap();
    while world.tick() < ticks {
        for _ in 0..20 {
            let material = MaterialId::new(*dice.pick(&[0, 0, 0, 1, 2, 3, 4, 4, 5, 6]));
            let edit =
                Edit::paint(random::shape(&mut dice, cpu.grid()), material).fill(0.7, 0).reported();
            let painted = usize::from(material.index());
            ledger[painted] -= masses(cpu.bitmap().unwrap())[painted];
            cpu.edit(edit.clone()).unwrap();
            ledger[painted] += masses(cpu.bitmap().unwrap())[painted];
            world.edit(edit).unwrap();
            let ticks = dice.within(0..20) as u64;
            cpu.step(None, ticks).unwrap();
            world.step(None, ticks).unwrap();
        }
        let snapshot = world.wait_snapshot().unwrap();
        cpu.take_removals();
        for amount in world.take_removals().into_iter().flat_map(|removal| removal.amounts) {
            ledger[usize::from(amount.material.index())] -= amount.mass;
        }
        assert_same_cells(cpu.bitmap().unwrap(), &snapshot.bitmap, "soak");
        assert_eq!(masses(&snapshot.bitmap), ledger, "tick {}", world.tick());
        if dice.one_in(2) {
            let path = folder.path().join("soak.grain");
            files::save(&snapshot, &path).unwrap();
            world.restore(files::load(&path).unwrap()).unwrap();
        }
        memory.extend(resident());
    }
    // Other tests share this process's memory, so it is judged only in a long run of this one alone.
    if long.is_some() && !memory.is_empty() {
        let (early, late) = (memory[memory.len() / 10], memory[memory.len() - 1]);
        println!(
            "resident pages: {early} after a tenth, {late} at the end; hash {}",
            cpu.bitmap().unwrap().hash()
        );
        assert!(late <= early + early / 20);
    }
}
