//! One round of the solve for pressure, in which unrest and support also spread by a node.
//!
//! It is Jacobi's method with momentum, so it treats both sides alike, and news crosses the grid as a
//! damped wave. A pressure is never negative, so nothing sticks to a wall.

use super::FlightSolver;
use super::constants::{MAX_PRESSURE, MOMENTUM};
use super::nodes::{BYTE_LANES, Equations, Level, Nodes, SIDE, Ways, bands, in_band, index, span};
use crate::base::fixed::scale_down;
use crate::engine::params::Params;

pub fn relax(solver: &mut FlightSolver, params: Params) {
    let Nodes { pitch, ways, equations, levels, unrest, .. } = &mut solver.nodes;
    let (pitch, ways, odd) = (*pitch, &*ways, params.phase % 2 == 1);
    let ((levels, next_levels), (unrest, next_unrest)) =
        (in_turn(levels, odd), in_turn(unrest, odd));
    let momentum = if params.phase == 0 { 0 } else { MOMENTUM };
    let next = bands(next_levels, pitch).zip(bands(next_unrest, pitch));
    let all = (0..).step_by(SIDE).zip(&solver.aloft).zip(equations.iter().zip(next));
    solver.threads.share(
        all.filter(|((_, runs), _)| !runs.is_empty()),
        #[inline(always)]
        |((top, runs), (equations, (next_levels, next_unrest)))| {
            for group in equations {
                let around = Around::new(levels, pitch, group.first);
                press(
                    group,
                    around,
                    momentum,
                    &mut next_levels[in_band(pitch, group.first)..][..SIDE],
                );
            }
            // Nodes that are not aloft have no way in, so they can be taken along.
            for (j, row) in (top..).zip(next_unrest.chunks_mut(pitch)) {
                for i in span(runs).step_by(BYTE_LANES) {
                    let node = [i as i32, j];
                    let tolls =
                        &ways.bytes[Ways::index(pitch, 0, node)..][..3 * pitch + BYTE_LANES];
                    row[i..][..BYTE_LANES].copy_from_slice(&spread(
                        Around::new(unrest, pitch, node),
                        tolls,
                        pitch,
                    ));
                }
            }
        },
    );
}

/// The buffer that a round reads, and the one that it writes.
fn in_turn<T>([first, second]: &mut [Vec<T>; 2], odd: bool) -> (&[T], &mut [T]) {
    if odd { (second, first) } else { (first, second) }
}

/// `N` nodes in a row, and their neighbours to the left, to the right, above and below.
struct Around<'a, T, const N: usize> {
    here: &'a [T],
    others: [&'a [T]; 4],
}

impl<'a, T, const N: usize> Around<'a, T, N> {
    #[inline(always)]
    fn new(all: &'a [T], pitch: usize, first: [i32; 2]) -> Self {
        let all = &all[index(pitch, first) - pitch..][..2 * pitch + N];
        let from = |start: usize| &all[start..][..N];
        Self {
            here: from(pitch),
            others: [from(pitch - 1), from(pitch + 1), from(0), from(2 * pitch)],
        }
    }
}

#[inline(always)]
fn press(group: &Equations, around: Around<Level, SIDE>, momentum: i32, next: &mut [Level]) {
    let mut levels = [Level::default(); SIDE];
    for at in 0..SIDE {
        let here = around.here[at];
        let (mut outflow, mut support) = (0, here.support());
        for (way, others) in around.others.into_iter().enumerate() {
            let ease = (group.eases[at] >> (8 * way) & 255) as i32;
            outflow += ease * (here.pressure() - others[at].pressure());
            support |= others[at].support();
        }
        let step = scale_down((group.shortfalls[at] - scale_down(outflow, 5)) * group.gains[at], 8);
        // The other buffer still holds the round before this one.
        let speed = scale_down((here.pressure() - next[at].pressure()) * momentum, 6);
        let dense = -i32::from(group.gains[at] != 0);
        let pressure = (here.pressure() + step + speed).max(0).min(MAX_PRESSURE & dense);
        levels[at] = Level::new(pressure, support & dense);
    }
    next.copy_from_slice(&levels);
}

#[inline(always)]
fn spread(around: Around<u8, BYTE_LANES>, tolls: &[u8], pitch: usize) -> [u8; BYTE_LANES] {
    let mut most = [0; BYTE_LANES];
    most.copy_from_slice(around.here);
    for (way, others) in around.others.into_iter().enumerate() {
        let tolls = &tolls[way * pitch..][..BYTE_LANES];
        for at in 0..BYTE_LANES {
            most[at] = most[at].max(others[at].saturating_sub(!tolls[at]));
        }
    }
    most
}
