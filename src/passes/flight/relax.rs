//! One round of the solve for pressure, in which unrest also spreads by a node.
//!
//! It is Jacobi's method with momentum, so it treats both sides alike, and news crosses the grid as a
//! damped wave. A pressure is never negative, so nothing sticks to a wall.

use super::Air;
use super::nodes::each_node;
use crate::rules::Params;
use crate::rules::flight::{MAX_PRESSURE, MOMENTUM, scale_down};

pub fn relax(air: &mut Air, params: Params) {
    let (pitch, equations) = (air.nodes.pitch, &air.nodes.equations);
    let [even, odd] = &mut air.nodes.levels;
    let (now, next) = if params.phase.is_multiple_of(2) { (&*even, odd) } else { (&*odd, even) };
    let momentum = if params.phase == 0 { 0 } else { MOMENTUM };
    each_node(air.threads, &air.aloft, pitch, next, |level, at, _| {
        let (equation, here) = (&equations[at], now[at]);
        let around = [now[at - 1], now[at + 1], now[at - pitch], now[at + pitch]];
        let (mut outflow, mut unrest) = (0, here.unrest);
        for (side, other) in around.into_iter().enumerate() {
            outflow += i32::from(equation.ease[side]) * (here.pressure - other.pressure);
            unrest = unrest.max(other.unrest - i32::from(equation.tolls[side]));
        }
        let step = scale_down((equation.shortfall - scale_down(outflow, 5)) * equation.gain, 8);
        // `level` still holds the round before this one.
        let pressure =
            here.pressure + step + scale_down((here.pressure - level.pressure) * momentum, 6);
        level.pressure = if equation.gain == 0 { 0 } else { pressure.clamp(0, MAX_PRESSURE) };
        level.unrest = unrest;
    });
}
