//! What a game uses: queries, colliders, islands and bodies.

mod bodies;
mod body_queries;
mod breaking;
mod characters;
mod coupling;
mod impacts;
mod islands;
mod outlines;
mod physics;
mod queries;
mod rebuilds;
mod resuming;
mod rig;
mod setup;

use crate::harness::{Dice, Suite};
use grainfall::{Bitmap, Edit, Grid, MaterialId, Materials, Rect, Shape};

const AIR: MaterialId = MaterialId::AIR;
const STONE: MaterialId = MaterialId::STONE;
const WOOD: MaterialId = MaterialId::WOOD;
const SAND: MaterialId = MaterialId::SAND;
const WATER: MaterialId = MaterialId::WATER;

pub fn register(suite: &mut Suite) {
    characters::register(suite);
    impacts::register(suite);
    islands::register(suite);
    outlines::register(suite);
    physics::register(suite);
    bodies::register(suite);
    breaking::register(suite);
    coupling::register(suite);
    queries::register(suite);
    rebuilds::register(suite);
    resuming::register(suite);
    setup::register(suite);
    body_queries::register(suite);
}

/// A bitmap of the classic materials with some rectangles painted in it.
fn level(width: u32, height: u32, paints: &[(Rect, MaterialId)]) -> Bitmap {
    let mut bitmap = Bitmap::new(Grid::new(width, height).unwrap(), Materials::classic());
    for &(rect, material) in paints {
        bitmap.apply(&Edit::paint(rect, material)).unwrap();
    }
    bitmap
}

/// Paints or carves a circle, line or rectangle in or near the world, sometimes as noise.
fn random_edit(dice: &mut Dice, grid: Grid) -> Edit {
    let mut point =
        || (dice.within(-4..grid.width() as i32 + 4), dice.within(-4..grid.height() as i32 + 4));
    let (a, b) = (point(), point());
    let shape = match dice.within(0..3) {
        0 => Shape::circle(a, dice.within(0..24) as u32),
        1 => Shape::line(a, b, dice.within(0..3) as u32),
        _ => Rect::new(a.0, a.1, dice.within(1..60) as u32, dice.within(1..40) as u32).into(),
    };
    let edit = Edit::paint(shape, *dice.pick(&[AIR, AIR, STONE, STONE, WOOD, SAND, WATER]));
    if dice.one_in(3) { edit.fill(0.5, dice.next() as u32) } else { edit }
}

fn random_level(dice: &mut Dice) -> Bitmap {
    let grid = Grid::new(dice.within(1..150) as u32, dice.within(1..110) as u32).unwrap();
    let grid = grid.with_chunk_size(*dice.pick(&[1, 2, 7, 16, 32, 33, 64, 100, 1024])).unwrap();
    let mut bitmap = Bitmap::new(grid, Materials::classic());
    for _ in 0..dice.within(1..24) {
        bitmap.apply(&random_edit(dice, grid)).unwrap();
    }
    bitmap
}

fn is_static(bitmap: &Bitmap, x: i32, y: i32) -> bool {
    [STONE, WOOD].contains(&bitmap.material((x, y)))
}

/// Positive when the corners go clockwise on screen.
fn area([a, b, c]: [[f64; 2]; 3]) -> f64 {
    ((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2.0
}
