//! One round of the solve for pressure, in which unrest and support also spread by a node.
//!
//! It is Jacobi's method with momentum, so it treats both sides alike, and news crosses the grid as a
//! damped wave. A pressure is never negative, so nothing sticks to a wall.

use super::FlightSolver;
use super::constants::{MAX_PRESSURE, MOMENTUM};
use super::nodes::{Level, each_run};
use crate::base::fixed::scale_down;
use crate::engine::params::Params;

pub fn relax(solver: &mut FlightSolver, params: Params) {
    let (pitch, equations) = (solver.nodes.pitch, &solver.nodes.equations);
    let [even, odd] = &mut solver.nodes.levels;
    let (now, next) = if params.phase.is_multiple_of(2) { (&*even, odd) } else { (&*odd, even) };
    let momentum = if params.phase == 0 { 0 } else { MOMENTUM };
    each_run(
        solver.threads,
        &solver.aloft,
        pitch,
        next,
        #[inline(always)]
        |levels, first, _| {
            let count = levels.len();
            let from = |start: usize| &now[start..][..count];
            let (here, left, right) = (from(first), from(first - 1), from(first + 1));
            let (above, below, equations) =
                (from(first - pitch), from(first + pitch), &equations[first..][..count]);
            for at in 0..count {
                let (equation, here) = (equations[at], here[at]);
                let (mut outflow, mut support, mut unrest) = (0, 0, here.unrest());
                for (other, shift) in
                    [(left[at], 0), (right[at], 8), (above[at], 16), (below[at], 24)]
                {
                    outflow += (equation.eases >> shift & 255) as i32
                        * (here.pressure() - other.pressure());
                    support |= other.support();
                    unrest = unrest.max(other.unrest() - (equation.tolls >> shift & 255) as i32);
                }
                let step =
                    scale_down((equation.shortfall - scale_down(outflow, 5)) * equation.gain, 8);
                // The other level still holds the round before this one.
                let speed = scale_down((here.pressure() - levels[at].pressure()) * momentum, 6);
                let dense = if equation.gain == 0 { 0 } else { -1 };
                let pressure = (here.pressure() + step + speed).max(0).min(MAX_PRESSURE & dense);
                levels[at] = Level::new(pressure, (here.support() | support) & dense, unrest);
            }
        },
    );
}
