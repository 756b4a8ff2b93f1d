//! The materials and the landscape.

use crate::play::{CELL, GRAVITY, TICK};
use grainfall::{
    Bitmap, CellPos, Edit, Grid, Kind, Material, MaterialId, Materials, Reaction, Rect, Result,
};
use grainfall::{ScheduledEdit, Shape, Snapshot};

pub const WIDTH: u32 = 640;
pub const HEIGHT: u32 = 240;

// Ids follow the standard ones, in the order in which `materials` adds them.
pub const BEDROCK: MaterialId = MaterialId::new(8);
pub const SOIL: MaterialId = MaterialId::new(9);
pub const GRASS: MaterialId = MaterialId::new(10);
pub const SANDSTONE: MaterialId = MaterialId::new(11);
pub const BARK: MaterialId = MaterialId::new(12);
pub const LEAVES: MaterialId = MaterialId::new(13);
pub const FLAME: MaterialId = MaterialId::new(14);
pub const SMOKE: MaterialId = MaterialId::new(15);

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
        .change("bark", |bark| bark.density = Some(0.7))
        .change("leaves", |leaves| leaves.density = Some(0.1))
        .change("stone", |stone| (stone.hardness, stone.color) = (60, [0x70, 0x68, 0x74]))
        .change("wood", |wood| wood.color = [0xa8, 0x70, 0x3c])
        .change("water", |water| {
            (water.mass_tracked, water.displaces, water.inertia) = (true, true, true)
        })
        .change("oil", |oil| (oil.displaces, oil.inertia) = (true, true))
        .change("sand", settles_to("sandstone"))
        .change("dirt", settles_to("soil"))
        // Stone leaves no debris, so that a tunnel does not fill up again.
        .change("soil", thrown_as("dirt"))
        .change("grass", thrown_as("dirt"))
        .change("sandstone", thrown_as("sand"))
        // Water puts fires out, and is not used up.
        .reaction(Reaction::new(["water", "fire"], ["water", "smoke"]))
        .build()
}

/// The first row of ground in a column, before any digging.
pub fn surface(x: i32) -> i32 {
    let after = PROFILE.partition_point(|&(at, _)| at <= x).clamp(1, PROFILE.len() - 1);
    let [(x0, y0), (x1, y1)] = [PROFILE[after - 1], PROFILE[after]];
    let share = (x - x0) as f32 / (x1 - x0) as f32;
    (y0 + (y1 - y0) * share * share * (3.0 - 2.0 * share) + 0.6 * waves(x, 0.11)).round() as i32
}

/// Wanders between about -2 and 2.
fn waves(x: i32, frequency: f32) -> f32 {
    let phase = x as f32 * frequency;
    phase.sin() + 0.6 * (2.3 * phase + 1.0).sin() + 0.3 * (5.9 * phase).sin()
}

