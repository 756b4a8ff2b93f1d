//! Bodies among sand and liquid that fly: what bears them, and that all of it comes to rest.

use super::bodies::assert_near;
use super::rig::Game;
use super::{AIR, SAND, STONE, WATER, WOOD};
use crate::harness::{Backend, Dice, Suite};
use crate::sim::properties::seeds;
use grainfall::bodies::Drive;
use grainfall::{Bitmap, Edit, Grid, MaterialId, Materials, Rect};
use std::collections::HashSet;

pub fn register(suite: &mut Suite) {
    cases!(suite.bases:
        sand_stops_a_dropped_crate_however_late_the_forces,
        sand_bears_a_block_of_any_weight,
        a_barge_finds_its_draft_between_close_banks,
        a_raft_just_lighter_than_water_comes_up_again,
        ten_crates_let_a_lake_sleep,
        a_wheel_that_is_wedged_against_a_wall_sleeps,
        every_scene_comes_to_rest_with_no_cell_held_in_reach_of_air,
    );
}

/// Wood has this `density`.
fn game(
    base: &Materials,
    size: [u32; 2],
    paints: &[(Rect, MaterialId)],
    density: f64,
    delay: u64,
) -> Game {
    let materials =
        base.to_builder().change("wood", |m| m.density = Some(density)).build().unwrap();
    let mut level = Bitmap::new(Grid::new(size[0], size[1]).unwrap(), materials);
    paints.iter().for_each(|&(rect, id)| _ = level.apply(&Edit::paint(rect, id)).unwrap());
    Game::from_snapshot(&Backend::Cpu, level, delay)
}

fn sand_stops_a_dropped_crate_however_late_the_forces(base: &Materials) {
    for delay in [0, 3, 8] {
        let mut game = game(base, [128, 200], &[(Rect::new(0, 60, 128, 140), SAND)], 0.6, delay);
        let dropped = game.add(Rect::new(54, 28, 20, 12), |_| WOOD);
        for _ in 0..20 {
            game.run(3);
            let flying = game.world.bitmap().unwrap().flying_cells().len();
            assert!(
                flying < 2400 + 200 * delay as usize,
                "{flying} grains fly at a delay of {delay}"
            );
        }
        game.settle();
        // It lands at 2.2 cells a tick, and falls on until the news comes.
        let sunk = game.center(dropped)[1] - 54.0;
        assert!(sunk < 4.0 + 3.0 * delay as f32, "{sunk} rows at a delay of {delay}");
    }
}

fn sand_bears_a_block_of_any_weight(base: &Materials) {
    for (side, density) in [(4, 20.0), (12, 7.8), (40, 7.8), (24, 20.0)] {
        let mut game = game(base, [96, 120], &[(Rect::new(0, 50, 96, 70), SAND)], density, 1);
        let block = game.add(Rect::new(30, 50 - side as i32, side, side), |_| WOOD);
        game.settle();
        assert_near(game.center(block)[1], 50.0 - side as f32 / 2.0, 3.0);
    }
}

fn a_barge_finds_its_draft_between_close_banks(base: &Materials) {
    for gap in [2, 3, 8] {
        let width = 40 + 2 * gap;
        let mut game = game(base, [width, 120], &[(Rect::new(0, 70, width, 50), WATER)], 0.6, 2);
        let barge = game.add(Rect::new(gap as i32, 49, 40, 20), |_| WOOD);
        game.settle();
        // It draws 12 rows, and the level rises by what that displaces.
        assert_near(game.center(barge)[1], 72.0 - 480.0 / width as f32, 1.5);
    }
}

fn a_raft_just_lighter_than_water_comes_up_again(base: &Materials) {
    let mut game = game(base, [128, 90], &[(Rect::new(0, 50, 128, 40), WATER)], 0.97, 2);
    let raft = game.add(Rect::new(48, 30, 32, 12), |_| WOOD);
    game.settle();
    assert_near(game.center(raft)[1], 50.0 - 2.9 + 5.6, 1.5);
}

fn ten_crates_let_a_lake_sleep(base: &Materials) {
    let mut game = game(base, [96, 96], &[(Rect::new(0, 50, 96, 46), WATER)], 0.6, 2);
    let crates = (0..10).map(|i| game.add(Rect::new(4 + 9 * i, 10 + i % 3 * 10, 7, 7), |_| WOOD));
    let crates = Vec::from_iter(crates);
    game.settle();
    // One may end under another.
    crates.into_iter().for_each(|one| assert_near(game.center(one)[1], 50.0, 8.0));
}

fn a_wheel_that_is_wedged_against_a_wall_sleeps(base: &Materials) {
    let mut game = game(base, [65, 33], &[], 0.6, 0);
    let wheel = game.add(Rect::new(56, 5, 11, 11), |at| {
        if (at.x - 5).pow(2) + (at.y - 5).pow(2) <= 25 { WOOD } else { AIR }
    });
    game.drive(wheel, 0.233, Drive::Pinned);
    game.settle();
    assert_near(game.center(wheel)[0], 61.5, 0.1);
}

fn random_scene(base: &Materials, dice: &mut Dice) -> Game {
    let (width, height) = (dice.within(40..90), dice.within(48..80));
    let rect = |dice: &mut Dice, most: i32, top: i32| {
        let [across, down] = [(); 2].map(|()| dice.within(2..most));
        let (x, y) = (dice.within(0..width - across), dice.within(top..height - down));
        Rect::new(x, y, across as u32, down as u32)
    };
    let bed = Rect::new(0, height - dice.within(8..30), width as u32, 30);
    let mut paints = vec![(bed, *dice.pick(&[WATER, WATER, SAND]))];
    for _ in 0..dice.within(0..5) {
        paints.push((rect(dice, 24, 16), *dice.pick(&[WATER, MaterialId::OIL, SAND, STONE])));
    }
    let (density, delay) = (*dice.pick(&[0.2, 0.6, 0.95, 7.8]), dice.within(0..4) as u64);
    let mut game = game(base, [width as u32, height as u32], &paints, density, delay);
    for _ in 0..dice.within(1..6) {
        let (place, material) = (rect(dice, 16, 0), *dice.pick(&[WOOD, WOOD, STONE]));
        let body = game.add(place, |_| material);
        let drive = if dice.one_in(6) { Drive::Pinned } else { Drive::Free };
        game.drive(body, dice.within(-10..11) as f32 / 100.0, drive);
    }
    game
}

/// Whether a way leads from a cell to air, past no static one.
fn reaches_air(bitmap: &Bitmap, from: (i32, i32)) -> bool {
    let (mut seen, mut next) = (HashSet::new(), vec![from]);
    while let Some((x, y)) = next.pop() {
        let inside = bitmap.grid().bounds().contains((x, y));
        if inside && ![STONE, WOOD].contains(&bitmap.material((x, y))) && seen.insert((x, y)) {
            next.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
        }
    }
    seen.into_iter().any(|at| bitmap.material(at) == AIR)
}

fn every_scene_comes_to_rest_with_no_cell_held_in_reach_of_air(base: &Materials) {
    for (mut dice, _, context) in seeds(20) {
        let mut game = random_scene(base, &mut dice);
        assert!(game.sleeps_within(6000), "{context}: still awake");
        for held in game.world.bitmap().unwrap().flying_cells() {
            let [x, y] = held.position.map(|along| along as i32);
            assert!(
                !reaches_air(game.world.bitmap().unwrap(), (x, y)),
                "{context}: held at {x}, {y}"
            );
        }
    }
}
