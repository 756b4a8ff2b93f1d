//! Colours cells on the CPU.
//!
//! A pixel depends only on its place and on what flags its chunk when it changes: its cell's material, mass, colour
//! and heat. So redrawing the flagged chunks gives the same picture as redrawing all.

use grainfall::{Cell, CellPos, Kind, Look, MaterialId, Materials, Mirror, Rect};
use std::mem::MaybeUninit;

/// In °C, where a solid or a liquid starts to glow, and where it is white.
const GLOW: [f32; 2] = [400.0, 1800.0];

pub fn draw(mirror: Mirror, rect: Rect, pixels: &mut [[MaybeUninit<u8>; 4]]) {
    let inside = rect.intersection(mirror.grid().bounds());
    let (width, clear) = (rect.width as usize, [MaybeUninit::new(0); 4]);
    pixels[..width * rect.height as usize].fill(clear);
    // Most cells are like the one before.
    let mut last = (Cell::default(), Shade::default());
    for at in inside.cells().filter(|&at| mirror.material(at) != MaterialId::AIR) {
        let cell = mirror.cell(at);
        if cell != last.0 {
            last = (cell, shade(mirror.materials(), cell).unwrap_or_default());
        }
        let Shade { rgb, grain, alpha } = last.1;
        let light = 1.0 + grain * (noise(at) - 0.5);
        let [r, g, b] = rgb.map(|part| (part * light) as u8);
        let index = at.y.abs_diff(rect.y) as usize * width + at.x.abs_diff(rect.x) as usize;
        pixels[index] = [r, g, b, alpha].map(MaybeUninit::new);
    }
}

#[derive(Clone, Copy, Default)]
struct Shade {
    rgb: [f32; 3],
    /// How much the brightness varies from place to place.
    grain: f32,
    alpha: u8,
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
    Some(Shade { rgb, grain, alpha: (255.0 * opacity) as u8 })
}

/// From 0 to 1, and fixed to the place.
fn noise(CellPos { x, y }: CellPos) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 24) as f32 / 255.0
}
