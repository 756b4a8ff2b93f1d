//! Colours cells on the CPU.
//!
//! A pixel depends only on its place, and on what flags a chunk when it changes: the material, mass, colour and heat
//! of the cells within its [`reach`]. So redrawing the reach of the flagged chunks is as good as redrawing all.

use grainfall::{Cell, CellPos, Kind, Look, MaterialId, Materials, Mirror, Rect};
use std::mem::MaybeUninit;

/// In °C, where a solid or a liquid starts to glow, and where it is white.
const GLOW: [f32; 2] = [400.0, 1800.0];

/// Flying cells that share a place show as one, which leaves holes in a stirred lake. Those up to this wide are filled.
const WIDEST_HOLE: u32 = 3;

/// The cells that the pixels of a rectangle depend on, and so the pixels that depend on its cells.
pub fn reach(rect: Rect, world: Rect) -> Rect {
    let Rect { x, y, width, height } = rect.intersection(world);
    Rect::new(x.saturating_sub_unsigned(WIDEST_HOLE), y, width + 2 * WIDEST_HOLE, height)
        .intersection(world)
}

pub fn draw(mirror: Mirror, rect: Rect, pixels: &mut [[MaybeUninit<u8>; 4]]) {
    let (width, clear) = (rect.width as usize, [MaybeUninit::new(0); 4]);
    pixels[..width * rect.height as usize].fill(clear);
    // Most cells are like the one before.
    let (mut last, mut before) = ((Cell::default(), Shade::default()), CellPos::new(0, i32::MIN));
    let cells = reach(rect, mirror.grid().bounds()).cells();
    for at in cells.filter(|&at| mirror.material(at) != MaterialId::AIR) {
        let (cell, after_liquid) = (mirror.cell(at), last.1.liquid && before.y == at.y);
        if cell != last.0 {
            last = (cell, shade(mirror.materials(), cell).unwrap_or_default());
        }
        let Shade { rgb, grain, alpha, liquid } = last.1;
        let light = 1.0 + grain * (noise(at) - 0.5);
        let [r, g, b] = rgb.map(|part| (part * light) as u8);
        let fills = liquid && after_liquid && at.x.abs_diff(before.x) <= WIDEST_HOLE + 1;
        for x in
            (if fills { before.x + 1 } else { at.x }..=at.x).filter(|&x| rect.contains((x, at.y)))
        {
            let index = at.y.abs_diff(rect.y) as usize * width + x.abs_diff(rect.x) as usize;
            pixels[index] = [r, g, b, alpha].map(MaybeUninit::new);
        }
        before = at;
    }
}

#[derive(Clone, Copy, Default)]
struct Shade {
    rgb: [f32; 3],
    /// How much the brightness varies from place to place.
    grain: f32,
    alpha: u8,
    liquid: bool,
}

/// `None` for a cell that is not drawn.
fn shade(materials: &Materials, cell: Cell) -> Option<Shade> {
    let (material, fill) = (materials.get(cell.material)?, cell.mass.to_f32().min(1.0));
    let (grain, opacity) = match (material.look, material.kind) {
        (Some(Look::Invisible), _) => return None,
        (Some(Look::Plain), _) => (0.0, 1.0),
        (_, Kind::Sand) => (0.16, 1.0),
        (_, Kind::Water | Kind::Oil) => (0.0, 0.4 + 0.5 * fill),
        (_, Kind::Gas) => (0.0, 0.2 + 0.3 * fill),
        (_, Kind::Fire) => (0.4, 1.0),
        _ => (0.1, 1.0),
    };
    let mut rgb = cell.color.unwrap_or(material.color).map(f32::from);
    let heat = (materials.temperature(cell) as f32 - GLOW[0]) / (GLOW[1] - GLOW[0]);
    if heat > 0.0 && !material.glows && !matches!(material.kind, Kind::Gas | Kind::Fire) {
        // Red comes first, then green, then blue.
        for (part, start) in rgb.iter_mut().zip([0.0, 1.0, 2.0]) {
            let glow = 255.0 * (3.0 * heat - start).clamp(0.0, 1.0);
            *part = *part * (1.0 - 2.0 * heat).max(0.0) + glow;
        }
    }
    // An artist's colours stay as they are.
    let grain = if cell.color.is_some() { 0.0 } else { grain };
    let liquid = matches!(material.kind, Kind::Water | Kind::Oil);
    Some(Shade { rgb, grain, alpha: (255.0 * opacity) as u8, liquid })
}

/// From 0 to 1, and fixed to the place.
fn noise(CellPos { x, y }: CellPos) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 24) as f32 / 255.0
}
