//! Applies the pressure to the velocity across each face.

use super::FlightSolver;
use super::nodes::{Flow, Nodes, Ways, bands, in_band, index};
use crate::base::fixed::{capped, scale_down};

pub fn project(solver: &mut FlightSolver) {
    let mut flows = std::mem::take(&mut solver.nodes.flows);
    let nodes = &solver.nodes;
    solver.threads.share(
        nodes.groups.iter().zip(bands(&mut flows, nodes.pitch)).filter(|job| !job.0.is_empty()),
        #[inline(always)]
        |(groups, flows)| {
            for group in groups {
                for node in group.nodes() {
                    let at = index(nodes.pitch, node);
                    let (level, flow) =
                        (nodes.levels[0][at], &mut flows[in_band(nodes.pitch, node)]);
                    flow.pressure = level.pressure();
                    flow.crowd = i32::from(nodes.sites[at].fill)
                        | (Flow::PRESSED * i32::from(level.pressure() != 0))
                        | (Flow::SUPPORTED * level.support());
                    for axis in 0..2 {
                        // No flyer reads a face that none has added to.
                        if nodes.sums[at].faces[axis] != 0 {
                            let [after, change] = across_face(nodes, node, axis);
                            flow.faces[axis] = after << 16 | change & 0xffff;
                        }
                    }
                }
            }
        },
    );
    solver.nodes.flows = flows;
}

/// The velocity across a node's left or top face after pressure, and how much of that is the pressure's doing.
#[inline(always)]
fn across_face(nodes: &Nodes, node: [i32; 2], axis: usize) -> [i32; 2] {
    let Nodes { pitch, ways, sites, levels: [levels, _], .. } = nodes;
    let (at, along) = (index(*pitch, node), [1, *pitch][axis]);
    let pushed = |node: [i32; 2]| {
        let (at, ease) = (index(*pitch, node), ways.get(*pitch, Ways::EASES + axis, node));
        (ease != 0).then(|| {
            let fall = levels[at - along].pressure() - levels[at].pressure();
            capped(scale_down(i32::from(ease) * fall, 5))
        })
    };
    let before = i32::from(sites[at].velocity[axis]);
    let change = if let Some(change) = pushed(node) {
        change
    } else if levels[at].pressure() + levels[at - along].pressure() > 0 {
        // A thin wall between two crowds has the velocities of both, and must pass on neither.
        if ways.get(*pitch, 2 * axis, node) == 0
            && sites[at].fill != 0
            && sites[at - along].fill != 0
        {
            return [0, 0];
        }
        -before
    } else {
        // The face lies along a wall, so it takes the push of the open faces beside it.
        let beside = |way: i32| {
            let mut other = node;
            other[1 - axis] += way;
            (other[0] >= 0).then(|| pushed(other)).flatten()
        };
        match [beside(-1), beside(1)] {
            [Some(first), Some(second)] => (first + second) / 2,
            [first, second] => first.or(second).unwrap_or(0),
        }
    };
    [capped(before + change), change]
}
