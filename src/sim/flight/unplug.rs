//! Turns the plugs back into air, and leaves the rooms and the nodes zero.

use super::FlightSolver;
use super::nodes::each_run;
use crate::layout::TILE;
use crate::storage::Storage;

pub fn unplug(solver: &mut FlightSolver, storage: &mut Storage) {
    let Storage { planes, rules, .. } = storage;
    let bands = (0..)
        .step_by(TILE as usize)
        .zip(planes.bands().zip(solver.rooms.bands()))
        .zip(&solver.aloft);
    solver.threads.share(
        bands.filter(|(_, columns)| !columns.is_empty()),
        #[inline(always)]
        |job| {
            let ((top, (mut rows, mut rooms)), columns) = job;
            for y in top..top + TILE as i32 {
                for column in columns.iter().cloned().flatten() {
                    rows.unplug(rules, (column * TILE) as i32, y);
                    rooms.set(column, y, Default::default());
                }
            }
        },
    );
    let (threads, nodes) = (solver.threads, &mut solver.nodes);
    each_run(threads, &solver.aloft, nodes.pitch, &mut nodes.sums, clear);
    each_run(threads, &solver.aloft, nodes.pitch, &mut nodes.sites, clear);
    for levels in &mut nodes.levels {
        each_run(threads, &solver.aloft, nodes.pitch, levels, clear);
    }
}

#[inline(always)]
fn clear<T: bytemuck::Zeroable>(run: &mut [T], _: usize, _: [i32; 2]) {
    bytemuck::fill_zeroes(run);
}
