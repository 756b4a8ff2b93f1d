//! Worlds that take the engine's shortcuts, which the usual random ones are too small or too plain for.

use super::pools::tracked;
use super::properties::{fast_against_twin, gpu_against_twin, sleeping_against_sleepless};
use super::random::{self, Options};
use crate::harness::{Dice, Suite};
use grainfall::{Bitmap, Edit, Gpu, Grid, MaterialId, Rect, ScheduledEdit, Shape, Snapshot};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain: deep_tiles_change_nothing, wide_vectors_match_the_twin, threads_match_the_twin);
    cases!(suite.gpu: deep_lakes_match_the_twin, looked_up_materials_match_the_twin);
}

/// A resting lake of liquid or gas, split by a wall with a gap at its far end, so that its halves meet
/// only through tiles that sleep. Now and then it is fed, or disturbed somewhere inside.
fn lake(dice: &mut Dice, _: Options, ticks: i32) -> Snapshot {
    let (width, height) = (*dice.pick(&[330, 416]), *dice.pick(&[352, 370]));
    let (fluid, rises) = *dice.pick(&[(MaterialId::WATER, false), (MaterialId::GAS, true)]);
    let band = |x, start: u32, across, length: u32| {
        Rect::new(x, if rises { height - start - length } else { start } as i32, across, length)
    };
    let mut bitmap = Bitmap::new(Grid::new(width, height).unwrap(), tracked().build().unwrap());
    bitmap.apply(&Edit::paint(band(0, 40, width, height - 40), fluid)).unwrap();
    bitmap.apply(&Edit::paint(band(dice.within(60..260), 0, 3, 200), MaterialId::STONE)).unwrap();
    let later = |number| {
        let inside = (dice.within(0..width as i32), dice.within(60..height as i32 - 60));
        let material = *dice.pick(&[MaterialId::AIR, MaterialId::STONE, MaterialId::OIL]);
        let edit = match number % 3 {
            2 => Edit::paint(Shape::circle(inside, 2), material),
            _ => Edit::paint(band(dice.within(0..40), 30, 20, 10), fluid),
        };
        let at = dice.within(4..ticks) as u64;
        ScheduledEdit::new(edit, at..at + 1)
    };
    let mut start = Snapshot::from(bitmap);
    start.edits = (0..8).map(later).collect();
    start
}

/// Where nothing sleeps, no tile is deep.
fn deep_tiles_change_nothing() {
    sleeping_against_sleepless(lake, 4);
}

fn deep_lakes_match_the_twin(gpu: &Gpu) {
    gpu_against_twin(gpu, lake, 3, 60);
}

fn wide_vectors_match_the_twin() {
    let wide = |dice: &mut Dice, options, ticks| {
        let grid = Grid::new(*dice.pick(&[500, 512, 1040, 1100]), 70).unwrap();
        let bitmap = Bitmap::new(grid, random::materials(dice, options));
        random::edited(dice, bitmap, options, ticks)
    };
    fast_against_twin(wide, 8);
}

/// Enough tiles are awake for rows of them to go to other threads.
fn threads_match_the_twin() {
    let busy = |dice: &mut Dice, options, ticks| {
        let mut bitmap =
            Bitmap::new(Grid::new(640, 560).unwrap(), random::materials(dice, options));
        for (salt, material) in (0..).zip([MaterialId::SAND, MaterialId::WATER, MaterialId::GAS]) {
            bitmap.apply(&Edit::paint(bitmap.grid().bounds(), material).fill(0.02, salt)).unwrap();
        }
        random::edited(dice, bitmap, options, ticks)
    };
    fast_against_twin(busy, 1);
}

/// With so many, a cell's id takes eight planes, and shaders look it up in the largest tables.
fn looked_up_materials_match_the_twin(gpu: &Gpu) {
    let crowded = |dice: &mut Dice, _, ticks| {
        let materials = random::with_extra_materials(dice, Options::All, 247);
        random::edited(
            dice,
            Bitmap::new(Grid::new(97, 128).unwrap(), materials),
            Options::All,
            ticks,
        )
    };
    gpu_against_twin(gpu, crowded, 1, 150);
}
