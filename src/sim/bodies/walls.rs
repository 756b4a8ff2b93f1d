//! Adds to each node's equation the flow that moving bodies force across its blocked faces.

use super::Bodies;
use crate::engine::params::Params;
use crate::layout::NODE;
use crate::sim::flight::FlightSolver;
use crate::sim::flight::nodes::each_run;

pub fn walls(solver: &mut FlightSolver, bodies: &Bodies, params: Params) {
    let rooms = &solver.rooms;
    each_run(
        solver.threads,
        &solver.aloft,
        solver.nodes.pitch,
        &mut solver.nodes.equations,
        #[inline(always)]
        |equations, _, [first, j]| {
            for (i, equation) in (first..).zip(equations).filter(|(_, one)| one.gain != 0) {
                let faces = equation.eases.to_le_bytes().into_iter().zip(0..);
                for face in faces.filter(|&(ease, _)| ease == 0).map(|(_, face)| face) {
                    let (axis, way) = (face / 2, face as i32 % 2 * 2 - 1);
                    let line = (0..=NODE).map(|away| {
                        let mut at = [i, j].map(|along| NODE * along - 2);
                        at[axis] += way * away;
                        at
                    });
                    // A body behind terrain forces nothing.
                    let wall = { line }.find(|at| !rooms.is_loose(at[0], at[1])).and_then(|at| {
                        let body = bodies.placed(bodies.owners.at(at)?.number());
                        Some(body.velocity_at(at, params.number)[axis])
                    });
                    equation.shortfall -= way * wall.unwrap_or(0);
                }
            }
        },
    );
}
