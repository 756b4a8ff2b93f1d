//! The materials and the landscape. `terrain.png` has each cell in its material's colour, and `art.png`
//! is how the ground looks.

use crate::play::{CELL, GRAVITY};
use grainfall::desktop::TICK;
use grainfall::files::{Colors, parse_art, parse_png};
use grainfall::{
    CellPos, Edit, Kind, Look, Material, MaterialId, Materials, Reaction, Rect, Result,
    ScheduledEdit, Snapshot,
};

pub const WIDTH: u32 = 640;
pub const HEIGHT: u32 = 240;

// Ids follow the standard ones, in the order in which `materials` adds them.
pub const BEDROCK: MaterialId = MaterialId::new(8);
pub const SANDSTONE: MaterialId = MaterialId::new(11);
pub const BARK: MaterialId = MaterialId::new(12);
pub const LEAVES: MaterialId = MaterialId::new(13);
pub const FLAME: MaterialId = MaterialId::new(14);

pub const START: [f32; 2] = [96.0, 110.0];
/// Their top left corners.
pub const CRATES: [CellPos; 6] = [
    CellPos::new(195, 117),
    CellPos::new(206, 117),
    CellPos::new(200, 106),
    CellPos::new(390, 115),
    CellPos::new(531, 65),
    CellPos::new(543, 55),
];
pub const STARS: [[f32; 2]; 6] =
    [[135.0, 119.0], [291.0, 58.0], [392.0, 166.0], [82.0, 180.0], [330.0, 206.0], [590.0, 176.0]];

/// Points on the ground's surface: a hill, a gorge, a ridge, a lake and a beach.
#[rustfmt::skip]
const PROFILE: [(i32, f32); 17] = [
    (0, 96.0), (50, 108.0), (104, 124.0), (158, 128.0), (186, 198.0), (218, 208.0), (244, 196.0),
    (266, 128.0), (300, 124.0), (326, 126.0), (362, 168.0), (410, 176.0), (474, 132.0),
    (520, 128.0), (560, 130.0), (606, 104.0), (640, 98.0),
];

fn materials() -> Result<Materials> {
    let solid = |name, color, hardness, flammable| {
        let mut material = Material::new(name, Kind::Static, color);
        (material.hardness, material.flammable) = (hardness, flammable);
        material
    };
    let fume = |name, color, lifetime, decay_chance| {
        let mut material = Material::new(name, Kind::Gas, color);
        (material.lifetime, material.decay_chance) = (Some(lifetime), Some(decay_chance));
        material.flow_distance = Some(1);
        material
    };
    let thrown_as =
        |grains: &'static str| move |ground: &mut Material| ground.debris = Some(grains.into());
    // Only static cells have colliders, so what has landed turns back into ground.
    let settles_to = |ground: &'static str| {
        move |grains: &mut Material| {
            (grains.displaces, grains.inertia) = (true, true);
            (grains.settles_to, grains.settle_after_ticks) = (Some(ground.into()), Some(25));
        }
    };
    Materials::builder()
        .material(solid("bedrock", [0x30, 0x2c, 0x3c], 255, false))
        .material(solid("soil", [0x7c, 0x50, 0x38], 10, false))
        .material(solid("grass", [0x66, 0xa8, 0x3c], 0, false))
        .material(solid("sandstone", [0xd4, 0xae, 0x68], 5, false))
        .material(solid("bark", [0x54, 0x38, 0x28], 5, true))
        .material(solid("leaves", [0x38, 0x7c, 0x40], 0, true))
        .material(fume("flame", [0xff, 0x98, 0x30], 3, 0.2))
        .material(fume("smoke", [0x48, 0x44, 0x50], 10, 0.05))
        .material(Material::new("dirt", Kind::Sand, [0x8c, 0x5c, 0x40]))
        .change("flame", |flame| (flame.glows, flame.becomes) = (true, Some("smoke".into())))
        .change("fire", |fire| {
            fire.burn_duration = Some(70);
            (fire.decay_chance, fire.becomes) = (Some(0.025), Some("flame".into()))
        })
        .change("soil", |soil| soil.look = Some(Look::Soil))
        .change("bark", |bark| bark.density = Some(0.7))
        .change("leaves", |leaves| leaves.density = Some(0.1))
        .change("stone", |stone| (stone.hardness, stone.color) = (60, [0x70, 0x68, 0x74]))
        .change("stone", |stone| stone.debris = None)
        .change("wood", |wood| wood.color = [0xa8, 0x70, 0x3c])
        .change("sand", settles_to("sandstone"))
        .change("dirt", settles_to("soil"))
        // Debris keeps the colours that it was dug from. Stone leaves none, so that a tunnel stays open.
        .change("soil", thrown_as("dirt"))
        .change("grass", thrown_as("dirt"))
        .change("sandstone", thrown_as("sand"))
        // Water puts fires out, and is not used up.
        .reaction(Reaction::new(["water", "fire"], ["water", "smoke"]))
        .build()
}

/// About the first row of ground in a column, for the backdrop.
pub fn surface(x: i32) -> i32 {
    let after = PROFILE.partition_point(|&(at, _)| at <= x).clamp(1, PROFILE.len() - 1);
    let [(x0, y0), (x1, y1)] = [PROFILE[after - 1], PROFILE[after]];
    let share = (x - x0) as f32 / (x1 - x0) as f32;
    (y0 + (y1 - y0) * share * share * (3.0 - 2.0 * share)).round() as i32
}

pub fn build() -> crate::Result<Snapshot> {
    let (terrain, art) = (include_bytes!("terrain.png"), include_bytes!("art.png"));
    let mut bitmap = parse_png(terrain, "terrain.png".as_ref(), &materials()?, Colors::Exact)?;
    parse_art(art, "art.png".as_ref(), &mut bitmap)?;
    // Thrown cells fall as fast as bodies do.
    let bitmap = bitmap.with_gravity(GRAVITY / CELL * TICK.as_secs_f32().powi(2))?;
    // Two heaps, which pour at the start and settle for crates to land on.
    let mut level = Snapshot::from(bitmap);
    for heap in [Rect::new(192, 180, 44, 1), Rect::new(524, 112, 36, 1)] {
        let pour = Edit::paint(heap, MaterialId::SAND).only_air().fill(0.6, 0);
        level.edits.push(ScheduledEdit::new(pour, 0..16));
    }
    Ok(level)
}
