//! Finds where there is room to fly.

use super::FlightSolver;
use super::room::RoomBand;
use crate::engine::thread_pool::with_word;
use crate::layout::{FROM_RIGHT, TILE};
use crate::rules::traits::empty;
use crate::rules::word::{NARROW_LANES, Word};
use crate::storage::Storage;
use std::ops::Range;

pub fn survey(solver: &mut FlightSolver, storage: &Storage) {
    let (threads, insides) = (solver.threads, &solver.insides);
    let bands = (0..).step_by(TILE as usize).zip(solver.rooms.bands()).zip(&solver.aloft);
    threads.share(
        bands.filter(|(_, runs)| !runs.is_empty()),
        #[inline(always)]
        |((top, mut band), runs)| {
            for run in runs {
                with_word!(threads, survey_run(storage, insides, &mut band, top, run.clone()));
            }
        },
    );
}

/// Lanes past the end of the run write zeros, so runs must go from left to right.
#[inline(always)]
fn survey_run<W: Word>(
    w: W,
    storage: &Storage,
    insides: &[u32],
    band: &mut RoomBand,
    top: i32,
    run: Range<u32>,
) {
    let (index, strips, is) = (storage.planes.index, &*storage.planes.strips, &storage.rules.is);
    for column in run.clone().step_by(W::LANES) {
        let (mut inside, count) = ([0; NARROW_LANES], W::LANES.min((run.end - column) as usize));
        inside[..count].copy_from_slice(&insides[column as usize..][..count]);
        let inside = w.load(&inside[..W::LANES]);
        for y in top..(top + TILE as i32).min(index.layout.height as i32) {
            let at = index.strip((column * TILE) as i32, y);
            let ids = index.ids(w, strips, at);
            if !(!empty(&ids) & inside).any() {
                band.set(column, y, [inside, inside, w.none(), w.none()]);
                continue;
            }
            // The flow-source plane adds the plugs, which are static but must count as room.
            let loose = (is.loose.of(&ids) | index.read(w, strips, at, FROM_RIGHT)) & inside;
            let lively = is.inertia.of(&ids) & inside;
            let wet = if lively.any() { lively & is.fluid.of(&ids) } else { lively };
            band.set(column, y, [loose & !is.flies.of(&ids), loose, wet, lively]);
        }
    }
}
