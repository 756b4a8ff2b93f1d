//! A scene's `[[paint]]` tables, and the ticks and shapes that other edits share with them.

use super::value::{Parsed, Table, Value};
use super::{materials, throws};
use crate::base::heat::{TEMPERATURES, WARMINGS};
use crate::base::limits::{MAX_COORDINATE, MAX_PENDING_EDITS, MAX_POLYGON_CORNERS, MAX_SIDE};
use crate::{CellPos, Edit, Mass, Materials, Rect, ScheduledEdit, Shape};
use std::ops::Range;

const KEYS: [&str; 13] = [
    "material",
    "rect",
    "circle",
    "line",
    "polygon",
    "fill",
    "mass",
    "only_air",
    "velocity",
    "at",
    "until",
    "color",
    "temperature",
];
const SHAPES: [&str; 4] = ["rect", "circle", "line", "polygon"];

/// Checked edits, each list in file order.
#[derive(Default)]
pub struct Paints {
    /// Part of the starting state.
    pub at_once: Vec<Edit>,
    pub later: Vec<ScheduledEdit>,
}

/// Reads one kind of edit, given a salt for its randomness.
type Reader<'a> = &'a dyn Fn(Table<'_>, u32) -> Parsed<Edit>;

/// Paints come first, then heat, then pushes, then blasts.
pub fn read(scene: Table<'_>, materials: &Materials) -> Parsed<Paints> {
    let mut paints = Paints::default();
    let kinds: [(_, Reader<'_>); 4] = [
        ("paint", &|table, salt| edit(table, materials, salt)),
        ("heat", &|table, _| heat(table)),
        ("push", &throws::push),
        ("blast", &throws::blast),
    ];
    for (kind, edit) in kinds {
        for (index, table) in (0..).zip(scene.read(kind, Value::tables)?.unwrap_or_default()) {
            let added = edit(table, index).and_then(|edit| paints.add(edit, table));
            added.map_err(|fault| fault.within(&format!("{kind} {}: ", index + 1)))?;
        }
    }
    Ok(paints)
}

impl Paints {
    fn add(&mut self, edit: Edit, table: Table<'_>) -> Parsed<()> {
        match ticks(table)? {
            None => self.at_once.push(edit),
            Some(_) if self.later.len() == MAX_PENDING_EDITS => {
                return Err(table.fault(format!("at most {MAX_PENDING_EDITS} can have `at`")));
            }
            Some(ticks) => self.later.push(ScheduledEdit::new(edit, ticks)),
        }
        Ok(())
    }
}

fn edit(table: Table<'_>, materials: &Materials, salt: u32) -> Parsed<Edit> {
    table.only(&KEYS)?;
    let material = materials::id(table.require("material")?, materials)?;
    let shape = shape(table)?;
    let mut edit = match table.read("mass", mass)? {
        Some(mass) => Edit::paint_with_mass(shape, material, mass),
        None => Edit::paint(shape, material),
    };
    if table.read("only_air", Value::flag)? == Some(true) {
        edit = edit.only_air();
    }
    if let Some(color) = table.read("color", materials::color)? {
        edit = edit.with_color(color);
    }
    edit = with_temperature(edit, table)?;
    if let Some(value) = table.get("velocity") {
        edit = edit.with_velocity(throws::velocity(value)?);
        edit.check(materials).map_err(|error| value.refused(&error))?;
    }
    let edit = edit.fill(table.read("fill", Value::number)?.unwrap_or(1.0), salt);
    // The material and the shape are known to be good by now.
    edit.check(materials).map_err(|error| table.refused("fill", &error))?;
    Ok(edit)
}

/// `edit` with the table's `temperature`, if it has one.
pub fn with_temperature(edit: Edit, table: Table<'_>) -> Parsed<Edit> {
    let temperature = table.read("temperature", |value| value.number_within(TEMPERATURES))?;
    Ok(temperature.into_iter().fold(edit, Edit::with_temperature))
}

fn heat(table: Table<'_>) -> Parsed<Edit> {
    table.only(&["rect", "circle", "line", "polygon", "by", "at", "until"])?;
    Ok(Edit::heat(shape(table)?, table.require("by")?.number_within(WARMINGS)?))
}

fn mass(value: Value<'_>) -> Parsed<Mass> {
    // Narrowing must keep a tiny mass positive, and a finite one finite.
    let mass = match value.number()? {
        mass if !mass.is_finite() => f32::NAN,
        mass if mass > 0.0 => (mass as f32).max(f32::MIN_POSITIVE),
        _ => 0.0,
    };
    Mass::new(mass).map_err(|error| value.refused(&error))
}

fn ticks(table: Table<'_>) -> Parsed<Option<Range<u64>>> {
    let tick = |value: Value<'_>| value.within(0..=i64::MAX as u64);
    match (table.read("at", tick)?, table.get("until")) {
        (None, None) => Ok(None),
        (None, Some(until)) => Err(until.fault(format!(
            "until = {} needs `at`, the first tick to paint before, such as at = 0",
            until.typed()
        ))),
        (Some(at), None) => Ok(Some(at..at + 1)),
        (Some(at), Some(until)) => match tick(until)? {
            end if end > at => Ok(Some(at..end)),
            _ => Err(until.must_be(format!("greater than at, which is {at}"))),
        },
    }
}

pub fn shape(table: Table<'_>) -> Parsed<Shape> {
    shape_within(table, [0, MAX_SIDE.into()])
}

/// A rectangle may be of any size, and is cut at these `edges` along both axes.
pub fn shape_within(table: Table<'_>, edges: [i64; 2]) -> Parsed<Shape> {
    let mut given = table.values().filter(|value| SHAPES.contains(&value.key));
    let missing = || table.fault("a shape is missing; give rect, circle, line or polygon");
    let value = given.next().ok_or_else(missing)?;
    if let Some(second) = given.next() {
        let (first, other) = (value.key, second.key);
        return Err(second.fault(format!("it has both {first} and {other}, but takes one shape")));
    }
    let radius = |value: Value<'_>| value.within(0..=MAX_COORDINATE);
    Ok(match value.key {
        "rect" => {
            let [x, y, width, height] =
                value.items(["rect's x", "rect's y", "rect's width", "rect's height"])?;
            let ((x, width), (y, height)) = (clipped(x, width, edges)?, clipped(y, height, edges)?);
            Rect::new(x, y, width, height).into()
        }
        "circle" => {
            let [x, y, r] = value.items(["circle's x", "circle's y", "circle's radius"])?;
            Shape::circle(point(x, y)?, radius(r)?)
        }
        "line" => {
            let [x0, y0, x1, y1, r] = value.items([
                "line's x0",
                "line's y0",
                "line's x1",
                "line's y1",
                "line's radius",
            ])?;
            Shape::line(point(x0, y0)?, point(x1, y1)?, radius(r)?)
        }
        _ => polygon(value)?,
    })
}

fn polygon(value: Value<'_>) -> Parsed<Shape> {
    let corners = value.list("a list of corners, [[x, y], …]")?;
    if !(3..=MAX_POLYGON_CORNERS).contains(&corners.len()) {
        let allowed = format!("from 3 to {MAX_POLYGON_CORNERS} corners, not {}", corners.len());
        return Err(value.must_be(allowed));
    }
    let corner = |mut item: Value<'_>| {
        item.key = "a corner of the polygon";
        let [x, y] = item.items(["polygon's x", "polygon's y"])?;
        point(x, y)
    };
    Ok(Shape::polygon(corners.map(corner).collect::<Parsed<Vec<_>>>()?))
}

pub fn point(x: Value<'_>, y: Value<'_>) -> Parsed<CellPos> {
    let range = || -(MAX_COORDINATE as i32)..=MAX_COORDINATE as i32;
    Ok(CellPos::new(x.within(range())?, y.within(range())?))
}

/// The part of a run of cells between two edges, as its start and length.
fn clipped(start: Value<'_>, length: Value<'_>, [least, most]: [i64; 2]) -> Parsed<(i32, u32)> {
    let start = start.within(i64::MIN..=i64::MAX)?;
    let end = start.saturating_add(length.within(0..=i64::MAX)?);
    let [start, end] = [start, end].map(|edge| edge.clamp(least, most));
    Ok((start as i32, (end - start) as u32))
}
