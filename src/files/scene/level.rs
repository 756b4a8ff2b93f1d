//! A scene's `map` or `image`.

use super::value::{Fault, Parsed, Table, Value};
use super::{materials, pictures};
use crate::files::characters::describe;
use crate::files::level::Level;
use crate::files::picture::Reading;
use crate::files::{Colors, Loader, picture};
use crate::{Grid, Materials};
use std::collections::HashMap;
use std::path::Path;

/// The scene's level if it has one, and the value that gave it.
pub fn read<'a>(
    scene: Table<'a>,
    name: &Path,
    materials: &Materials,
    loader: &Loader,
    warnings: &mut Vec<Fault>,
) -> Parsed<Option<(Level, Value<'a>)>> {
    let option = scene.get("image_mask").or(scene.get("image_nearest")).or(scene.get("image_air"));
    match (scene.get("map"), scene.get("image"), option) {
        (Some(_), Some(value), _) => Err(value.fault("a scene takes a map or an image, not both")),
        (_, None, Some(option)) => Err(option.fault(format!("{} needs an image", option.key))),
        (Some(value), ..) => Ok(map(value, materials)?.map(|level| (level, value))),
        (_, Some(value), _) => {
            let reading = reading(scene, value, materials)?;
            let decode = |bytes: &[u8], path: &Path| {
                picture::decode(bytes, path, materials, reading, loader)
            };
            let level = pictures::read(value, (name, loader), decode)?;
            warnings.extend(reading.doubt(&level).map(|doubt| value.fault(doubt)));
            Ok(Some((level, value)))
        }
        _ => Ok(None),
    }
}

/// None if it has no rows.
pub fn map(value: Value<'_>, materials: &Materials) -> Parsed<Option<Level>> {
    let text = value.string()?;
    let rows = || text.lines().map(str::trim).filter(|row| !row.is_empty());
    let Some(width) = rows().next().map(|row| row.chars().count()) else { return Ok(None) };
    let (width, height) = (width as u32, rows().count() as u32);
    Grid::new(width, height)
        .map_err(|error| value.fault(format!("the map is too large: {error}")))?;

    // Rows are found again in the file for messages. One written with escapes is not there.
    let fault = |y: usize, byte: usize, problem: String| {
        let raw = value.raw();
        let after = |from: usize, row: &str| Some(from + raw[from..].find(row)? + row.len());
        let end = rows().take(y + 1).try_fold(0, after);
        let start = end.zip(rows().nth(y)).map_or(0, |(end, row)| end - row.len() + byte);
        Fault { offset: Some(value.offset() + start), problem }
    };
    let symbols = || materials.iter().filter_map(|(id, m)| Some((m.symbol?, id.0)));
    let by_symbol: HashMap<char, u8> = symbols().collect();
    let mut ids = Vec::new();
    for (y, row) in rows().enumerate() {
        let (number, before) = (y + 1, ids.len());
        for (byte, symbol) in row.char_indices() {
            let unknown = || {
                let known: Vec<_> = symbols().map(|(symbol, _)| symbol.to_string()).collect();
                let place = format!("row {number}, column {} of the map", ids.len() - before + 1);
                let known = known.join(" ");
                fault(
                    y,
                    byte,
                    format!(
                        "unknown symbol in {place}: {}; expected one of {known}",
                        describe(symbol)
                    ),
                )
            };
            ids.push(*by_symbol.get(&symbol).ok_or_else(unknown)?);
        }
        let length = ids.len() - before;
        if length != width as usize {
            let problem = format!(
                "the map's rows are of unequal length: row {number} has {length} cells, \
                 and row 1 has {width}"
            );
            return Err(fault(y, 0, problem));
        }
    }
    Ok(Some(Level { width, height, ids }))
}

fn reading(scene: Table<'_>, value: Value<'_>, materials: &Materials) -> Parsed<Reading> {
    let mask = scene.read("image_mask", |value| materials::id(value, materials))?;
    let colors = match (mask, scene.read("image_nearest", Value::flag)?.unwrap_or(false)) {
        (Some(_), true) => return Err(value.fault("give image_mask or image_nearest, not both")),
        (Some(id), false) => Colors::Mask(id),
        (None, true) => Colors::Nearest,
        (None, false) => Colors::Exact,
    };
    if let Some((pair, problem)) = picture::clash(materials, colors) {
        let color = |m: &&crate::Material| materials::definition(scene, &m.name)?.get("color");
        return Err(pair.iter().rev().find_map(color).unwrap_or(value).fault(problem));
    }
    Ok(Reading { colors, air: scene.read("image_air", materials::color)? })
}
