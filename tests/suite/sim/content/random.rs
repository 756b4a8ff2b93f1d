//! Random worlds with colours, textures, open edges, measured edits and changes of materials.

use crate::harness::Dice;
use crate::sim::random::{self, Options};
use crate::sim::{bodies, flight};
use grainfall::bodies::BodyId;
use grainfall::{
    Bitmap, CellPos, Direction, Edges, Edit, Kind, Material, MaterialId, Materials, Reaction, Rect,
    ScheduledEdit, Shape, Snapshot, Stamp, Texture,
};

fn color(dice: &mut Dice) -> [u8; 3] {
    [(); 3].map(|()| dice.next() as u8)
}

fn patchy(dice: &mut Dice) -> Option<[u8; 3]> {
    (!dice.one_in(5)).then(|| color(dice))
}

pub fn edges(dice: &mut Dice) -> Edges {
    let all = [Edges::LEFT, Edges::RIGHT, Edges::TOP, Edges::BOTTOM];
    all.into_iter().filter(|_| dice.one_in(3)).fold(Edges::NONE, |open, edge| open | edge)
}

/// With textures and tags, and in a world where things react, a rule for a tag and some with conditions.
fn dressed(dice: &mut Dice, materials: &Materials, options: Options) -> Materials {
    let mut builder = materials.to_builder();
    for (id, material) in materials.iter().skip(1) {
        builder = builder.change(&material.name, |m| {
            m.tags =
                Vec::from_iter((id == MaterialId::WOOD || dice.one_in(3)).then(|| "soft".into()));
            m.texture = dice.one_in(4).then(|| Texture::from_fn(5, 3, |_| patchy(dice)).unwrap());
        });
    }
    if options == Options::All {
        let eats = Reaction::new(["oil", "#soft"], ["oil", "gas"]).with_chance(0.05);
        builder = conditional(dice)
            .into_iter()
            .fold(builder.reaction(eats), |all, one| all.reaction(one));
    }
    builder.build().unwrap()
}

/// Reactions with conditions, among so few materials that some pairs have several.
fn conditional(dice: &mut Dice) -> Vec<Reaction> {
    let (names, products) = (["air", "stone", "sand", "water"], ["wood", "oil", "gas", "sand"]);
    let reaction = |_| {
        let [between, becomes] = [names, products].map(|all| [(); 2].map(|()| *dice.pick(&all)));
        let mut one = Reaction::new(between, becomes).with_chance(*dice.pick(&[0.02, 0.3, 1.0]));
        // Air has to be near something, or all of it would react.
        let near = *dice.pick(&["#soft", "stone", "water", "gas"]);
        one.near = (between[0] == between[1] || dice.one_in(2)).then(|| near.into());
        one.direction = Direction::all().nth(dice.within(0..5) as usize);
        one.keeps_color = dice.one_in(2);
        one
    };
    (0..5).map(reaction).collect()
}

/// With other chances and durations, and now and then a new material.
fn retuned(dice: &mut Dice, materials: &Materials) -> Materials {
    let mut builder = materials.to_builder();
    for (_, material) in materials.iter() {
        builder = builder.change(&material.name, |m| {
            m.color = color(dice);
            for ticks in [&mut m.lifetime, &mut m.burn_duration, &mut m.settle_after_ticks] {
                *ticks = ticks.map(|_| dice.within(1..40) as u32);
            }
        });
    }
    for reaction in materials.reactions() {
        builder = builder.reaction(reaction.clone().with_chance(*dice.pick(&[0.0, 0.1, 1.0])));
    }
    if dice.one_in(6) {
        builder = builder.material(Material::new("late", Kind::Water, [7; 3]));
    }
    builder.build().unwrap()
}

/// A take or a give.
pub fn measured(dice: &mut Dice, bitmap: &Bitmap) -> Edit {
    let grid = bitmap.grid();
    let at = (dice.within(0..grid.width() as i32), dice.within(0..grid.height() as i32));
    let shape = Shape::circle(at, *dice.pick(&[0, 5, 20, 63]));
    let usable = Vec::from_iter(bitmap.materials().matching(|m| m.kind != Kind::Fire).iter());
    let mass = *dice.pick(&[0.0, 0.3, 7.77, 300.5, f64::INFINITY]);
    let edit = match dice.within(0..4) {
        0 => Edit::take(shape, mass),
        1 => Edit::take(shape, mass).replacing(*dice.pick(&usable)),
        _ => Edit::give(shape, *dice.pick(&usable), mass),
    };
    edit.fill(*dice.pick(&[1.0, 1.0, 0.5]), dice.next() as u32).reported()
}

/// One that writes only colours.
pub fn stain(dice: &mut Dice, bitmap: &Bitmap) -> Edit {
    match dice.one_in(2) {
        true => Edit::stain(random::shape(dice, bitmap.grid()), color(dice)).fill(0.8, 0),
        false => Edit::stamp((dice.within(-9..60), dice.within(-9..60)), stamp(dice)).only_colors(),
    }
}

fn stamp(dice: &mut Dice) -> Stamp {
    let some = [MaterialId::AIR, MaterialId::WOOD, MaterialId::STONE];
    Stamp::from_fn(40, 20, |_| *dice.pick(&some)).unwrap().with_colors(|_| patchy(dice))
}

fn edit(dice: &mut Dice, bitmap: &Bitmap) -> Edit {
    let at = CellPos::new(dice.within(-9..90), dice.within(-9..90));
    let patch = Rect::new(at.x, at.y, 30, 12);
    match dice.within(0..10) {
        0..4 => measured(dice, bitmap),
        4 | 5 => stain(dice, bitmap),
        6 => Edit::stamp(at, stamp(dice)).with_color(color(dice)),
        7 => Edit::add_body(BodyId::new(dice.within(5..9) as u16), stamp(dice), at),
        8 => Edit::give(patch, MaterialId::WATER, 50.5).with_color(color(dice)),
        _ => {
            Edit::paint(patch, MaterialId::SAND).with_velocity([2.0, -3.0]).with_color(color(dice))
        }
    }
    .reported()
}

pub fn world(dice: &mut Dice, options: Options, ticks: i32) -> Snapshot {
    let make = *dice.pick(&[random::world, flight::random::world, bodies::random::world]);
    let mut start = make(dice, options, ticks);
    start.bitmap = start.bitmap.with_open_edges(edges(dice));
    let materials = dressed(dice, start.bitmap.materials(), options);
    start.bitmap.apply(&Edit::change_materials(materials.clone())).unwrap();
    start.bitmap.color_cells(|_| patchy(dice));
    for count in 0..14 {
        let at = dice.within(0..ticks.min(80)) as u64;
        let edit = match count {
            0 | 9 => Edit::change_materials(retuned(dice, &materials)),
            _ => edit(dice, &start.bitmap),
        };
        let place = dice.within(0..start.edits.len() as i32 + 1) as usize;
        start.edits.insert(place, ScheduledEdit::new(edit, at..at + 1));
    }
    bodies::random::without_refusals(start)
}
