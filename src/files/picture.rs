//! Levels from PNG pictures.

use super::level::Level;
use super::pixels::Pixel;
use super::{FileError, Loaded, Loader, pixels};
use crate::base::error::brief;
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
    let loaded = read(bytes, name, materials, Reading { colors, air: None }, &Loader::new())?;
    Ok(loaded.snapshot.bitmap)
}

/// All that says how pixels become materials.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reading {
    pub colors: Colors,
    pub air: Option<[u8; 3]>,
}

impl Reading {
    fn material(self, pixel: Pixel, all: &Materials) -> Option<MaterialId> {
        let Some(color) = pixel.filter(|_| pixel != self.air) else { return Some(MaterialId::AIR) };
        match self.colors {
            Colors::Exact => all.iter().find(|(_, m)| m.color == color).map(|(id, _)| id),
            Colors::Nearest => Some(nearest(color, all)),
            Colors::Mask(id) => Some(id),
        }
    }

    /// A warning, if it made a mask into one solid block.
    pub fn doubt(self, level: &Level) -> Option<String> {
        let problem = match self.air {
            _ if !matches!(self.colors, Colors::Mask(_)) || level.ids.contains(&0) => return None,
            Some(air) => format!("the mask has no pixel of the color {}", hex(air)),
            None => "the mask has no transparent pixel".into(),
        };
        Some(format!(
            "{problem}, so it is one solid block; name its background with --air \"#000000\", or \
             image_air in a scene"
        ))
    }
}

pub(super) fn read(
    bytes: &[u8],
    name: &Path,
    materials: &Materials,
    reading: Reading,
    loader: &Loader,
) -> Result<Loaded, FileError> {
    let level = decode(bytes, name, materials, reading, loader)?;
    let grid = Grid::new(level.width, level.height).map_err(|error| FileError::new(name, error))?;
    let mut bitmap = Bitmap::new(grid, materials.clone());
    level.draw(&mut bitmap);
    let warnings = Vec::from_iter(reading.doubt(&level).map(|doubt| FileError::new(name, doubt)));
    Ok(Loaded { warnings, ..Loaded::new(bitmap.into()) })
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

pub(super) fn decode(
    bytes: &[u8],
    name: &Path,
    materials: &Materials,
    reading: Reading,
    loader: &Loader,
) -> Result<Level, FileError> {
    let refuse = |problem: String| FileError::new(name, problem);
    if let Some((_, problem)) = clash(materials, reading.colors) {
        return Err(refuse(problem));
    }
    if let Colors::Mask(id) = reading.colors {
        materials.check_id(id).map_err(|error| refuse(error.to_string()))?;
    }
    let admit = |[width, height]: [u32; 2]| {
        let admitted = Grid::new(width, height).and_then(|grid| loader.admit(grid, materials));
        admitted.map_err(|error| format!("the picture is too large: {error}"))
    };
    let mut unknown: Option<(u32, u32, [u8; 3])> = None;
    let mut last = (None, Some(MaterialId::AIR));
    let ([width, height], ids) = pixels::decode(bytes, name, admit, |pixel, [x, y]| {
        if pixel != last.0 {
            last = (pixel, reading.material(pixel, materials));
        }
        if last.1.is_none() && unknown.is_none_or(|first| (y, x) < (first.0, first.1)) {
            unknown = pixel.map(|color| (y, x, color));
        }
        last.1.unwrap_or_default().0
    })?;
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

fn nearest(color: [u8; 3], materials: &Materials) -> MaterialId {
    let distance = |m: &Material| -> u32 {
        m.color.iter().zip(color).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
    };
    materials.iter().min_by_key(|(_, m)| distance(m)).map_or(MaterialId::AIR, |(id, _)| id)
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}
