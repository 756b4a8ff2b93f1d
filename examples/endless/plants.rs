//! What stands on floors and hangs from roofs. A region draws its neighbours' too, since shapes are clipped to it.

use crate::{caves::material, level::id};
use grainfall::endless::{BoxError, Noise};
use grainfall::{Bitmap, CellPos, Edit, MaterialId, Shape};

/// The columns from one root to the next, and the farthest that anything reaches from its root.
const SPACING: i32 = 6;
const REACH: [i32; 2] = [18, 56];

pub fn grow(region: &mut Bitmap, noise: Noise) -> Result<(), BoxError> {
    let here = region.grid().bounds();
    for x in (here.x - REACH[0]..here.x + 64 + REACH[0]).filter(|x| x % SPACING == 0) {
        let mut above = material(noise, CellPos::new(x, here.y - REACH[1] - 1));
        for y in here.y - REACH[1]..here.y + 64 + REACH[1] {
            let below = material(noise, CellPos::new(x, y));
            for (shape, name) in parts([above, below], x, y, noise.bits(x.into(), y.into(), 0)) {
                let edit = Edit::paint(shape, id(region.materials(), name)?);
                region.apply(&edit.replacing([MaterialId::AIR, MaterialId::WATER]))?;
            }
            above = below;
        }
    }
    Ok(())
}

/// What grows where one material lies on another.
fn parts(between: [&'static str; 2], x: i32, y: i32, dice: u32) -> Vec<(Shape, &'static str)> {
    let [chance, size, lean, _] = dice.to_le_bytes().map(i32::from);
    let (size, lean) = (4 + size % 8, lean % 5 - 2);
    let stem = |height: i32, radius| Shape::line((x, y), (x + lean, y - height), radius);
    let ball = |right: i32, up: i32, radius: i32| Shape::circle((x + right, y - up), radius as u32);
    let spike = |height: i32| Shape::polygon([(x - 3, y), (x + 4, y), (x + 2 * lean, y - height)]);
    let cap = [(-4, 1), (-2, -2), (3, -2), (5, 1)].map(|(u, v)| (x + lean + u, y - size + v));
    let tall = 18 + 2 * size;
    match (between, chance) {
        (["air", "grass"], ..26) => vec![
            (ball(lean, tall, size + 3), "plant"),
            (ball(-8, tall - 6, 8), "plant"),
            (ball(9, tall - 5, 7), "plant"),
            (stem(tall, 2), "trunk"),
        ],
        (["air", "grass"], ..70) => vec![(ball(lean, size, 1), "flower"), (stem(size, 0), "plant")],
        (["air", "grass"], _) => vec![(stem(size / 3, 0), "plant")],
        (["water", "clay"], ..130) => vec![(stem(size + 2, 0), "kelp")],
        (["air", "moss"], ..150) | (["air", "sandstone" | "limestone" | "stone"], ..26) => {
            vec![(Shape::polygon(cap), "mushroom"), (stem(size, 0), "vine")]
        }
        (["air", "stone" | "basalt" | "granite"], ..56) => vec![(spike(size + 3), "crystal")],
        (["air", "limestone" | "stone" | "coal"], ..66) => {
            vec![(ball(0, 3, 2), "dynamite"), (ball(0, 3, 5), "wood")]
        }
        (["earth" | "sandstone", "air"], ..120) => vec![(stem(-2 * size, 0), "vine")],
        ([rock @ ("limestone" | "stone" | "basalt"), "air"], ..60) => {
            vec![(spike(-size - 4), rock)]
        }
        _ => Vec::new(),
    }
}
