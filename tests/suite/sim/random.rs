//! Random registries, worlds and edits, and exact comparison of two worlds.

use crate::harness::{Dice, classic};
use grainfall::{
    Bitmap, Edit, Grid, Kind, Mass, Material, MaterialId, MaterialSet, Materials, Mirror, Reaction,
    Rect, ScheduledEdit, Shape, Snapshot, Stamp,
};

/// How much of the rules a random world uses.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Options {
    /// The classic materials, less fire: nothing is made or lost.
    Plain,
    /// Mass, displacement, ranks, flow distances and viscosity too: still nothing is made or lost.
    Moving,
    /// Fire, reactions, lifetimes and settling too.
    All,
}

pub fn materials(dice: &mut Dice, options: Options) -> Materials {
    if options == Options::Plain {
        return Materials::classic();
    }
    let extra = *dice.pick(&[0, 3, 8, 14]);
    with_extra_materials(dice, options, extra)
}

pub fn with_extra_materials(dice: &mut Dice, options: Options, extra: u8) -> Materials {
    let kinds =
        [Kind::Static, Kind::Sand, Kind::Water, Kind::Water, Kind::Oil, Kind::Gas, Kind::Fire];
    let kinds = &kinds[..if options == Options::All { 7 } else { 6 }];
    let mut all: Vec<Material> =
        Materials::classic().iter().map(|(_, material)| material.clone()).collect();
    all.extend((0..extra).map(|i| Material::new(format!("m{i}"), *dice.pick(kinds), [i; 3])));
    let names: Vec<String> = all.iter().map(|material| material.name.clone()).collect();
    let mut builder = classic();
    for mut m in all.into_iter().skip(1) {
        m.hardness = dice.within(0..4) as u8;
        if m.kind.is_fluid() {
            m.mass_tracked = dice.one_in(2);
            m.flow_distance = Some(*dice.pick(&[0, 1, 4, 4, 7, 16]));
        }
        // The hardness is random already, and says nothing else about how a liquid moves.
        if matches!(m.kind, Kind::Water | Kind::Oil) {
            m.viscosity = [None, Some(0.0), Some(0.3), Some(0.7)][usize::from(m.hardness)];
        }
        if m.kind.is_fluid() || m.kind == Kind::Sand {
            // Only so many ranks can displace.
            m.displaces = dice.one_in(3) && (extra < 20 || m.color[0] < 8);
            m.rank = dice.one_in(3).then(|| dice.within(0..12) as f32 / 2.0);
        }
        if m.kind == Kind::Fire {
            m.burn_duration = Some(dice.within(1..30) as u32);
        }
        if options == Options::All {
            let other =
                |dice: &mut Dice| Some(dice.pick(&names).clone()).filter(|name| *name != m.name);
            let (first, second) = (other(dice), other(dice));
            if m.kind == Kind::Fire {
                m.becomes = first;
            } else if m.kind == Kind::Sand && first.is_some() && dice.one_in(2) {
                (m.settles_to, m.settle_after_ticks) = (first, Some(dice.within(1..20) as u32));
            } else if dice.one_in(6) {
                (m.lifetime, m.becomes) = (Some(dice.within(1..60) as u32), first);
                m.decay_chance = Some(*dice.pick(&[0.0, 0.2, 1.0]));
            } else if dice.one_in(4) {
                (m.flammable, m.burns_as) = (true, second);
            }
        }
        builder = builder.material(m);
    }
    // Each names a different pair, since no two start from the same material or look forward.
    for first in (1..names.len()).filter(|_| options == Options::All) {
        if dice.one_in(3) {
            let between = [&names[first], dice.pick(&names[..=first])].map(String::as_str);
            let becomes = [dice.pick(&names), dice.pick(&names)].map(String::as_str);
            builder = builder.reaction(
                Reaction::new(between, becomes).with_chance(*dice.pick(&[0.01, 0.3, 1.0])),
            );
        }
    }
    builder.build().unwrap()
}

pub fn shape(dice: &mut Dice, grid: Grid) -> Shape {
    let point = |dice: &mut Dice| {
        (dice.within(-9..grid.width() as i32 + 9), dice.within(-9..grid.height() as i32 + 9))
    };
    let at = point(dice);
    match dice.within(0..5) {
        0 => Shape::circle(at, dice.within(0..20) as u32),
        1 => Shape::line(at, point(dice), dice.within(0..4) as u32),
        2 => Shape::polygon((0..4).map(|_| point(dice)).collect::<Vec<_>>()),
        _ => Rect::new(at.0 - 20, at.1 - 10, dice.within(0..70) as u32, dice.within(0..50) as u32)
            .into(),
    }
}

