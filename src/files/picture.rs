//! Levels from PNG pictures.

use super::level::Level;
use super::{FileError, Loader};
use crate::error::brief;
use crate::{Bitmap, Grid, Material, MaterialId, Materials};
use std::collections::HashMap;
use std::path::Path;

/// How a picture's pixels become materials. A pixel that is less than half opaque is always air.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Colors {
    /// The material of exactly that colour. Any other colour is an error.
    #[default]
    Exact,
    /// The material whose colour is nearest in sRGB; of two as near, the lower id.
    Nearest,
    /// This material, whatever the colour.
    Mask(MaterialId),
}

/// Reads a PNG as a world with a cell for each pixel. `name` stands for it in messages.
///
/// # Errors
/// If it is damaged or larger than a world may be, if a colour is unknown, or if two materials
/// share a colour.
pub fn parse_png(
    bytes: &[u8],
    name: &Path,
    materials: &Materials,
    colors: Colors,
) -> Result<Bitmap, FileError> {
    read(bytes, name, materials, colors, &Loader::new())
}

pub(super) fn read(
    bytes: &[u8],
    name: &Path,
    materials: &Materials,
    colors: Colors,
    loader: &Loader,
) -> Result<Bitmap, FileError> {
    let level = decode(bytes, name, materials, colors, loader)?;
    let grid = Grid::new(level.width, level.height).map_err(|error| FileError::new(name, error))?;
    let mut bitmap = Bitmap::new(grid, materials.clone());
    level.draw(&mut bitmap);
    Ok(bitmap)
}

/// Two materials that `colors` could not tell apart, in order of id, and a message about them.
pub(super) fn clash(materials: &Materials, colors: Colors) -> Option<([&Material; 2], String)> {
    if let Colors::Mask(_) = colors {
        return None;
    }
    let mut seen = HashMap::new();
    let [a, b] = materials.iter().find_map(|(_, m)| Some([seen.insert(m.color, m)?, m]))?;
    let problem = format!(
        "materials \"{}\" and \"{}\" both have the color {}, so a picture cannot tell them apart",
        brief(&a.name),
        brief(&b.name),
        hex(a.color)
    );
    Some(([a, b], problem))
}

/// The first column and row of each pass over the pixels, and its steps across and down.
const PROGRESSIVE: [[u32; 4]; 1] = [[0, 0, 1, 1]];
const INTERLACED: [[u32; 4]; 7] = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

/// Works a row at a time, so that memory follows the pixels that are there, not those claimed.
pub(super) fn decode(
    bytes: &[u8],
    name: &Path,
    materials: &Materials,
    colors: Colors,
    loader: &Loader,
) -> Result<Level, FileError> {
    let refuse = |problem: String| FileError::new(name, problem);
    let damaged = |why: &dyn std::fmt::Display| {
        refuse(format!("it is not a PNG picture, or is damaged or cut short ({why})"))
    };
    if let Some((_, problem)) = clash(materials, colors) {
        return Err(refuse(problem));
    }
    if let Colors::Mask(id) = colors {
        materials.check_id(id).map_err(|error| refuse(error.to_string()))?;
    }

    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(|error| damaged(&error))?.size();
    Grid::new(width, height)
        .and_then(|grid| loader.admit(grid, materials))
        .map_err(|error| refuse(format!("the picture is too large: {error}")))?;
    let mut reader = decoder.read_info().map_err(|error| damaged(&error))?;
    let samples = reader.output_color_type().0.samples();
    let passes: &[_] = if reader.info().interlaced { &INTERLACED } else { &PROGRESSIVE };

    let mut ids = vec![0; width as usize * height as usize];
    let mut unknown: Option<(u32, u32, [u8; 3])> = None;
    let mut last = ([0; 4], Some(MaterialId::AIR));
    for &[left, top, across, down] in passes.iter().filter(|pass| pass[0] < width) {
        for y in (top..height).step_by(down as usize) {
            let row = reader.next_row().map_err(|error| damaged(&error))?;
            let row = row.ok_or_else(|| damaged(&"rows are missing"))?;
            let columns = (left..width).step_by(across as usize);
            for (x, pixel) in columns.zip(row.data().chunks_exact(samples).map(rgba)) {
                if pixel != last.0 {
                    last = (pixel, material(pixel, materials, colors));
                }
                match last.1 {
                    Some(id) => ids[y as usize * width as usize + x as usize] = id.0,
                    // An interlaced file does not meet its pixels in reading order.
                    None if unknown.is_none_or(|first| (y, x) < (first.0, first.1)) => {
                        unknown = Some((y, x, [pixel[0], pixel[1], pixel[2]]));
                    }
                    None => {}
                }
            }
        }
    }
    reader.finish().map_err(|error| damaged(&error))?;
    let Some((y, x, color)) = unknown else { return Ok(Level { width, height, ids }) };
    let near = materials.get(nearest(color, materials));
    let near =
        near.map(|m| format!("\"{}\", {}", brief(&m.name), hex(m.color))).unwrap_or_default();
    Err(refuse(format!(
        "no material has the color {}, first seen at pixel ({x}, {y}); the nearest is {near}. \
         To take the nearest, use --nearest, or image_nearest = true in a scene",
        hex(color)
    )))
}

fn rgba(samples: &[u8]) -> [u8; 4] {
    match *samples {
        [grey] => [grey, grey, grey, u8::MAX],
        [grey, alpha] => [grey, grey, grey, alpha],
        [red, green, blue] => [red, green, blue, u8::MAX],
        _ => std::array::from_fn(|i| samples[i]),
    }
}

fn material([color @ .., alpha]: [u8; 4], all: &Materials, colors: Colors) -> Option<MaterialId> {
    match colors {
        _ if alpha < 128 => Some(MaterialId::AIR),
        Colors::Exact => all.iter().find(|(_, m)| m.color == color).map(|(id, _)| id),
        Colors::Nearest => Some(nearest(color, all)),
        Colors::Mask(id) => Some(id),
    }
}

fn nearest(color: [u8; 3], materials: &Materials) -> MaterialId {
    let distance = |m: &Material| -> u32 {
        m.color.iter().zip(color).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    materials.iter().min_by_key(|(_, m)| distance(m)).map_or(MaterialId::AIR, |(id, _)| id)
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
