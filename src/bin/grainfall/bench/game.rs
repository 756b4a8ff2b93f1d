//! The `game` workload: a level such as a game would ship, repeated over a grid.

use anyhow::{Context, Result};
use grainfall::limits::MAX_FLYING;
use grainfall::{Snapshot, files};
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table};

const LEVEL: &str = include_str!("game.toml");

/// The copies across and down in a world of this `width`: 1×1, 4×3 for a full-HD screen, and 8×12 for a graphics card.
fn copies(width: i64, level_width: i64) -> [i64; 2] {
    let across = (width / level_width).max(1);
    [across, if across > 4 { across * 3 / 2 } else { (across * 3 / 4).max(1) }]
}

pub fn build(width: u32) -> Result<Snapshot> {
    let mut scene: DocumentMut = LEVEL.parse()?;
    let number = |key: &str| scene[key].as_integer().context("the level lacks a number");
    let (size, flying) = ([number("width")?, number("height")?], number("max_flying")?);
    let [across, down] = copies(width.into(), size[0]);
    scene["width"] = (size[0] * across).into();
    scene["height"] = (size[1] * down).into();
    scene["max_flying"] = (flying * across * down).min(MAX_FLYING.into()).into();
    // Before the copies are made, so that a world past the limits is refused at once.
    grainfall::Grid::new((size[0] * across).try_into()?, (size[1] * down).try_into()?)?;
    for key in ["paint", "blast", "body"] {
        let tables = scene[key].as_array_of_tables().context("the level lacks a table")?;
        let corners = (0..across * down).map(|i| [i % across * size[0], i / across * size[1]]);
        let all = corners.flat_map(|by| tables.iter().map(move |table| moved(table, by)));
        scene[key] = Item::ArrayOfTables(ArrayOfTables::from_iter(all));
    }
    Ok(files::parse_scene(&scene.to_string(), "game.toml".as_ref())?)
}

fn moved(table: &Table, by: [i64; 2]) -> Table {
    let shift = |numbers: &mut Array, count: usize| {
        for (number, by) in numbers.iter_mut().take(count).zip(by.iter().cycle()) {
            *number = (number.as_integer().unwrap_or(0) + by).into();
        }
    };
    // A new table has no place in the document, and so is written in its turn.
    let mut table = Table::from_iter(table.iter().map(|(key, item)| (key, item.clone())));
    for (key, item) in table.iter_mut() {
        let Some(numbers) = item.as_array_mut() else { continue };
        match key.get() {
            "rect" | "circle" | "center" | "origin" => shift(numbers, 2),
            "line" => shift(numbers, 4),
            "polygon" => numbers
                .iter_mut()
                .filter_map(|one| one.as_array_mut())
                .for_each(|one| shift(one, 2)),
            _ => {}
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use grainfall::CellPos;

    #[test]
    fn each_copy_is_the_level() {
        let one = build(1).unwrap();
        let (width, height) = (one.bitmap.grid().width(), one.bitmap.grid().height());
        let two = build(2 * width).unwrap();
        assert_eq!(two.edits.len(), 2 * one.edits.len());
        let cells = (0..width * height).map(|i| ((i % width) as i32, (i / width) as i32));
        let is_same = |&(x, y): &(i32, i32)| {
            one.bitmap.material(CellPos::new(x, y))
                == two.bitmap.material(CellPos::new(x + width as i32, y))
        };
        // Scattered fills go by position, and so differ from copy to copy.
        assert!(cells.filter(is_same).count() as u32 > width * height / 20 * 19);
    }
}
