//! The grid on which flyers press on each other: a node to 4×4 cells.
//!
//! Node (i, j) is centred on cell (4i − 2, 4j − 2). It has a pressure, and the velocities across its
//! left and top faces. Each tile has 8×8 of them.

use super::share;
use crate::layout::Layout;
use crate::rules::flight::{NODE, NODES_PER_TILE, ONE};
use bytemuck::{Pod, Zeroable};

/// What the flyers add up at a node. The sums wrap, as the GPU's do, in a crowd of many hundreds.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Sums {
    /// For each face, the weights times the velocities across it, and the weights.
    pub faces: [[i32; 2]; 2],
    /// The weights at its centre.
    pub volume: i32,
    /// The rest are of the flyers that it is the nearest node to.
    pub count: i32,
    pub liquid: i32,
    pub heft: i32,
    pub pressure: i32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Site {
    /// Across each face, before pressure.
    pub velocity: [i32; 2],
    /// How readily each face gives way: 32 for water, and 0 if something is in the way.
    pub ease: [u8; 2],
    /// How much of its room flyers fill, where 256 is all of it.
    pub fill: u16,
    /// What unrest loses on its way in from the left, the right, above and below.
    pub tolls: [u8; 4],
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Equation {
    /// By how much its outflow falls short of what it should be, before pressure.
    pub shortfall: i32,
    /// The pressure that makes up a unit of that, in 256ths. Zero where it can have none.
    pub gain: i32,
    /// Those of its left, right, top and bottom faces.
    pub ease: [u8; 4],
    pub tolls: [u8; 4],
}

/// What each round of `relax` improves.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Level {
    /// A difference of 1 between two nodes of water changes the velocity between them by 1.
    pub pressure: i32,
    pub unrest: i32,
}

/// For each face, the velocity across it after pressure, and how much of that is the pressure's doing.
pub type Flow = [[i32; 2]; 2];

#[derive(Default)]
pub struct Nodes {
    /// Nodes in a row, with some to spare. There is also a spare row above and below.
    pub pitch: usize,
    pub sums: Vec<Sums>,
    pub sites: Vec<Site>,
    pub equations: Vec<Equation>,
    /// The first is current before `relax`, and after it.
    pub levels: [Vec<Level>; 2],
    pub flows: Vec<Flow>,
}

impl Nodes {
    pub fn new(layout: Layout) -> Self {
        let (pitch, count) = (layout.nodes_across() as usize, layout.nodes() as usize);
        Self {
            pitch,
            sums: bytemuck::zeroed_vec(count),
            sites: bytemuck::zeroed_vec(count),
            equations: bytemuck::zeroed_vec(count),
            levels: [(); 2].map(|()| bytemuck::zeroed_vec(count)),
            flows: bytemuck::zeroed_vec(count),
        }
    }
}

#[inline(always)]
pub fn index(pitch: usize, [i, j]: [i32; 2]) -> usize {
    (j + 1) as usize * pitch + i as usize
}

/// The node that stands for a cell.
#[inline(always)]
pub fn of_cell(x: i32, y: i32) -> [i32; 2] {
    [x, y].map(|along| along / NODE + 1)
}

/// A position along one axis as a place among the nodes' centres, or their faces: a whole number of
/// nodes, and 64ths of the way to the next.
#[derive(Clone, Copy)]
pub struct Between {
    pub node: i32,
    pub part: i32,
}

impl Between {
    #[inline(always)]
    pub fn centres(along: i32) -> Self {
        let steps = (along + 3 * ONE / 2 + 32) >> 6;
        Self { node: steps >> 6, part: steps & 63 }
    }

    #[inline(always)]
    pub fn faces(along: i32) -> Self {
        Self::centres(along + 2 * ONE)
    }

    #[inline(always)]
    pub fn nearest(self) -> i32 {
        self.node + (self.part >> 5)
    }
}

/// The weights of the four nodes around a place, in row-major order. They add up to 4096.
#[inline(always)]
pub fn weights(x: Between, y: Between) -> [i32; 4] {
    [(64 - x.part) * (64 - y.part), x.part * (64 - y.part), (64 - x.part) * y.part, x.part * y.part]
}

/// Calls `work` with the item, index and place of each node of some `tiles`, which are listed by row.
#[inline(always)]
pub fn each_node<T: Send>(
    threads: bool,
    tiles: &[Vec<u32>],
    pitch: usize,
    items: &mut [T],
    work: impl Fn(&mut T, usize, [i32; 2]) + Sync + Send,
) {
    let side = NODES_PER_TILE as usize;
    let bands = items[pitch..].chunks_mut(side * pitch).zip(tiles).enumerate();
    share(
        threads,
        bands.filter(|(_, (_, columns))| !columns.is_empty()),
        |(row, (band, columns))| {
            for (j, line) in (row * side..).zip(band.chunks_mut(pitch)) {
                for first in columns.iter().map(|&column| column as usize * side) {
                    for (i, item) in (first..).zip(&mut line[first..first + side]) {
                        work(item, (j + 1) * pitch + i, [i as i32, j as i32]);
                    }
                }
            }
        },
    );
}
