//! Finds which of the four nodes around a place can be reached from it. A wall can be thinner than a node, so the
//! nodes that it hides are left out, and neither pressure nor unrest passes it.

use super::nodes::{Between, Level, index};
use super::room::Rooms;
use crate::base::fixed::CELL_BITS;
use crate::layout::NODE;

#[derive(Clone, Copy)]
pub struct Stencil {
    /// A bit for each of the four nodes that is in reach, in row-major order.
    pub corners: u32,
    /// Along each axis, the place among the nodes' centres, moved onto those in reach.
    pub centres: [Between; 2],
    /// Along each axis, the place among the faces of those nodes.
    pub faces: [Between; 2],
}

impl Stencil {
    #[inline(always)]
    pub fn new(at: [i32; 2], rooms: &Rooms) -> Self {
        let (x, y) = (Between::centres(at[0]), Between::centres(at[1]));
        let first = [NODE * x.node() - 2, NODE * y.node() - 2];
        let faces = [Between::faces(at[0]), Between::faces(at[1])];
        let open = Self { corners: 15, centres: [x, y], faces };
        if rooms.is_square_loose(first) {
            return open;
        }
        open.limited(reach(at.map(|along| along >> CELL_BITS), first, rooms))
    }

    fn limited(mut self, corners: u32) -> Self {
        let [x, y] = self.centres.map(|along| along.part() >> 5);
        let nearest = x + 2 * y;
        let has = |corner: i32| corners >> corner & 1 != 0;
        let anchor = (0..4).map(|other| nearest ^ other).find(|&one| has(one)).unwrap_or(nearest);
        let hidden = [!has(anchor ^ 1), !has(anchor ^ 2) || (has(anchor ^ 1) && !has(anchor ^ 3))];
        for axis in (0..2).filter(|&axis| hidden[axis]) {
            let centre = 64 * (self.centres[axis].node() + (anchor >> axis & 1));
            self.centres[axis] = Between(centre);
            self.faces[axis] = Between(self.faces[axis].0.clamp(centre, centre + 64));
        }
        Self { corners, ..self }
    }

    /// The unrest that reaches the stencil's place, in a material that takes this `toll` for each node.
    #[inline(always)]
    pub fn unrest(&self, levels: &[Level], pitch: usize, toll: i32) -> i32 {
        let [x, y] = self.centres;
        let [left, right] = beside(x, toll)
            .map(|(column, toll)| levels[index(pitch, [column, y.nearest()])].unrest() - toll);
        if self.corners == 0 { 0 } else { left.max(right) }
    }
}

/// The columns of nodes to either side of a place, each with the part of a node's `toll` that unrest
/// pays on the way. Otherwise a flyer half way between two would carry it across for nothing.
#[inline(always)]
pub fn beside(x: Between, toll: i32) -> [(i32, i32); 2] {
    let right = x.node() + i32::from(x.part() != 0);
    [(x.node(), (toll * x.part()) >> 6), (right, (toll * (64 - x.part())) >> 6)]
}

/// The corners of the 5×5 cells from `first` on that a `cell` can reach within them, past no static one.
#[inline(never)]
fn reach(cell: [i32; 2], first: [i32; 2], rooms: &Rooms) -> u32 {
    // Six bits to a row, so that no row runs into the next.
    let row = |down: i32| (rooms.from(first[0], first[1] + down).loose & 31) << (6 * down);
    let loose = (0..5).fold(0, |all, down| all | row(down));
    let (mut seen, mut before) = (1 << (6 * (cell[1] - first[1]) + cell[0] - first[0]) & loose, 0);
    while seen != before {
        before = seen;
        seen = (seen | seen << 1 | seen >> 1 | seen << 6 | seen >> 6) & loose;
    }
    seen & 1 | seen >> 3 & 2 | seen >> 22 & 4 | seen >> 25 & 8
}
