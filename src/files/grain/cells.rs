//! The cells in a save: the names of the parts that it holds, and then each row, a part at a time.

use crate::base::codec::bytes::{Decoded, Field, Reader, Writer, fixed, invalid};
use crate::base::codec::record::{missing, unknown};
use crate::base::error::within;
use crate::layout::STRIP;
use crate::layout::parts::{Column, MATERIAL, SIDECARS};
use crate::storage::lookouts::Lag;
use crate::storage::rows;
use crate::{Bitmap, Cell};

fixed!(Lag { x, y, bits });

pub fn put(bitmap: &Bitmap, out: &mut Writer) {
    let mut columns = vec![Column::new(&MATERIAL, bitmap.materials())];
    columns.extend(Column::sidecars(bitmap.materials()));
    columns.iter().fold(&mut *out, |out, column| out.tag(column.part.name)).end();
    let mut row = Vec::new();
    for y in 0..bitmap.grid().height() {
        rows::read(&bitmap.storage, y, &mut row);
        for column in &columns {
            for cell in row.iter().filter(|cell| column.values(cell.material).is_some()) {
                let value = (column.part.get)(cell).to_le_bytes();
                out.0.extend(value.into_iter().take(column.part.bytes));
            }
        }
    }
}

/// Fills an empty bitmap.
pub fn get(bitmap: &mut Bitmap, from: &mut Reader<'_>) -> Decoded<()> {
    const WHAT: &str = "part of a cell";
    let mut columns = Vec::new();
    let names = from.tagged(|tag, _| {
        let part = [&MATERIAL].into_iter().chain(SIDECARS).find(|part| part.name == tag);
        columns.push(Column::new(part.map_or_else(|| unknown(WHAT, tag), Ok)?, bitmap.materials()));
        Ok(())
    })?;
    if names.first().is_none_or(|first| first != MATERIAL.name) {
        return missing("first part of a cell,", MATERIAL.name);
    }
    fill(bitmap, |y, row| columns.iter().try_for_each(|column| get_part(column, (0, y), row, from)))
}

/// Fills an empty bitmap with what `read` makes of each row of air.
pub fn fill(
    bitmap: &mut Bitmap,
    mut read: impl FnMut(u32, &mut [Cell]) -> Decoded<()>,
) -> Decoded<()> {
    let mut row = vec![Cell::default(); bitmap.grid().width() as usize];
    for y in 0..bitmap.grid().height() {
        row.fill(Cell::default());
        read(y, &mut row)?;
        rows::write(&mut bitmap.storage, y, &row);
    }
    Ok(())
}

/// Reads one part for those of some `cells` that have it. The first of them is at (`left`, `y`).
pub fn get_part(
    column: &Column,
    (left, y): (u32, u32),
    cells: &mut [Cell],
    from: &mut Reader<'_>,
) -> Decoded<()> {
    let part = column.part;
    for (x, cell) in (left..).zip(cells) {
        let Some(values) = column.values(cell.material) else { continue };
        let value =
            from.bytes(part.bytes)?.iter().rfold(0, |sum, &byte| sum << 8 | u32::from(byte));
        if !values.contains(&value) {
            let (name, allowed) = (part.name, within(values));
            return invalid(format!("the {name} of cell ({x}, {y}) is {value}, not {allowed}"));
        }
        (part.set)(cell, value);
    }
    Ok(())
}

/// Reads the lookouts that are out of date, for a bitmap that has its cells.
pub fn get_lags(bitmap: &mut Bitmap, from: &mut Reader<'_>) -> Decoded<()> {
    let most = (bitmap.grid().width() / STRIP + 1) * bitmap.grid().height();
    let lags = from.list("lagging lookouts", most as usize, Reader::get)?;
    if !rows::write_lags(&mut bitmap.storage, &lags) {
        return invalid("a lookout is not one of its world's");
    }
    Ok(())
}
