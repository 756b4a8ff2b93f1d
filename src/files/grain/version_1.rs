//! Reads the body of a save in format version 1, which names nothing: each value has its place.

use super::sections::World;
use super::{cells, edits, materials};
use crate::base::codec::bytes::{Decoded, Reader, invalid};
use crate::base::limits::MAX_PENDING_EDITS;
use crate::edit::Action;
use crate::files::{Loaded, Loader};
use crate::layout::parts::{Column, MATERIAL, SIDECARS};
use crate::materials::options::{KEYS, Slot};
use crate::sim::paint::shape::Form;
use crate::{Bitmap, Edit, Kind, Material, Reaction, ScheduledEdit, Shape, Stamp};

/// How many rows the tables of options and of sidecars had.
const OPTIONS: usize = 17;
const PARTS: usize = 3;

pub fn get(from: &mut Reader<'_>, loader: &Loader) -> Decoded<Loaded> {
    let ([rules_version, width, height, chunk_size], [tick, seed]) = (from.get()?, from.get()?);
    let materials = materials::list(from, material)?;
    let reactions = materials::reactions(from, reaction)?;
    let world = World {
        rules_version,
        width,
        height,
        chunk_size,
        corner: None,
        tick,
        seed,
        issued_ids: 0,
        collapse: false,
        materials,
        reactions,
    };
    let mut loaded = world.empty(loader)?;
    rows(&mut loaded.snapshot.bitmap, from)?;
    cells::get_lags(&mut loaded.snapshot.bitmap, from)?;
    loaded.snapshot.edits = from.list("edits", MAX_PENDING_EDITS, scheduled)?;
    Ok(loaded)
}

fn material(from: &mut Reader<'_>) -> Decoded<Material> {
    let mut material = Material { name: from.get()?, ..Material::default() };
    for key in &KEYS[..OPTIONS] {
        match (key.slot)(&mut material) {
            Slot::Kind(slot) => *slot = kind(from)?,
            slot => materials::get_option(slot, from)?,
        }
    }
    Ok(material)
}

fn kind(from: &mut Reader<'_>) -> Decoded<Kind> {
    let number = from.get::<u8>()?;
    match Kind::NAMES.get(usize::from(number)) {
        Some(&(kind, _)) => Ok(kind),
        None => invalid(format!("a material has the unknown kind {number}")),
    }
}

fn reaction(from: &mut Reader<'_>) -> Decoded<Reaction> {
    let (between, becomes, chance) = (from.get()?, from.get()?, from.get()?);
    Ok(Reaction { between, becomes, chance, ..Reaction::new([""; 2], [""; 2]) })
}

/// Each row has its materials, and then the sidecars of one cell after another.
fn rows(bitmap: &mut Bitmap, from: &mut Reader<'_>) -> Decoded<()> {
    let column = |part| Column::new(part, bitmap.materials());
    let (ids, sidecars) = (column(&MATERIAL), Vec::from_iter(SIDECARS[..PARTS].iter().map(column)));
    cells::fill(bitmap, |y, row| {
        cells::get_part(&ids, (0, y), row, from)?;
        (0..).zip(row.chunks_mut(1)).try_for_each(|(x, cell)| {
            sidecars.iter().try_for_each(|sidecar| cells::get_part(sidecar, (x, y), cell, from))
        })
    })
}

fn scheduled(from: &mut Reader<'_>) -> Decoded<ScheduledEdit> {
    let (ticks, mut edit) = (from.get()?, Edit::new(action(from)?));
    (edit.replaces, edit.power, edit.fill) = (from.get()?, from.get()?, from.get()?);
    (edit.salt, edit.reported) = (from.get()?, from.get()?);
    Ok(ScheduledEdit::new(edit, ticks))
}

fn action(from: &mut Reader<'_>) -> Decoded<Action> {
    Ok(match from.get::<u8>()? {
        0 => Action::Paint { shape: shape(from)?, material: from.get()?, mass: from.get()? },
        1 => Action::SetMass { shape: shape(from)?, mass: from.get()?, if_air: from.get()? },
        2 => Action::Stamp { origin: from.get()?, stamp: stamp(from)? },
        3 => Action::Wake { shape: shape(from)? },
        other => return invalid(format!("an edit has the unknown action {other}")),
    })
}

fn shape(from: &mut Reader<'_>) -> Decoded<Shape> {
    Ok(Shape(match from.get::<u8>()? {
        0 => Form::Rect(from.get()?),
        1 => Form::Line { from: from.get()?, to: from.get()?, radius: from.get()? },
        2 => Form::Polygon(from.get()?),
        3 => Form::Mask { origin: from.get()?, mask: stamp(from)? },
        other => return invalid(format!("an edit has the unknown shape {other}")),
    }))
}

fn stamp(from: &mut Reader<'_>) -> Decoded<Stamp> {
    let ([width, height], area) = edits::stamp_size(from)?;
    let mut cells = from.several(area, |from| Ok((from.get()?, from.get()?)))?.into_iter();
    Ok(Stamp::with_masses(width, height, |_| cells.next().unwrap_or_default())?)
}
