//! The grid on which flyers press on each other: a node to 4×4 cells.
//!
//! Node (i, j) is centred on cell (4i − 2, 4j − 2). It has a pressure, and the velocities across its
//! left and top faces. Each tile has 8×8 of them.

use crate::base::fixed::ONE;
use crate::engine::thread_pool::ThreadPool;
use crate::layout::{Layout, NODES_PER_TILE, ones};
use bytemuck::{Pod, Zeroable};
use std::ops::Range;

/// The nodes in a row of a tile, which make a *group*, and the rows of nodes in a band.
pub const SIDE: usize = NODES_PER_TILE as usize;
/// How many nodes pass on their unrest together, as one vector of bytes.
pub const BYTE_LANES: usize = 32;

/// What the flyers add up at a node. The sums wrap, as the GPU's do, in a crowd of many hundreds.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Sums {
    /// For each face, the weights times the velocities across it, times 2³², plus the weights.
    pub faces: [i64; 2],
    /// These four sums cover only the flyers whose nearest node this is.
    pub count: i32,
    pub liquid: i32,
    pub heft: i32,
    pub pressure: i32,
    /// The sum of the flyers' weights at the node's centre.
    pub volume: i32,
    spare: i32,
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Site {
    /// The velocity across the left and top faces, before pressure acts.
    pub velocity: [i16; 2],
    /// How much of its room flyers fill, where 256 is all of it.
    pub fill: u16,
}

/// What lies between each node and its neighbours, a byte each. Zero is a closed way.
#[derive(Default)]
pub struct Ways {
    /// Each row of nodes holds its [`Ways::PLANES`] in turn.
    pub bytes: Vec<u8>,
}

impl Ways {
    /// First come the complements of the tolls that unrest pays on its way in from the left, the right, above and
    /// below. Then comes the ease of the left and the top face, which is how readily it gives way: 32 for water.
    pub const PLANES: usize = 6;
    pub const EASES: usize = 4;

    #[inline(always)]
    pub fn index(pitch: usize, plane: usize, [i, j]: [i32; 2]) -> usize {
        ((j + 1) as usize * Self::PLANES + plane) * pitch + i as usize
    }

    #[inline(always)]
    pub fn get(&self, pitch: usize, plane: usize, node: [i32; 2]) -> u8 {
        self.bytes[Self::index(pitch, plane, node)]
    }
}

/// A group that flyers have come near.
#[derive(Clone, Copy)]
pub struct Group {
    pub first: [i32; 2],
    /// A bit for each of its nodes that they may have added to.
    pub reached: u8,
}

impl Group {
    #[inline(always)]
    pub fn nodes(self) -> impl Iterator<Item = [i32; 2]> {
        ones(self.reached.into()).map(move |node| [self.first[0] + node as i32, self.first[1]])
    }
}

/// What each round of `relax` needs of a group that can have pressure.
#[derive(Clone, Copy, Default)]
pub struct Equations {
    pub first: [i32; 2],
    /// How far each node's outflow falls short of what it should be, before pressure acts.
    pub shortfalls: [i32; SIDE],
    /// The pressure that makes up one unit of shortfall, in 256ths. It is zero where a node can have no pressure.
    pub gains: [i32; SIDE],
    /// The ease of the left, right, top and bottom faces, a byte each.
    pub eases: [u32; SIDE],
}

/// What each round of `relax` improves: a pressure, above a bit for its support.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(transparent)]
pub struct Level(i32);

impl Level {
    #[inline(always)]
    pub fn new(pressure: i32, support: i32) -> Self {
        Self(pressure << 1 | support)
    }

    /// A difference of 1 between two nodes of water changes the velocity between them by 1.
    #[inline(always)]
    pub fn pressure(self) -> i32 {
        self.0 >> 1
    }

    /// 1 if the node's crowd touches something that is not in flight.
    #[inline(always)]
    pub fn support(self) -> i32 {
        self.0 & 1
    }
}

/// All that a flyer reads of a node.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Flow {
    /// For each face, the velocity across it after pressure, in the upper half of the word. The lower half is how
    /// much of that is the pressure's doing.
    pub faces: [i32; 2],
    /// The fill, with [`Flow::PRESSED`] and [`Flow::SUPPORTED`].
    pub crowd: i32,
    pub pressure: i32,
}

