//! Sets up each node's equation: as much must flow out of a full node as flows in.

use super::FlightSolver;
use super::constants::{DENSE, MAX_PRESSURE};
use super::nodes::{Equations, Level, Nodes, SIDE, Ways, bands, in_band, index};
use crate::Edges;
use crate::layout::NODE;
use crate::storage::Storage;

pub fn balance(solver: &mut FlightSolver, storage: &Storage) {
    let Nodes { pitch, sums, ways, sites, groups, equations, levels: [levels, _], .. } =
        &mut solver.nodes;
    let (pitch, sums, ways, sites) = (*pitch, &**sums, &*ways, &**sites);
    let (open, size) = (storage.open_edges(), [storage.layout().width, storage.layout().height]);
    // Nothing presses back from beyond an open edge, so the nodes next to one have no pressure.
    let vents = |node: [i32; 2]| {
        let beyond = |way: i32| Edges::passed(node.map(|along| NODE * along - 2 + way), size);
        open.includes(beyond(-NODE) | beyond(NODE))
    };
    solver.threads.share(
        groups.iter().zip(equations).zip(bands(levels, pitch)).filter(|job| !job.0.0.is_empty()),
        #[inline(always)]
        |((groups, list), levels)| {
            for group in groups {
                let (mut equations, mut wanted) =
                    (Equations { first: group.first, ..Equations::default() }, false);
                for node @ [i, j] in group.nodes() {
                    let (at, own) = (index(pitch, node), i as usize % SIDE);
                    if sums[at].count | sums[at].volume == 0 {
                        continue;
                    }
                    let ease = |axis: usize, node| ways.get(pitch, Ways::EASES + axis, node);
                    let eases =
                        [ease(0, node), ease(0, [i + 1, j]), ease(1, node), ease(1, [i, j + 1])];
                    let (here, right, below) = (&sites[at], &sites[at + 1], &sites[at + pitch]);
                    let outward = [
                        -here.velocity[0],
                        right.velocity[0],
                        -here.velocity[1],
                        below.velocity[1],
                    ];
                    let (fill, mut total, mut outflow, mut touches) =
                        (i32::from(here.fill), 0, 0, false);
                    for (ease, outward) in eases.into_iter().zip(outward) {
                        total += i32::from(ease);
                        outflow += if ease == 0 { 0 } else { i32::from(outward) };
                        touches |= ease == 0;
                    }
                    let pressure =
                        (sums[at].pressure / sums[at].count.max(1)).clamp(0, MAX_PRESSURE);
                    let support = i32::from(touches && fill != 0);
                    levels[in_band(pitch, node)] = Level::new(pressure, support);
                    wanted |= pressure | support != 0;
                    if fill < DENSE || total == 0 || (open != Edges::NONE && vents(node)) {
                        continue;
                    }
                    // A crowded node spreads a little, and one with room to spare may fill some of it.
                    let crowd = (fill - 264).clamp(0, 256);
                    let spare = (248 - fill).max(0) * 2 + (192 - fill).max(0) * 8;
                    equations.shortfalls[own] = crowd - spare - outflow;
                    equations.gains[own] = 256 * 32 / total.max(64);
                    (equations.eases[own], wanted) = (u32::from_le_bytes(eases), true);
                }
                list.extend(wanted.then_some(equations));
            }
        },
    );
}