pub fn edit(dice: &mut Dice, bitmap: &Bitmap, options: Options) -> Edit {
    let usable = bitmap.materials().matching(|m| options == Options::All || m.kind != Kind::Fire);
    let usable: Vec<MaterialId> = usable.iter().collect();
    let (shape, material) = (shape(dice, bitmap.grid()), *dice.pick(&usable));
    let mass = Mass::new(dice.within(0..103) as f32 / 100.0).unwrap();
    let edit = match dice.within(0..12) {
        0 => Edit::carve(shape, dice.within(0..4) as u8),
        1 => Edit::set_mass(shape, mass, material),
        2 => Edit::wake(shape),
        3 => {
            let origin = (
                dice.within(-9..bitmap.grid().width() as i32),
                dice.within(-9..bitmap.grid().height() as i32),
            );
            Edit::stamp(origin, Stamp::from_fn(20, 12, |_| *dice.pick(&usable)).unwrap())
        }
        4 | 5 => Edit::paint_with_mass(shape, material, mass),
        _ => Edit::paint(shape, material),
    };
    match dice.within(0..6) {
        0 => edit.only_air(),
        1 => edit
            .replacing(usable.iter().copied().filter(|_| dice.one_in(2)).collect::<MaterialSet>()),
        2 => edit.fill(0.4, dice.next() as u32),
        _ => edit,
    }
}

/// A world with some edits still to come in its first `ticks`.
pub fn world(dice: &mut Dice, options: Options, ticks: i32) -> Snapshot {
    let mut side = || *dice.pick(&[1, 17, 32, 63, 97, 128, 161, 230, 300]);
    let grid = Grid::new(side(), side())
        .unwrap()
        .with_chunk_size(*dice.pick(&[1, 7, 32, 64, 100]))
        .unwrap();
    let bitmap = Bitmap::new(grid, materials(dice, options)).with_seed(dice.next());
    edited(dice, bitmap, options, ticks)
}

/// Makes some edits now, and leaves more to come.
pub fn edited(dice: &mut Dice, mut bitmap: Bitmap, options: Options, ticks: i32) -> Snapshot {
    for _ in 0..dice.within(3..25) {
        bitmap.apply(&edit(dice, &bitmap, options)).unwrap();
    }
    let later = |_| {
        let at = dice.within(0..ticks) as u64;
        ScheduledEdit::new(edit(dice, &bitmap, options), at..at + *dice.pick(&[1, 1, 5]))
    };
    let edits = (0..ticks / 25).map(later).collect();
    let mut start = Snapshot::from(bitmap);
    start.edits = edits;
    start
}

/// Names the tick and the first cell that differ.
#[track_caller]
pub fn assert_same_cells(expected: &Bitmap, got: &Bitmap, context: &str) {
    let tick = expected.tick();
    assert_eq!(tick, got.tick(), "{context}");
    assert_eq!(expected.lost(), got.lost(), "{context}: tick {tick}");
    // A hash leaves colours out.
    if expected.hash() == got.hash()
        && expected.grid().bounds().cells().all(|at| expected.color(at) == got.color(at))
        && expected.flying_cells().eq(got.flying_cells())
        && expected.bodies().map(|body| body.cells).eq(got.bodies().map(|body| body.cells))
    {
        return;
    }
    match expected.grid().bounds().cells().find(|&at| expected.cell(at) != got.cell(at)) {
        Some(at) => panic!(
            "{context}: tick {tick}, {at:?}: expected {:?}, got {:?}",
            expected.cell(at),
            got.cell(at)
        ),
        None => {
            let [expected, got] = [expected, got].map(|one| Vec::from_iter(one.flying_cells()));
            assert_eq!(expected.len(), got.len(), "{context}: tick {tick}: cells in flight");
            for (expected, got) in expected.iter().zip(&got) {
                assert_eq!(expected, got, "{context}: tick {tick}");
            }
            panic!(
                "{context}: tick {tick}: the cells agree, but lookouts, bodies or flyers' records differ"
            )
        }
    }
}

#[track_caller]
pub fn assert_same_flags<'a>(expected: &Bitmap, got: impl Into<Mirror<'a>>, context: &str) {
    let got = got.into();
    let context = format!("{context}: tick {}", expected.tick());
    assert!(expected.dirty_chunks().eq(got.dirty_chunks()), "{context}: dirty chunks differ");
    assert!(
        expected.visual_dirty_chunks().eq(got.visual_dirty_chunks()),
        "{context}: visual dirty chunks differ"
    );
}

/// All that a GPU world's mirror must hold outside its watched regions.
#[track_caller]
pub fn assert_same_statics(expected: &Bitmap, got: Mirror, context: &str) {
    let statics = expected.materials().statics();
    for at in expected.grid().bounds().cells() {
        let [a, b] = [expected.material(at), got.material(at)];
        let same = a == b
            && expected.cell(at).in_body == got.cell(at).in_body
            && expected.color(at) == got.color(at);
        let alike = same || !(statics.contains(a) || statics.contains(b));
        assert!(alike, "{context}: tick {}, {at:?}: expected {a:?}, got {b:?}", expected.tick());
    }
}
