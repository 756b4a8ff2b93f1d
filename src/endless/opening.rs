//! Makes the first window: the saved one, or one of another size, or a new game's.

use super::ground::{Ground, far_from};
use super::keeper::{Generator, Keeper, Motions};
use super::records::Records;
use super::{Key, Store, StreamError, corner_around};
use crate::bodies::Motion;
use crate::{Bitmap, CellPos, Grid, Materials, Rect, Snapshot, files};

/// Returns the notes too, if it is from a save. `first` is as for `Stream::open`.
pub fn open(
    store: Box<dyn Store>,
    generator: Generator,
    first: &Bitmap,
) -> Result<(Keeper, Snapshot, Option<Vec<u8>>), StreamError> {
    let (grid, materials) = (first.grid().window_at(first.grid().origin())?, first.materials());
    let mut records = Records::open(store)?;
    let Some(saved) = records.get(Key::Game, materials)? else {
        let mut keeper = Keeper::new(records, generator, materials, first.seed())?;
        return fill(&mut keeper, grid, first, first).map(|start| (keeper, start, None));
    };
    let mut old = read_window(&saved.window, materials)?;
    let mut keeper = Keeper::new(records, generator, materials, old.bitmap.seed())?;
    if old.bitmap.grid().is_like(grid) && old.bitmap.max_flying() == first.max_flying() {
        old.bitmap.flight.gravity = first.flight.gravity;
        return Ok((keeper, old, Some(saved.notes)));
    }

    let Rect { x, y, width, height } = old.bitmap.grid().bounds();
    let middle = CellPos::new(x + width as i32 / 2, y + height as i32 / 2);
    let motion = |body| old.motions.iter().find(|one| one.body == body).copied();
    keeper.keep(Ground::take_all(&mut old.bitmap, motion));
    let start =
        fill(&mut keeper, grid.window_at(corner_around(grid, middle))?, first, &old.bitmap)?;
    let cuts = old.cuts;
    Ok((keeper, Snapshot { edits: old.edits, cuts, ..start }, Some(saved.notes)))
}

/// A window with the settings of `first`, and the seed and the tick of `last`. It is filled by a move, from
/// a place where it holds nothing that is to be kept.
fn fill(
    keeper: &mut Keeper,
    grid: Grid,
    first: &Bitmap,
    last: &Bitmap,
) -> Result<Snapshot, StreamError> {
    let empty = Bitmap::new(grid.moved_to(far_from(grid.origin())), first.materials().clone());
    let mut start = Snapshot::from(empty.with_seed(last.seed()));
    let bitmap = &mut start.bitmap;
    (bitmap.flight, bitmap.tick) = (first.flight.emptied(), last.tick());
    bitmap.bodies.table.issued = last.bodies.table.issued;
    let mut edit = keeper.prepare(bitmap.grid(), grid.origin(), first.materials())?;
    edit.name_entering_bodies(&bitmap.bodies.table);
    if let Some(change) = edit.window_move() {
        for (slot, parked) in bitmap.bodies.table.clone().cross(change, bitmap.layout()).entered {
            start.motions.extend(parked.motion.map(|motion| Motion { body: slot.id, ..motion }));
        }
        let refused = bitmap.move_window(change, false);
        keeper.moved(refused, &Motions::new())?;
    }
    Ok(start)
}

fn read_window(bytes: &[u8], materials: &Materials) -> Result<Snapshot, StreamError> {
    let unusable = |cause: String| StreamError::Unusable { key: Key::Game, cause };
    let saved =
        files::decode(bytes, "its window".as_ref()).map_err(|error| unusable(error.to_string()))?;
    if !saved.snapshot.bitmap.grid().is_window() {
        return Err(unusable("what it holds is not a window".into()));
    }
    saved.snapshot.with_materials(materials).map_err(|error| unusable(error.to_string()))
}
