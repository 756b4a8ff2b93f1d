//! A scene's `[[push]]` and `[[blast]]` tables, and the velocity that a paint may have too.

use super::paint::{point, shape};
use super::value::{Parsed, Table, Value};
use crate::base::limits::MAX_BLAST_RADIUS;
use crate::{Edit, Velocity};

pub fn push(table: Table<'_>, salt: u32) -> Parsed<Edit> {
    table.only(&["rect", "circle", "line", "polygon", "velocity", "at", "until"])?;
    Ok(Edit::push(shape(table)?, velocity(table.require("velocity")?)?).fill(1.0, salt))
}

pub fn blast(table: Table<'_>, salt: u32) -> Parsed<Edit> {
    table.only(&["center", "radius", "power", "at", "until"])?;
    let [x, y] = table.require("center")?.items(["center's x", "center's y"])?;
    let radius = table.require("radius")?.within(0..=MAX_BLAST_RADIUS)?;
    let power = table.require("power")?.within(0..=u8::MAX)?;
    Ok(Edit::blast(point(x, y)?, radius, power).fill(1.0, salt))
}

pub fn velocity(value: Value<'_>) -> Parsed<Velocity> {
    let [x, y] = value.items(["velocity's x", "velocity's y"])?;
    let parts = [x.number()?, y.number()?];
    if !parts.iter().all(|part| part.is_finite()) {
        return Err(value.must_be("two finite numbers"));
    }
    // Narrowing must keep it finite, and its direction.
    let excess = (parts[0].abs().max(parts[1].abs()) / 1e30).max(1.0);
    Ok(parts.map(|part| (part / excess) as f32).into())
}
