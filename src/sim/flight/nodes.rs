//! The grid on which flyers press on each other: a node to 4×4 cells.
//!
//! Node (i, j) is centred on cell (4i − 2, 4j − 2). It has a pressure, and the velocities across its
//! left and top faces. Each tile has 8×8 of them.

use super::constants::SUPPORTED;
use crate::base::fixed::ONE;
use crate::engine::thread_pool::ThreadPool;
use crate::layout::{Layout, NODES_PER_TILE};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

/// What the flyers add up at a node. The sums wrap, as the GPU's do, in a crowd of many hundreds.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Sums {
    /// For each face, the weights times the velocities across it, and the weights.
    pub faces: [[i32; 2]; 2],
    /// The sum of the flyers' weights at the node's centre.
    pub volume: i32,
    /// This sum and those below cover only the flyers whose nearest node this is.
    pub count: i32,
    pub liquid: i32,
    pub heft: i32,
    pub pressure: i32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Site {
    /// The velocity across the left and top faces, before pressure acts.
    pub velocity: [i32; 2],
    /// How readily each face gives way: 32 for water, and 0 if something is in the way.
    pub ease: [u8; 2],
    /// How much of its room flyers fill, where 256 is all of it.
    pub fill: u16,
    /// What unrest loses on its way in from the left, the right, above and below.
    pub tolls: [u8; 4],
}

/// What each round of `relax` needs of a node, in words so that it can take a vector of them.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Equation {
    /// How far the node's outflow falls short of what it should be, before pressure acts.
    pub shortfall: i32,
    /// The pressure that makes up one unit of shortfall, in 256ths. It is zero where the node can have no pressure.
    pub gain: i32,
    /// The ease of the left, right, top and bottom faces, a byte each.
    pub eases: u32,
    pub tolls: u32,
}

/// What each round of `relax` improves: a pressure, above the bit [`SUPPORTED`] and a byte of unrest.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Level(i32);

impl Level {
    #[inline(always)]
    pub fn new(pressure: i32, support: i32, unrest: i32) -> Self {
        Self(pressure << 9 | support | unrest)
    }

    /// A difference of 1 between two nodes of water changes the velocity between them by 1.
    #[inline(always)]
    pub fn pressure(self) -> i32 {
        self.0 >> 9
    }

    /// [`SUPPORTED`], or 0.
    #[inline(always)]
    pub fn support(self) -> i32 {
        self.0 & SUPPORTED
    }

    #[inline(always)]
    pub fn unrest(self) -> i32 {
        self.0 & 255
    }

    /// Gives a node that has no pressure yet at least this unrest.
    #[inline(always)]
    pub fn raise(&mut self, unrest: i32) {
        self.0 = self.0.max(unrest);
    }
}

/// For each face, the velocity across it after pressure times 2³², plus how much of that is the
/// pressure's doing. So one multiplication weighs both.
pub type Flow = [i64; 2];

#[derive(Default)]
pub struct Nodes {
    /// Nodes in a row, with some to spare. There is also a spare row above and below.
    pub pitch: usize,
    pub sums: Vec<Sums>,
    pub sites: Vec<Site>,
    pub equations: Vec<Equation>,
    /// The two buffers between which `relax` alternates. The first is current before the solve and after it.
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

/// A position along one axis as a place among the nodes' centres, or their faces: a whole number of
/// nodes, and 64ths of the way to the next.
#[derive(Clone, Copy)]
pub struct Between(pub i32);

impl Between {
    #[inline(always)]
    pub fn centres(along: i32) -> Self {
        Self((along + 3 * ONE / 2 + 32) >> 6)
    }

    #[inline(always)]
    pub fn node(self) -> i32 {
        self.0 >> 6
    }

    #[inline(always)]
    pub fn part(self) -> i32 {
        self.0 & 63
    }

    #[inline(always)]
    pub fn faces(along: i32) -> Self {
        Self::centres(along + 2 * ONE)
    }

    #[inline(always)]
    pub fn nearest(self) -> i32 {
        (self.0 + 32) >> 6
    }
}

/// The weights of the four nodes around a place, in row-major order. They add up to 4096.
#[inline(always)]
pub fn weights(x: Between, y: Between) -> [i32; 4] {
    let (x, y) = (x.part(), y.part());
    [(64 - x) * (64 - y), x * (64 - y), (64 - x) * y, x * y]
}

/// Calls `work` with each row of nodes of each run of `tiles`: its items, and the index and the place
/// of the first. `tiles` holds runs of columns for each row.
#[inline(always)]
pub fn each_run<T: Send>(
    threads: ThreadPool,
    tiles: &[Vec<Range<u32>>],
    pitch: usize,
    items: &mut [T],
    work: impl Fn(&mut [T], usize, [i32; 2]) + Sync + Send,
) {
    let side = NODES_PER_TILE as usize;
    let bands = items[pitch..].chunks_mut(side * pitch).zip(tiles).enumerate();
    threads.share(
        bands.filter(|(_, (_, runs))| !runs.is_empty()),
        #[inline(always)]
        |(row, (band, runs))| {
            for (j, line) in (row * side..).zip(band.chunks_mut(pitch)) {
                for run in runs {
                    let (first, end) = (run.start as usize * side, run.end as usize * side);
                    work(&mut line[first..end], (j + 1) * pitch + first, [first as i32, j as i32]);
                }
            }
        },
    );
}

/// Calls `work` with the item and the index of each node in `tiles`.
#[inline(always)]
pub fn each_node<T: Send>(
    threads: ThreadPool,
    tiles: &[Vec<Range<u32>>],
    pitch: usize,
    items: &mut [T],
    work: impl Fn(&mut T, usize) + Sync + Send,
) {
    each_run(
        threads,
        tiles,
        pitch,
        items,
        #[inline(always)]
        |run, first, _| {
            for (at, item) in (first..).zip(run) {
                work(item, at);
            }
        },
    );
}
