//! Sets up each node's equation: as much must flow out of a full node as flows in.

use super::FlightSolver;
use super::constants::DENSE;
use super::nodes::{Equation, each_node};
use crate::Edges;
use crate::layout::NODE;
use crate::storage::Storage;

pub fn balance(solver: &mut FlightSolver, storage: &Storage) {
    let (pitch, sites) = (solver.nodes.pitch, &solver.nodes.sites);
    let (open, size) = (storage.open_edges(), [storage.layout().width, storage.layout().height]);
    // Nothing presses back from beyond an open edge, so the nodes next to one have no pressure.
    let vents = |at: usize| {
        let centre = [at % pitch, at / pitch - 1].map(|along| NODE * along as i32 - 2);
        let beyond = |way: i32| Edges::passed(centre.map(|along| along + way), size);
        open.includes(beyond(-NODE) | beyond(NODE))
    };
    each_node(
        solver.threads,
        &solver.aloft,
        pitch,
        &mut solver.nodes.equations,
        #[inline(always)]
        |equation, at| {
            let (here, right, below) = (&sites[at], &sites[at + 1], &sites[at + pitch]);
            let ease = [here.ease[0], right.ease[0], here.ease[1], below.ease[1]];
            *equation = Equation {
                eases: u32::from_le_bytes(ease),
                tolls: u32::from_le_bytes(here.tolls),
                ..Equation::default()
            };
            let (fill, total) = (i32::from(here.fill), ease.map(i32::from).iter().sum::<i32>());
            if fill < DENSE || total == 0 || (open != Edges::NONE && vents(at)) {
                return;
            }
            let outward =
                [-here.velocity[0], right.velocity[0], -here.velocity[1], below.velocity[1]];
            let outflow: i32 =
                (0..4).map(|face| if ease[face] == 0 { 0 } else { outward[face] }).sum();
            // A crowded node spreads a little, and one with room to spare may fill some of it.
            let crowd = (fill - 264).clamp(0, 256);
            let spare = (248 - fill).max(0) * 2 + (192 - fill).max(0) * 8;
            equation.shortfall = crowd - spare - outflow;
            equation.gain = 256 * 32 / total.max(64);
        },
    );
}
