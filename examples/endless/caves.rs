//! The generator. Every cell follows from its place and the seed alone, so regions fit together in any order.

use crate::{plants, state::GEMS};
use grainfall::endless::{BoxError, Noise};
use grainfall::{Bitmap, CellPos};

/// The ground is cut into plots of this size, and each has a cavern.
const PLOT: [i32; 2] = [256, 176];
/// What lines a cavern's floor, and what pools on it. Deeper plots pick from more of these.
const CAVERNS: &[[&str; 2]] = &[
    ["clay", "water"],
    ["moss", "air"],
    ["coal", "oil"],
    ["sandstone", "sand"],
    ["basalt", "lava"],
    ["obsidian", "acid"],
    ["basalt", "lava"],
];
/// The rock, by the depth at which it ends.
const STRATA: [(f64, &str); 4] =
    [(46.0, "earth"), (130.0, "sandstone"), (200.0, "limestone"), (600.0, "stone")];
/// What lies in the rock: a material, its depths, its size in cells, and its rarity from 0 to 1.
const VEINS: &[(&str, [f64; 2], f64, f64)] = &[
    ("clay", [12.0, 110.0], 30.0, 0.62),
    ("coal", [50.0, 420.0], 44.0, 0.72),
    ("gold_ore", [60.0, DEEP], 26.0, 0.78),
    ("copper_ore", [200.0, 500.0], 30.0, 0.80),
    ("crystal", [300.0, DEEP], 26.0, 0.86),
    ("gravel", [60.0, 400.0], 50.0, 0.74),
    ("gas", [90.0, DEEP], 64.0, 0.70),
    ("oil", [130.0, 600.0], 60.0, 0.74),
    ("lava", [520.0, DEEP], 70.0, 0.62),
];
const DEEP: f64 = f64::INFINITY;

pub fn generate(region: &mut Bitmap) -> Result<(), BoxError> {
    let noise = Noise::new(region.seed());
    for at in region.grid().bounds().cells() {
        region.set(at, crate::level::id(region.materials(), material(noise, at))?)?;
    }
    plants::grow(region, noise)
}

/// The middle of a plot's cavern.
pub const fn cavern([column, row]: [i32; 2]) -> CellPos {
    CellPos::new(column * PLOT[0] + PLOT[0] / 2, row * PLOT[1] + 120)
}

pub fn material(noise: Noise, at: CellPos) -> &'static str {
    let [x, y] = at.to_point();
    let wave = |width: f64, height: f64, layer| noise.smooth(x / width, y / height, layer);
    let depth = y - 26.0 * noise.smooth(x / 150.0, 0.0, 1) - 5.0 * noise.smooth(x / 29.0, 0.0, 2);
    if depth < 3.0 {
        return if depth < 0.0 { "air" } else { "grass" };
    }
    let rough = wave(23.0, 17.0, 3) + 0.35 * wave(7.0, 6.0, 4);

    let plot = [at.x.div_euclid(PLOT[0]), (at.y - 32).div_euclid(PLOT[1]).max(0)];
    let [across, down] = [at.x - cavern(plot).x, at.y - cavern(plot).y].map(f64::from);
    let gem = GEMS.iter().find(|gem| gem.plot == plot);
    if let Some(shrine) = gem.and_then(|gem| shrine(gem.guard, across, down, rough)) {
        return shrine;
    }
    let dice = noise.bits(plot[0].into(), plot[1].into(), 5) as usize;
    let [lining, pool] = match gem {
        Some(gem) => [gem.lining, "air"],
        None => CAVERNS[dice % CAVERNS.len().min(3 + 2 * plot[1] as usize)],
    };
    let width = 66.0 + (dice >> 8 & 31) as f64;
    let from_middle = (across / width).hypot(down / 46.0) + 0.15 * rough;
    match from_middle {
        ..1.0 => return if down < 16.0 { "air" } else { pool },
        // No tunnel drains the pool, until a player digs one.
        ..1.2 if down > 8.0 => return lining,
        _ => {}
    }

    let from_tunnel = (wave(150.0, 90.0, 6) + 0.06 * rough).abs();
    if depth > 24.0 && from_tunnel < 0.11 {
        return "air";
    }
    for (layer, &(name, [top, bottom], size, rarity)) in (10..).zip(VEINS) {
        // Whatever can flow stays sealed, so a new region is at rest.
        let inside = (depth - top).min(bottom - depth) / 12.0;
        let room = (from_tunnel * 4.2).min(from_middle - 0.7).min(inside);
        if room > rarity && wave(size, size * 0.6, layer).min(room) - 0.06 * rough.abs() > rarity {
            return name;
        }
    }
    let depth = depth + 9.0 * rough + 14.0 * wave(90.0, 60.0, 7);
    STRATA.iter().find(|stratum| depth < stratum.0).map_or("basalt", |stratum| stratum.1)
}

/// What lies around a gem, which is at (0, 0): a block or a bowl of its guard, on a pillar.
fn shrine(guard: &'static str, across: f64, down: f64, rough: f64) -> Option<&'static str> {
    let (round, square) = (across.hypot(down + 6.0), across.abs().max(down.abs()));
    match guard {
        "lava" if down > -6.0 && round < 17.0 => Some(if round < 12.0 { guard } else { "brick" }),
        "lava" if down < 0.0 => None,
        _ if guard != "lava" && square + 2.0 * rough < 14.0 => Some(guard),
        _ => (across.abs() < 9.0 + down / 5.0 && (0.0..56.0).contains(&down)).then_some("brick"),
    }
}
