//! Random worlds in which things are thrown.

use crate::harness::Dice;
use crate::sim::random::{self, Options, shape};
use grainfall::{
    Bitmap, Edit, Explosion, Grid, Kind, Mass, Material, MaterialId, Materials, ScheduledEdit,
    Snapshot,
};

fn flies(material: &Material) -> bool {
    matches!(material.kind, Kind::Sand | Kind::Water | Kind::Oil)
}

pub fn materials(dice: &mut Dice, options: Options) -> Materials {
    let plain = random::materials(dice, options);
    let loose: Vec<_> = plain.iter().filter(|(_, m)| flies(m)).map(|(_, m)| &m.name).collect();
    let (mut builder, inertia) = (plain.to_builder(), !dice.one_in(5));
    for (_, material) in plain.iter().skip(1) {
        builder = builder.change(&material.name, |m| {
            m.inertia = inertia && flies(m) && m.rank.is_none_or(|r| r > 1.0) && !dice.one_in(4);
            if m.kind == Kind::Static && dice.one_in(2) {
                m.debris = Some(dice.pick(&loose).to_string());
            }
            if options == Options::All && m.kind != Kind::Fire && dice.one_in(4) {
                let radius = *dice.pick(&[1, 4, 9, 32]);
                m.explodes = Some(Explosion::new(radius, dice.within(0..4) as u8));
            }
            m.ignite_chance = Some(0.4).filter(|_| m.flammable && m.hardness < 2);
        });
    }
    builder.build().unwrap()
}

/// Now and then past the top speed.
fn velocity(dice: &mut Dice) -> [f32; 2] {
    let most = *dice.pick(&[1.0, 4.0, 4.0, 20.0]);
    [most; 2].map(|most| most * dice.within(-100..101) as f32 / 100.0)
}

/// A push or a blast, which writes no material of its own.
pub fn force(dice: &mut Dice, grid: Grid) -> Edit {
    let center = [grid.width(), grid.height()].map(|side| dice.within(-9..side as i32 + 9));
    let edit = match dice.one_in(2) {
        true => Edit::push(shape(dice, grid), velocity(dice)),
        false => {
            let radius = *dice.pick(&[0, 3, 12, 12, 25, 70]);
            Edit::blast((center[0], center[1]), radius, dice.within(0..4) as u8)
        }
    };
    if dice.one_in(5) { edit.fill(0.5, dice.next() as u32) } else { edit }
}

/// Half of these are ordinary edits, to land on what the others threw.
pub fn edit(dice: &mut Dice, bitmap: &Bitmap, options: Options) -> Edit {
    let loose: Vec<MaterialId> = bitmap.materials().matching(flies).iter().collect();
    match dice.within(0..8) {
        0 | 1 => force(dice, bitmap.grid()),
        2 | 3 => {
            let mass = Mass::new(*dice.pick(&[1.0, 1.0, 0.4, 0.01, 0.0])).unwrap();
            Edit::paint_with_mass(shape(dice, bitmap.grid()), *dice.pick(&loose), mass)
                .with_velocity(velocity(dice))
                .fill(*dice.pick(&[1.0, 1.0, 0.1]), dice.next() as u32)
        }
        4 if options == Options::All => {
            Edit::paint(shape(dice, bitmap.grid()), MaterialId::FIRE).fill(0.1, 0)
        }
        _ => random::edit(dice, bitmap, options),
    }
}

/// A world with cells in flight, and reported edits still to come in its first `ticks`.
pub fn world(dice: &mut Dice, options: Options, ticks: i32) -> Snapshot {
    let mut side = || *dice.pick(&[1, 17, 32, 63, 64, 97, 97, 128, 161, 230]);
    let grid = Grid::new(side(), side()).unwrap();
    let grid = grid.with_chunk_size(*dice.pick(&[1, 7, 32, 64, 100])).unwrap();
    let bitmap = Bitmap::new(grid, materials(dice, options)).with_seed(dice.next());
    let bitmap = bitmap.with_gravity(*dice.pick(&[1.0 / 64.0, 0.125, 0.125, 0.3, 0.5])).unwrap();
    let all = bitmap.max_flying();
    let budget = *dice.pick(&[0, 1, 40, 700, all, all, all, all, all, all]);
    let mut bitmap = bitmap.with_max_flying(budget).unwrap();
    for _ in 0..dice.within(3..15) {
        bitmap.apply(&random::edit(dice, &bitmap, options)).unwrap();
    }
    for _ in 0..dice.within(2..10) {
        bitmap.apply(&edit(dice, &bitmap, options)).unwrap();
    }
    // They come in bursts, so that they meet cells in flight and still leave time for sleep.
    let mut at = 0;
    let later = |_| {
        at = if dice.one_in(4) { dice.within(0..ticks) } else { at + dice.within(0..5) } % ticks;
        let ticks = at as u64..at as u64 + *dice.pick(&[1, 1, 5]);
        ScheduledEdit::new(edit(dice, &bitmap, options).reported(), ticks)
    };
    let edits = (0..ticks.min(200) / 6).map(later).collect();
    let mut start = Snapshot::from(bitmap);
    start.edits = edits;
    start
}
