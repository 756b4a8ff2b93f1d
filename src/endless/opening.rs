//! Makes the first window: the saved one, or one of another size, or a new game's.

use super::ground::{Ground, far_from};
use super::loose::unfit_for_bodies;
use super::records::Records;
use super::store_worker::{Generator, Motions, StoreWorker};
use super::{Key, Store, StreamError, corner_around};
use crate::sim::bodies::constants::WADER;
use crate::sim::bodies::motion::Motion;
use crate::sim::window::parked::ParkedBody;
use crate::{Bitmap, Cell, CellPos, Edit, Grid, Materials, Rect, Result, Snapshot, files};

/// Returns the notes too, if it is from a save. `first` is as for `Stream::open`. To `recover` is to do
/// without a saved game that is damaged.
pub fn open(
    store: Box<dyn Store>,
    generator: Generator,
    first: &Bitmap,
    recover: bool,
) -> Result<(StoreWorker, Snapshot, Option<Vec<u8>>), StreamError> {
    let (grid, materials) = (first.grid().window_at(first.grid().origin())?, first.materials());
    let mut records = Records::open(store)?;
    let seed = records.get(Key::Seed, materials).ok().flatten().and_then(|copy| copy.seed);
    let saved = match records.get(Key::Game, materials) {
        Ok(None) if seed.is_some() => Err(unusable("it is missing from a store that was saved")),
        saved => saved,
    };
    let saved = match saved {
        Err(StreamError::Unusable { .. }) if recover => None,
        saved => saved?,
    };
    let Some(saved) = saved else {
        let last = first.clone().with_seed(seed.unwrap_or(first.seed()));
        let mut store_worker = StoreWorker::new(records, generator, materials, last.seed())?;
        return fill(&mut store_worker, grid, first, &last)
            .map(|start| (store_worker, start, None));
    };
    let (mut old, unfit) = read_window(&saved.window, materials)?;
    let mut store_worker = StoreWorker::new(records, generator, materials, old.bitmap.seed())?;
    let suits = old.bitmap.grid().is_like(grid) && old.bitmap.max_flying() == first.max_flying();
    if suits && unfit.is_empty() {
        old.bitmap.flight.gravity = first.flight.gravity;
        return Ok((store_worker, old, Some(saved.notes)));
    }

    let Rect { x, y, width, height } = old.bitmap.grid().bounds();
    let middle = CellPos::new(x + width as i32 / 2, y + height as i32 / 2);
    let motion = |body| old.motions.iter().find(|one| one.body == body).copied();
    let mut ground = Ground::take_all(&mut old.bitmap, motion);
    ground.parked.bodies.extend(unfit);
    store_worker.keep(ground);
    let start =
        fill(&mut store_worker, grid.window_at(corner_around(grid, middle))?, first, &old.bitmap)?;
    let cuts = old.cuts;
    Ok((store_worker, Snapshot { edits: old.edits, cuts, ..start }, Some(saved.notes)))
}

/// A window with the settings of `first`, and the seed and the tick of `last`. It is filled by a move, from
/// a place where it holds nothing that is to be kept.
fn fill(
    store_worker: &mut StoreWorker,
    grid: Grid,
    first: &Bitmap,
    last: &Bitmap,
) -> Result<Snapshot, StreamError> {
    let empty = Bitmap::new(grid.moved_to(far_from(grid.origin())), first.materials().clone());
    let mut start = Snapshot::from(empty.with_seed(last.seed()).with_collapse(first.collapses()));
    let bitmap = &mut start.bitmap;
    (bitmap.flight, bitmap.storage.tick) = (first.flight.emptied(), last.tick());
    bitmap.bodies.table.issued = last.bodies.table.issued;
    let mut edit = store_worker.prepare(bitmap.grid(), grid.origin(), first.materials())?;
    edit.name_entering_bodies(&bitmap.bodies.table);
    if let Some(change) = edit.window_move() {
        for (slot, parked) in bitmap.bodies.table.clone().cross(change, bitmap.layout()).entered {
            start.motions.extend(parked.motion.map(|motion| Motion { body: slot.id, ..motion }));
        }
        let refused = bitmap.move_window(change, false);
        store_worker.moved(refused, &Motions::new())?;
    }
    Ok(start)
}

fn unusable(cause: impl ToString) -> StreamError {
    StreamError::Unusable { key: Key::Game, cause: cause.to_string() }
}

/// Reads the saved window. The bodies that `materials` do not allow are returned apart, as if they had been parked.
fn read_window(
    bytes: &[u8],
    materials: &Materials,
) -> Result<(Snapshot, Vec<ParkedBody>), StreamError> {
    let mut saved = files::decode(bytes, "its window".as_ref()).map_err(unusable)?.snapshot;
    if !saved.bitmap.grid().is_window() {
        return Err(unusable("what it holds is not a window"));
    }
    let old = saved.bitmap.materials();
    let ids = Vec::from_iter(old.iter().map(|(_, material)| materials.id(&material.name)));
    let (unfit, mut parked) = (unfit_for_bodies(materials), Vec::new());
    for (slot, cells) in saved.bitmap.bodies.iter().filter(|(slot, _)| !slot.placed.is(WADER)) {
        let body = ParkedBody::new(slot, cells.clone());
        let rematch =
            |cell: Cell| Some(Cell { material: ids[usize::from(cell.material.0)]?, ..cell });
        // `with_materials` reports a material that is missing.
        let cells: Option<Vec<_>> = body.to_cells().into_iter().map(rematch).collect();
        if let Some(cells) =
            cells.filter(|all| all.iter().any(|cell| unfit.contains(cell.material)))
        {
            let motion = saved.motions.iter().find(|one| one.body == slot.id).copied();
            parked.push(ParkedBody { cells: ParkedBody::pack(&cells), motion, ..body });
        }
    }
    for body in &parked {
        saved.bitmap.apply(&Edit::remove_body(body.id))?;
    }
    Ok((saved.with_materials(materials).map_err(unusable)?, parked))
}
