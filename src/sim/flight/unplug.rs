//! Turns the plugs back into air, and leaves the rooms and the nodes zero.

use super::FlightSolver;
use super::room::RoomBand;
use crate::engine::thread_pool::with_word;
use crate::layout::TILE;
use crate::rules::Rules;
use crate::rules::word::Word;
use crate::storage::Storage;
use crate::storage::single::OwnRows;
use std::ops::Range;

pub fn unplug(solver: &mut FlightSolver, storage: &mut Storage) {
    let (threads, Storage { planes, rules, .. }) = (solver.threads, storage);
    let parts = planes.bands().zip(solver.rooms.bands());
    let bands = (0..).step_by(TILE as usize).zip(parts).zip(&solver.aloft);
    threads.share(
        bands.filter(|(_, runs)| !runs.is_empty()),
        #[inline(always)]
        |((top, (mut rows, mut rooms)), runs)| {
            for run in runs {
                with_word!(threads, unplug_run(rules, &mut rows, &mut rooms, top, run.clone()));
            }
        },
    );
    solver.nodes.clear(threads, &solver.aloft);
}

#[inline(always)]
fn unplug_run<W: Word>(
    w: W,
    rules: &Rules,
    rows: &mut OwnRows,
    rooms: &mut RoomBand,
    top: i32,
    run: Range<u32>,
) {
    for y in top..top + TILE as i32 {
        for column in run.clone().step_by(W::LANES) {
            rows.unplug(w, rules, (column * TILE) as i32, y);
            rooms.set(column, y, [w.none(); _]);
        }
    }
}
