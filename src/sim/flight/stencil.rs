//! Finds which of the four nodes around a place can be reached from it. A wall can be thinner than a node, so the
//! nodes that it hides are left out, and neither pressure nor unrest passes it.

use super::nodes::{Between, index};
use super::room::{Room, Rooms};
use crate::base::fixed::CELL_BITS;
use crate::layout::NODE;

/// How many flyers are worked on together. The loops over them have no branches, and become vector instructions.
pub const BATCH: usize = 16;

/// A value for each flyer of a batch.
pub type Lanes = [i32; BATCH];

#[derive(Clone, Copy)]
pub struct Stencil {
    /// Along each axis, the place among the nodes' centres, moved onto those in reach.
    pub centres: [Between; 2],
    /// Along each axis, the place among the faces of those nodes.
    pub faces: [Between; 2],
}

impl Stencil {
    /// `corners` are those that [`reach`] has found.
    #[inline(always)]
    pub fn new(at: [i32; 2], corners: i32) -> Self {
        let (x, y) = (Between::centres(at[0]), Between::centres(at[1]));
        let nearest = (x.part() >> 5) + 2 * (y.part() >> 5);
        let mut anchor = nearest;
        for other in [3, 2, 1, 0] {
            anchor = if corners >> (nearest ^ other) & 1 != 0 { nearest ^ other } else { anchor };
        }
        let [across, down, diagonal] =
            [corners >> (anchor ^ 1), corners >> (anchor ^ 2), corners >> (anchor ^ 3)];
        let (x, left) = limited(at[0], anchor & 1, across & 1 == 0);
        let (y, top) = limited(at[1], anchor >> 1, (!down | across & !diagonal) & 1 != 0);
        Self { centres: [x, y], faces: [left, top] }
    }

    /// The unrest that reaches the stencil's place, in a material that takes this `toll` for each node.
    #[inline(always)]
    pub fn unrest(&self, unrest: &[u8], pitch: usize, toll: i32) -> i32 {
        let [x, y] = self.centres;
        let [(left, to_left), (right, to_right)] = beside(x, toll);
        let of = |column| i32::from(unrest[index(pitch, [column, y.nearest()])]);
        (of(left) - to_left).max(of(right) - to_right)
    }
}

/// A place among the centres and among the faces. If one node is `hidden`, it keeps to the other, the `anchor`.
#[inline(always)]
fn limited(along: i32, anchor: i32, hidden: bool) -> (Between, Between) {
    let (centre, face) = (Between::centres(along), Between::faces(along));
    let node = 64 * (centre.node() + anchor);
    let [centre, face] =
        if hidden { [node, face.0.max(node).min(node + 64)] } else { [centre.0, face.0] };
    (Between(centre), Between(face))
}

/// The columns of nodes to either side of a place, each with the part of a node's `toll` that unrest
/// pays on the way. Otherwise a flyer half way between two would carry it across for nothing.
#[inline(always)]
pub fn beside(x: Between, toll: i32) -> [(i32, i32); 2] {
    let right = x.node() + i32::from(x.part() != 0);
    [(x.node(), (toll * x.part()) >> 6), (right, (toll * (64 - x.part())) >> 6)]
}

/// For each of the first `count` places, a bit for each of the four nodes around it, in row-major order, that it
/// can reach past no static cell. The way must stay within the 5×5 cells between the nodes.
#[inline(always)]
pub fn reach(at: &[Lanes; 2], count: usize, rooms: &Rooms) -> Lanes {
    // Six bits to a row, so that no row runs into the next.
    const OPEN: i32 = 0b011111_011111_011111_011111_011111;
    let [mut left, mut top, mut loose, mut seen] = [[0; BATCH]; 4];
    for i in 0..BATCH {
        left[i] = NODE * Between::centres(at[0][i]).node() - 2;
        top[i] = NODE * Between::centres(at[1][i]).node() - 2;
    }
    for i in 0..count.min(BATCH) {
        let rows: [u64; 5] = rooms.from(Room::Loose, left[i], top[i]);
        for (down, row) in rows.into_iter().enumerate() {
            loose[i] |= (row as i32 & 31) << (6 * down);
        }
    }
    for i in 0..BATCH {
        let own = 6 * ((at[1][i] >> CELL_BITS) - top[i]) + (at[0][i] >> CELL_BITS) - left[i];
        seen[i] = loose[i] & if loose[i] == OPEN { OPEN } else { 1 << own };
    }
    let mut news = 1;
    while news != 0 {
        news = 0;
        for (seen, loose) in seen.iter_mut().zip(loose) {
            let wider = (*seen | *seen << 1 | *seen >> 1 | *seen << 6 | *seen >> 6) & loose;
            news |= wider ^ std::mem::replace(seen, wider);
        }
    }
    for seen in &mut seen {
        *seen = *seen & 1 | *seen >> 3 & 2 | *seen >> 22 & 4 | *seen >> 25 & 8;
    }
    seen
}
