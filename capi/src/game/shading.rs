//! Colours cells on the CPU.
//!
//! A pixel depends only on its place and on what flags its chunk when it changes: its cell's material, mass, colour
//! and heat. So redrawing the flagged chunks gives the same picture as redrawing all.

use grainfall::{Cell, CellPos, Kind, Look, Material, Mirror, Rect};
use std::mem::MaybeUninit;

/// In °C, where a solid or a liquid starts to glow, and where it is white.
const GLOW: [f32; 2] = [400.0, 1800.0];

pub fn draw(mirror: Mirror, rect: Rect, pixels: &mut [[MaybeUninit<u8>; 4]]) {
    let inside = rect.intersection(mirror.grid().bounds());
    let (width, clear) = (rect.width as usize, [MaybeUninit::new(0); 4]);
    pixels[..width * rect.height as usize].fill(clear);
    for at in inside.cells() {
        if mirror.material(at) == grainfall::MaterialId::AIR {
            continue;
        }
        let cell = mirror.cell(at);
        let Some(material) = mirror.materials().get(cell.material) else { continue };
        let index = at.y.abs_diff(rect.y) as usize * width + at.x.abs_diff(rect.x) as usize;
        pixels[index] = shade(material, cell, at, mirror.temperature(at)).map(MaybeUninit::new);
    }
}

fn shade(material: &Material, cell: Cell, at: CellPos, celsius: Option<f64>) -> [u8; 4] {
    let fill = cell.mass.to_f32().min(1.0);
    let (grain, opacity) = match (material.look, material.kind) {
        (Some(Look::Invisible), _) => return [0; 4],
        (Some(Look::Plain), _) => (0.0, 1.0),
        (_, Kind::Sand) => (0.16, 1.0),
        (_, Kind::Water | Kind::Oil) => (0.0, 0.4 + 0.5 * fill),
        (_, Kind::Gas) => (0.0, 0.2 + 0.3 * fill),
        (_, Kind::Fire) => (0.4, 1.0),
        _ => (0.1, 1.0),
    };
    // An artist's colours stay as they are.
    let light = if cell.color.is_some() { 1.0 } else { 1.0 + grain * (noise(at) - 0.5) };
    let mut rgb = cell.color.unwrap_or(material.color).map(|part| f32::from(part) * light);
    let heat = (celsius.unwrap_or_default() as f32 - GLOW[0]) / (GLOW[1] - GLOW[0]);
    if heat > 0.0 && !material.glows && !matches!(material.kind, Kind::Gas | Kind::Fire) {
        // Red comes first, then green, then blue.
        for (part, start) in rgb.iter_mut().zip([0.0, 1.0, 2.0]) {
            let glow = 255.0 * (3.0 * heat - start).clamp(0.0, 1.0);
            *part = *part * (1.0 - 2.0 * heat).max(0.0) + glow;
        }
    }
    [rgb[0] as u8, rgb[1] as u8, rgb[2] as u8, (255.0 * opacity) as u8]
}

/// From 0 to 1, and fixed to the place.
fn noise(CellPos { x, y }: CellPos) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 24) as f32 / 255.0
}
