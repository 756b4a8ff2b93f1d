//! Applies the pressure to the velocity across each face.

use super::FlightSolver;
use super::nodes::each_node;
use crate::base::fixed::{capped, scale_down};

pub fn project(solver: &mut FlightSolver) {
    let nodes = &mut solver.nodes;
    let (pitch, sums, sites, levels) = (nodes.pitch, &nodes.sums, &nodes.sites, &nodes.levels[0]);
    each_node(
        solver.threads,
        &solver.aloft,
        pitch,
        &mut nodes.flows,
        #[inline(always)]
        |flow, at| {
            for (axis, (along, across)) in [(1, pitch), (pitch, 1)].into_iter().enumerate() {
                // No flyer reads a face that none has added to.
                if sums[at].faces[axis][1] == 0 {
                    continue;
                }
                let pushed = |at: usize| {
                    let fall = levels[at - along].pressure() - levels[at].pressure();
                    capped(scale_down(i32::from(sites[at].ease[axis]) * fall, 5))
                };
                let (before, is_open) =
                    (sites[at].velocity[axis], |at: usize| sites[at].ease[axis] != 0);
                // A thin wall between two crowds has the velocities of both, and must pass on neither.
                let is_shared = |at: usize| {
                    let walled = sites[at].tolls[2 * axis] == u8::MAX;
                    walled && sites[at].fill != 0 && sites[at - along].fill != 0
                };
                let change = if is_open(at) {
                    pushed(at)
                } else if levels[at].pressure() + levels[at - along].pressure() > 0 {
                    if is_shared(at) {
                        flow[axis] = 0;
                        continue;
                    }
                    -before
                } else {
                    // The face lies along a wall, so it takes the push of the open faces beside it.
                    match [at - across, at + across].map(|at| is_open(at).then(|| pushed(at))) {
                        [Some(first), Some(second)] => (first + second) / 2,
                        [first, second] => first.or(second).unwrap_or(0),
                    }
                };
                flow[axis] = (i64::from(capped(before + change)) << 32) + i64::from(change);
            }
        },
    );
}
