//! Bodies, their motions and their edits, in a save.

use super::Bodies;
use super::atlas::Cells;
use super::constants::WADER;
use super::edit::{BodyEdit, capsule};
use super::motion::{Drive, Motion};
use super::pose::Pose;
use super::table::Slot;
use crate::base::codec::bytes::{Decoded, Field, Reader, Writer, fixed, invalid};
use crate::base::error::check_range;
use crate::base::ids::BodyId;
use crate::base::limits::{MAX_BODIES, MAX_BODY_SIDE};
use crate::layout::TIMER;
use crate::storage::Storage;
use crate::{CellPos, MaterialId, Stamp};
use std::sync::Arc;

impl Field for BodyId {
    fn put(&self, out: &mut Writer) {
        out.put(&self.0);
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        if from.short_ids { from.get().map(Self::new) } else { from.get().map(Self) }
    }
}

fixed!(Pose { at, turn });

record!("motion", Motion { body, velocity, spin, drive = Drive::Free, checked_cells = None, pin = None });

kinds!("drive", Drive {
    "free" {} => Free {},
    "pinned" {} => Pinned {},
    "kinematic" { until = None } => Kinematic { until },
});

kinds!("change of a body", BodyEdit {
    "add" { body, cells, pose } => Add { body, cells, pose },
    "add_wader" { body, size, pose } => AddWader { body, size, pose },
    "move" { poses } => Move(poses),
    "remove" { body } => Remove(body),
    "fix" { body } => Fix(body),
    "split" { body, corner, mask, into = None } => Split { body, corner, mask, into },
    "place" { cells, pose } => Place { cells, pose },
});

impl Field for Arc<[(BodyId, Pose)]> {
    fn put(&self, out: &mut Writer) {
        self.iter()
            .fold(out.put(&(self.len() as u32)), |out, (body, pose)| out.put(body).put(pose));
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let poses =
            from.list("bodies in a move", 1 << 16, |from| Ok((from.get()?, from.get()?)))?;
        match poses.is_sorted_by(|a: &(BodyId, Pose), b| a.0 < b.0) {
            true => Ok(poses.into()),
            false => invalid("the bodies in a move are out of order"),
        }
    }
}

struct Saved {
    id: BodyId,
    /// Its place in the table, unless that is its id.
    index: Option<u16>,
    pose: Pose,
    /// Where it has come from since the last tick.
    before: Option<Pose>,
    wader: bool,
    cells: Stamp,
    /// A timer for each cell, or none if all are 0.
    timers: Vec<u16>,
    /// For each cell of its box in the world, whether that shows it.
    shown: Vec<bool>,
}

record!("body", Saved { id, index = None, pose, before = None, wader = false, cells, timers = Vec::<u16>::new(), shown });

macro_rules! lists {
    ($($item:ty),*) => {$(
        impl Field for Vec<$item> {
            fn put(&self, out: &mut Writer) {
                out.list(self);
            }

            fn get(from: &mut Reader<'_>) -> Decoded<Self> {
                from.list("cells of a body", 4 * MAX_BODY_SIDE.pow(2) as usize, Reader::get)
            }
        }
    )*};
}
lists!(u16, bool);

/// Writes nothing for a world with no bodies.
pub fn put(storage: &Storage, bodies: &Bodies, out: &mut Writer) {
    let saved = |(slot, cells): (&Slot, &Cells)| {
        let timers = Vec::from_iter(cells.words().iter().map(|&word| TIMER.of(word) as u16));
        let owner = |at: CellPos| bodies.owners.at([at.x, at.y]).map(|owner| owner.number());
        Saved {
            id: slot.id,
            index: Some(slot.index).filter(|&index| BodyId::new(index) != slot.id),
            pose: slot.pose,
            before: slot.moving_from(storage.tick),
            wader: slot.placed.is(WADER),
            cells: cells.to_stamp(slot.size()),
            timers: if timers.iter().any(|&timer| timer != 0) { timers } else { Vec::new() },
            shown: slot
                .placed
                .bounds(0)
                .cells()
                .map(|at| owner(at) == Some(slot.index.into()))
                .collect(),
        }
    };
    if bodies.table.span() != 0 {
        out.list(&Vec::from_iter(bodies.iter().map(saved)));
    }
}

/// Reads the bodies into a world whose cells have been read already.
pub fn get(storage: &mut Storage, bodies: &mut Bodies, from: &mut Reader<'_>) -> Decoded<()> {
    let count = from.get::<u32>()?;
    check_range("the number of bodies", count as usize, 0..=MAX_BODIES)?;
    (0..count).try_for_each(|_| add(storage, bodies, from.get()?))
}

fn add(
    storage: &mut Storage,
    bodies: &mut Bodies,
    Saved { id, index, pose, before, wader, cells, timers, shown }: Saved,
) -> Decoded<()> {
    let size = [cells.width(), cells.height()];
    let edit = match wader {
        true => BodyEdit::AddWader { body: id, size, pose },
        false => BodyEdit::Add { body: id, cells: cells.clone(), pose },
    };
    edit.check(storage.materials())?;
    before.map_or(Ok(()), Pose::check)?;
    bodies.table.check_room(id, size)?;
    let slot = Slot::new(
        size,
        pose,
        before.map(|before| (before, storage.tick)),
        wader,
        storage.grid().origin(),
    );
    let ticks = timers.iter().copied().chain(std::iter::repeat(0));
    let word = |(&(material, _), timer): (&(MaterialId, _), u16)| {
        let ages = storage.materials().get(material)?.life().is_some();
        (ages || timer == 0).then(|| TIMER.with(material.0.into(), timer.into()))
    };
    let words =
        if wader { Some(capsule(size)) } else { cells.cells.iter().zip(ticks).map(word).collect() };
    let Some(words) = words.filter(|words| timers.is_empty() || timers.len() == words.len()) else {
        return invalid(format!("the timers of body {} do not suit its cells", id.0));
    };
    let index = index.map_or(id.0, u64::from);
    check_range("a body's index", index, 0..=MAX_BODIES as u64 - 1)?;
    let index = index as u16;
    if bodies.table.at(index).is_some() {
        return invalid(format!("two bodies have the index {index}"));
    }
    bodies.table.put(Slot { id, index, ..slot });
    if !(wader || cells.colors.is_empty()) {
        storage.planes.provide_colors();
    }
    if !(wader || cells.heat.is_empty()) {
        storage.planes.provide_heat();
    }
    let arrays =
        if wader { [&words[..], &[], &[]] } else { [&words[..], &cells.colors, &cells.heat] };
    bodies.fill(index, Cells::new(arrays));
    let places = slot.placed.bounds(0);
    let all = shown.len() == places.width as usize * places.height as usize;
    if !(all
        && places
            .cells()
            .zip(shown)
            .all(|(at, shown)| !shown || bodies.own(storage, index, [at.x, at.y])))
    {
        return invalid(format!("body {} does not match the cells that show it", id.0));
    }
    Ok(())
}
