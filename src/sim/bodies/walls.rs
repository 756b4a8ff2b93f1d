//! Adds to each node's equation the flow that moving bodies force across its blocked faces.

use super::Bodies;
use crate::engine::params::Params;
use crate::layout::NODE;
use crate::sim::flight::FlightSolver;
use crate::sim::flight::nodes::SIDE;
use crate::sim::flight::room::Room;

pub fn walls(solver: &mut FlightSolver, bodies: &Bodies, params: Params) {
    let rooms = &solver.rooms;
    let forced = |node: [i32; 2], face: usize| {
        let (axis, way) = (face / 2, face as i32 % 2 * 2 - 1);
        let mut line = (0..=NODE).map(|away| {
            let mut at = [NODE * node[0] - 2, NODE * node[1] - 2];
            at[axis] += way * away;
            at
        });
        // A body behind terrain forces nothing.
        let at = line.find(|&at| !rooms.is(Room::Loose, at))?;
        let body = bodies.placed(bodies.owners.at(at)?.number());
        Some(way * body.velocity_at(at, params.number)[axis])
    };
    solver.threads.share(
        solver.nodes.equations.iter_mut().filter(|list| !list.is_empty()),
        |list| {
            for group in list {
                for own in (0..SIDE).filter(|&own| group.gains[own] != 0) {
                    let (node, eases) = (
                        [group.first[0] + own as i32, group.first[1]],
                        group.eases[own].to_le_bytes(),
                    );
                    let blocked = (0..4).filter(|&face| eases[face] == 0);
                    group.shortfalls[own] -=
                        blocked.filter_map(|face| forced(node, face)).sum::<i32>();
                }
            }
        },
    );
}
