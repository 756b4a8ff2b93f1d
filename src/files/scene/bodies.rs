//! A scene's `[[body]]` tables.

use super::value::{Parsed, Table, Value};
use super::{level, materials, paint, throws};
use crate::base::error::check_range;
use crate::base::ids::BodyId;
use crate::base::limits::{MAX_BODIES, MAX_BODY_SIDE, MAX_COORDINATE};
use crate::sim::bodies::edit::BodyEdit;
use crate::sim::bodies::motion::{Drive, Motion};
use crate::sim::bodies::table::Table as Bodies;
use crate::sim::paint::mask::Piece;
use crate::{CellPos, Edit, MaterialId, MaterialSet, Materials, Rect, Stamp};

const KEYS: [&str; 13] = [
    "material",
    "rect",
    "circle",
    "line",
    "polygon",
    "map",
    "origin",
    "velocity",
    "spin",
    "kinematic",
    "pinned",
    "until",
    "temperature",
];

/// The edits that add them, which are checked, and how each is to move.
pub fn read(scene: Table<'_>, materials: &Materials) -> Parsed<Vec<(Edit, Motion)>> {
    let (mut all, mut so_far) = (Vec::new(), Bodies::default());
    for (index, table) in (0..).zip(scene.read("body", Value::tables)?.unwrap_or_default()) {
        let mut body = || {
            table.only(&KEYS)?;
            check_range("the number of bodies", all.len() + 1, 0..=MAX_BODIES)
                .map_err(|error| table.fault(error))?;
            let (id, (cells, corner)) = (BodyId::new(index), cells(table, materials)?);
            let edit = paint::with_temperature(Edit::add_body(id, cells, corner), table)?;
            edit.check(materials).map_err(|error| table.fault(error))?;
            if let Some(edit) = edit.body_edit() {
                so_far.check(edit).map_err(|error| table.fault(error))?;
                so_far.begin(edit, 0, |_, _, _| {});
            }
            Ok((edit, motion(table, id)?))
        };
        let read: Parsed<_> = body();
        all.push(read.map_err(|fault| fault.within(&format!("body {}: ", index + 1)))?);
    }
    Ok(all)
}

/// With where their top left is.
fn cells(table: Table<'_>, materials: &Materials) -> Parsed<(Stamp, CellPos)> {
    let Some(map) = table.get("map") else { return of_shape(table, materials) };
    if let Some(other) = table.values().find(|value| KEYS[..5].contains(&value.key)) {
        return Err(
            other.fault(format!("it has both a map and {}, but takes one or the other", other.key))
        );
    }
    let [x, y] = table.require("origin")?.items(["origin's x", "origin's y"])?;
    let level = level::map(map, materials)?.ok_or_else(|| map.fault("the map has no rows"))?;
    let id =
        |at: CellPos| MaterialId(level.ids[at.y as usize * level.width as usize + at.x as usize]);
    let cells = Stamp::from_fn(level.width, level.height, id).map_err(|error| map.fault(error))?;
    let mut solid = (cells.materials() & !MaterialSet::from(MaterialId::AIR)).iter().peekable();
    solid.peek().ok_or_else(|| map.fault("the map holds only air"))?;
    solid
        .try_for_each(|id| BodyEdit::check_material(id, materials))
        .map_err(|error| map.fault(error))?;
    Ok((cells, paint::point(x, y)?))
}

fn of_shape(table: Table<'_>, materials: &Materials) -> Parsed<(Stamp, CellPos)> {
    if let Some(origin) = table.get("origin") {
        return Err(origin.fault("origin is for a body with a map; a shape has its own place"));
    }
    let value = table.require("material")?;
    let material = materials::id(value, materials)?;
    BodyEdit::check_material(material, materials).map_err(|error| value.fault(error))?;
    let edges = [-1, 1].map(|side| side * i64::from(MAX_COORDINATE));
    let (shape, mut runs) = (paint::shape_within(table, edges)?, Vec::new());
    let bounds = shape.bounds();
    let side = bounds.width.max(bounds.height);
    check_range("a body's side", side, 1..=MAX_BODY_SIDE).map_err(|error| table.fault(error))?;
    shape.spans(bounds, |y, run| runs.push(Rect::new(run.start, y, run.len() as u32, 1)));
    if runs.iter().all(|run| run.is_empty()) {
        return Err(table.fault("its shape holds no cell"));
    }
    let cells =
        Piece { runs, bounds }.cut(|_| (material, None)).map_err(|error| table.fault(error))?;
    Ok((cells, CellPos::new(bounds.x, bounds.y)))
}

fn motion(table: Table<'_>, body: BodyId) -> Parsed<Motion> {
    let flag = |key| Ok(table.read(key, Value::flag)? == Some(true));
    let until = table.read("until", |value| value.within(0..=i64::MAX as u64))?;
    let drive = match (flag("kinematic")?, flag("pinned")?, table.get("until")) {
        (true, true, _) => {
            return Err(table.require("pinned")?.fault("a body is kinematic or pinned, not both"));
        }
        (true, false, _) => Drive::Kinematic { until },
        (false, _, Some(until)) => return Err(until.fault("until needs kinematic = true")),
        (false, true, None) => Drive::Pinned,
        (false, false, None) => Drive::Free,
    };
    let spin = table.read("spin", |value| match value.number()? {
        spin if spin.abs() <= Motion::MAX_SPIN.into() => Ok(spin as f32),
        _ => Err(value.must_be("from -0.5 to 0.5 radians a tick")),
    })?;
    let velocity = table.read("velocity", throws::velocity)?.unwrap_or_default();
    Ok(Motion { velocity, spin: spin.unwrap_or(0.0), drive, ..Motion::new(body) })
}