pub fn build() -> Result<Snapshot> {
    // Thrown cells fall as fast as bodies do.
    let gravity = GRAVITY / CELL * TICK.as_secs_f32().powi(2);
    let grid = Grid::new(WIDTH, HEIGHT)?.with_chunk_size(32)?;
    let mut bitmap = Bitmap::new(grid, materials()?).with_gravity(gravity)?;
    let mut paints: Vec<Edit> = Vec::new();
    for x in 0..WIDTH as i32 {
        let top = surface(x);
        let (beach, dry) = ((440..572).contains(&x), top < 134);
        for (from, material) in [
            (
                top,
                if beach {
                    SANDSTONE
                } else if dry {
                    GRASS
                } else {
                    SOIL
                },
            ),
            (top + if beach { 9 } else { 3 } + waves(x, 0.7) as i32, SOIL),
            (top / 3 + 116 + (4.0 * waves(x, 0.04)) as i32, MaterialId::STONE),
            (230 + (2.0 * waves(x, 0.09)) as i32, BEDROCK),
        ] {
            paints.push(Edit::paint(Rect::new(x, from.max(top), 1, HEIGHT), material));
        }
    }
    // Boulders in the soil, and seams of soil in the rock.
    for i in 0..70 {
        let (x, y, radius) = (i * 97 % WIDTH as i32, 112 + i * 53 % 110, 1 + i as u32 % 4);
        let (from, to) =
            if y < 165 { (SOIL, MaterialId::STONE) } else { (MaterialId::STONE, SOIL) };
        paints.push(
            Edit::paint(Shape::line((x, y), (x + i % 9, y + i % 3 - 1), radius), to)
                .replacing(from),
        );
    }
    let caves = [
        ((52, 174), (96, 182), 11),
        ((96, 182), (120, 190), 7),
        ((300, 200), (357, 203), 11),
        ((268, 190), (300, 200), 7),
        ((520, 186), (596, 178), 13),
    ];
    for ((x0, y0), (x1, y1), radius) in caves {
        for x in (x0..=x1).step_by(3) {
            let y = y0 + (y1 - y0) * (x - x0) / (x1 - x0) + (2.0 * waves(x, 0.13)) as i32;
            let radius = radius as f32 - 1.0 + 1.5 * waves(x, 0.21);
            paints.push(Edit::carve(Shape::circle((x, y), radius as u32), 255));
        }
    }
    paints.extend([
        Edit::paint(Rect::new(500, 188, 120, 20), MaterialId::OIL).only_air(),
        Edit::paint(Rect::new(326, 133, 150, 50), MaterialId::WATER).only_air(),
    ]);
    paints.extend(bridge().chain(balanced_rock()));
    paints.extend([(26, 34), (62, 26), (604, 30)].into_iter().flat_map(|(x, tall)| tree(x, tall)));
    for paint in &paints {
        bitmap.apply(paint)?;
    }
    // Two heaps, which pour at the start and settle for crates to land on.
    let mut level = Snapshot::from(bitmap);
    for heap in [Rect::new(192, 180, 44, 1), Rect::new(524, 112, 36, 1)] {
        let pour = Edit::paint(heap, MaterialId::SAND).only_air().fill(0.6, 0);
        level.edits.push(ScheduledEdit::new(pour, 0..16));
    }
    Ok(level)
}

fn bridge() -> impl Iterator<Item = Edit> {
    let truss = (0..8)
        .map(|i| Shape::line((164 + i * 12, 130 + i % 2 * 9), (176 + i * 12, 139 - i % 2 * 9), 1));
    let beams = [Rect::new(152, 128, 120, 3), Rect::new(160, 139, 104, 2)].map(Shape::from);
    truss.chain(beams).map(|shape| Edit::paint(shape, MaterialId::WOOD).only_air())
}

/// A slab on a thin neck.
fn balanced_rock() -> [Edit; 3] {
    let neck = [
        (283, 128),
        (288, 112),
        (289, 96),
        (284, 80),
        (299, 80),
        (295, 97),
        (297, 113),
        (303, 128),
    ];
    let cap =
        [(262, 76), (270, 68), (290, 65), (314, 67), (326, 74), (318, 81), (296, 85), (272, 83)];
    [
        Edit::paint(Shape::polygon(neck), MaterialId::STONE).only_air(),
        Edit::paint(Shape::polygon(cap), MaterialId::STONE),
        Edit::paint(
            Shape::polygon([(266, 71), (270, 66), (290, 63), (314, 65), (321, 70), (292, 69)]),
            GRASS,
        ),
    ]
}

fn tree(x: i32, tall: i32) -> impl Iterator<Item = Edit> {
    let (root, crown) = (surface(x), surface(x) - tall);
    let wood = [((x, root), (x + 1, crown), 2), ((x, crown + 13), (x + 9, crown + 2), 1)];
    let wood =
        wood.map(|(from, to, radius)| Edit::paint(Shape::line(from, to, radius), BARK).only_air());
    let tufts = [(0, -6, 10), (-10, 0, 7), (11, -1, 8), (-6, -11, 6), (7, -11, 6)];
    let leaves = tufts
        .map(|(dx, dy, radius)| Edit::paint(Shape::circle((x + dx, crown + dy), radius), LEAVES));
    wood.into_iter().chain(leaves)
}