impl Flow {
    pub const PRESSED: i32 = 1 << 10;
    pub const SUPPORTED: i32 = 1 << 11;
}

/// Only unrest has to cross every node that is aloft. The other passes go by lists of the groups that concern them.
#[derive(Default)]
pub struct Nodes {
    /// Nodes in a row, with some to spare. There are also spare rows above and below.
    pub pitch: usize,
    pub sums: Vec<Sums>,
    /// 1 at the last of the 3×3 nodes that a flyer may have added to.
    pub marks: Vec<u8>,
    pub ways: Ways,
    pub sites: Vec<Site>,
    /// Each of these two has a list for each band.
    pub groups: Vec<Vec<Group>>,
    pub equations: Vec<Vec<Equations>>,
    /// `relax` alternates between the two buffers of each. The first is current before the solve and after it.
    pub levels: [Vec<Level>; 2],
    pub unrest: [Vec<u8>; 2],
    /// These are never cleared, since a flyer reads only those that it has added to.
    pub flows: Vec<Flow>,
}

impl Nodes {
    pub fn new(layout: Layout) -> Self {
        let (pitch, bands) =
            (layout.nodes_across() as usize + BYTE_LANES, layout.tiles_down as usize);
        let count = pitch * (bands * SIDE + 4);
        Self {
            pitch,
            sums: bytemuck::zeroed_vec(count),
            marks: vec![0; count],
            ways: Ways { bytes: vec![0; count * Ways::PLANES] },
            sites: bytemuck::zeroed_vec(count),
            groups: vec![Vec::new(); bands],
            equations: vec![Vec::new(); bands],
            levels: [(); 2].map(|()| bytemuck::zeroed_vec(count)),
            unrest: [(); 2].map(|()| vec![0; count]),
            flows: bytemuck::zeroed_vec(count),
        }
    }

    /// Zeroes all that a tick has written. `aloft` holds runs of columns for each row of tiles.
    pub fn clear(&mut self, threads: ThreadPool, aloft: &[Vec<Range<u32>>]) {
        let (pitch, [even, odd], [first, second]) =
            (self.pitch, &mut self.levels, &mut self.unrest);
        let words = bands(&mut self.sums, pitch).zip(bands(&mut self.sites, pitch));
        let levels = bands(even, pitch).zip(bands(odd, pitch));
        let bytes =
            bands(first, pitch).zip(bands(second, pitch)).zip(bands(&mut self.marks, pitch));
        let ways = bands(&mut self.ways.bytes, pitch * Ways::PLANES);
        let lists = self.groups.iter_mut().zip(&mut self.equations);
        let all = aloft.iter().zip(lists).zip(words.zip(levels)).zip(bytes.zip(ways));
        threads.share(all.filter(|job| !job.0.0.0.is_empty()), |job| {
            let (((runs, (groups, equations)), ((sums, sites), (even, odd))), bytes) = job;
            for at in groups.drain(..).map(|group| in_band(pitch, group.first)) {
                sums[at..][..SIDE].fill(Sums::default());
                sites[at..][..SIDE].fill(Site::default());
                even[at..][..SIDE].fill(Level::default());
                odd[at..][..SIDE].fill(Level::default());
            }
            equations.clear();
            let (((first, second), marks), ways) = bytes;
            for row in
                [first, second, marks, ways].into_iter().flat_map(|all| all.chunks_mut(pitch))
            {
                row[span(runs)].fill(0);
            }
        });
    }
}

/// The columns of nodes from the first of some runs of tiles to the last.
#[inline(always)]
pub fn span(runs: &[Range<u32>]) -> Range<usize> {
    let [start, end] = [runs.first().map(|run| run.start), runs.last().map(|run| run.end)];
    start.unwrap_or(0) as usize * SIDE..end.unwrap_or(0) as usize * SIDE
}

/// Splits an array with an item for each node into bands, from the top, so that each can go to a thread.
pub fn bands<T>(items: &mut [T], pitch: usize) -> std::slice::ChunksMut<'_, T> {
    items[pitch..].chunks_mut(SIDE * pitch)
}

/// Where a node is in its band.
#[inline(always)]
pub fn in_band(pitch: usize, [i, j]: [i32; 2]) -> usize {
    j as usize % SIDE * pitch + i as usize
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
