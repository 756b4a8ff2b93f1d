//! The packet in which `shaders/engine/gpu/gather.wgsl` sends the mirror what changed.
//!
//! Four words come first: how many flag words, tiles of static cells and whole tiles were waiting,
//! and whether any tile is awake. The three parts follow. A flag word comes with its index, counting
//! through the stirred, dirty and visual dirty grids. A tile is its position, its strips row by row,
//! and an array for each word of the payload that the world stores. Only a whole tile has its sidecars.

use crate::Rect;
use crate::base::limits::{MAX_CHARACTERS, MAX_WATCHED_REGIONS};
use crate::engine::pass::{Buffer, Kernel, Scope, kernel};
use crate::layout::payload::{Arrays, WordSet};
use crate::layout::{Layout, TILE};
use bytemuck::{Pod, Zeroable};

pub static GATHER: Kernel = kernel!("gather" in "engine/gpu/gather", Scope::Step)
    .reads(&[Buffer::Request])
    .writes(&[Buffer::Flags, Buffer::Packet]);
pub static COPY_TILES: Kernel = kernel!("copy_tiles" in "engine/gpu/copy_tiles", Scope::Step)
    .reads(&[Buffer::Request, Buffer::Strips, Buffer::Payloads])
    .writes(&[Buffer::Packet]);

const HEADER_WORDS: u32 = 4;
/// The game's watched regions, and one for each character.
pub const MOST_REGIONS: usize = MAX_WATCHED_REGIONS + MAX_CHARACTERS;

/// How many flag words, tiles of static cells and whole tiles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capacity(pub [u32; 3]);

impl Capacity {
    const LEAST: [u32; 3] = [128, 4, 0];
    /// At most 5 MB, and 6 more for each dense word. There is room for every stirred word, since those are sent each time.
    const MOST: [u32; 3] = [1 << 16, 1024, 512];

    /// The size of a copy is fixed when it is recorded, so it is a guess from the last `demand`.
    pub fn for_demand(demand: Self) -> Self {
        Self([0, 1, 2].map(|part| {
            (demand.0[part] + demand.0[part] / 2).clamp(Self::LEAST[part], Self::MOST[part])
        }))
    }
}

/// Where everything is in one packet.
#[derive(Clone, Copy)]
pub struct Format {
    pub room: Capacity,
    pub layout: Layout,
    pub words: WordSet,
}

impl Format {
    /// The offset in a tile's record, in words, at which its strips end and its payloads begin.
    fn strips_end(self) -> u32 {
        1 + TILE * 2 * self.layout.vecs_per_strip() * 4
    }

    /// The words in an item of each part.
    fn strides(self) -> [u32; 3] {
        let tile = |words: WordSet| self.strips_end() + TILE * TILE * words.count();
        [2, tile(self.words.dense()), tile(self.words)]
    }

    /// Where each part starts, and where the packet ends.
    pub fn offsets(self) -> [u32; 4] {
        let mut offsets = [HEADER_WORDS; 4];
        for (part, words) in self.strides().into_iter().enumerate() {
            offsets[part + 1] = offsets[part] + self.room.0[part] * words;
        }
        offsets
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Request {
    pub room: [u32; 3],
    pub start: [u32; 3],
    pub stride: [u32; 3],
    pub watched: u32,
    pub rotation: u32,
    pub regions: [[u32; 4]; MOST_REGIONS],
}

impl Request {
    /// Describes the packet to gather. The `watched` regions are in tiles.
    pub fn new(format: Format, watched: &[Rect], rotation: u32) -> Self {
        let mut regions = [[0; 4]; MOST_REGIONS];
        for (region, rect) in regions.iter_mut().zip(watched) {
            *region = [rect.x as u32, rect.y as u32, rect.right() as u32, rect.bottom() as u32];
        }
        let [start @ .., _] = format.offsets();
        Self {
            room: format.room.0,
            stride: format.strides(),
            watched: watched.len() as u32,
            start,
            rotation,
            regions,
        }
    }
}

pub struct Packet<'a> {
    pub words: &'a [u32],
    pub format: Format,
}

/// One tile of a packet.
pub struct TileRecord<'a> {
    pub tile: [u32; 2],
    pub strips: &'a [u32],
    pub payloads: Arrays<&'a [u32]>,
    /// Whether it was sent for all of its cells, and not just for the static ones.
    pub whole: bool,
}

impl<'a> Packet<'a> {
    pub fn demand(&self) -> Capacity {
        Capacity([self.words[0], self.words[1], self.words[2]])
    }

    /// Whether everything that was waiting fitted.
    pub fn is_complete(&self) -> bool {
        self.demand().0.into_iter().zip(self.format.room.0).all(|(demand, room)| demand <= room)
    }

    pub fn any_awake(&self) -> bool {
        self.words[3] != 0
    }

    fn part(&self, part: usize) -> impl Iterator<Item = &'a [u32]> + use<'a> {
        let start = self.format.offsets()[part] as usize;
        let records = self.words[start..].chunks_exact(self.format.strides()[part] as usize);
        records.take(self.demand().0[part].min(self.format.room.0[part]) as usize)
    }

    /// Lists the flag words in the packet, each as its index and its value.
    pub fn flag_words(&self) -> impl Iterator<Item = (u32, u32)> + use<'a> {
        self.part(0).map(|pair| (pair[0], pair[1]))
    }

    pub fn tiles(&self) -> impl Iterator<Item = TileRecord<'a>> + use<'a> {
        let (strips_end, all) = (self.format.strips_end() as usize, self.format.words);
        let tile = move |whole: bool, words: WordSet| {
            move |record: &'a [u32]| TileRecord {
                tile: [record[0] & 0xffff, record[0] >> 16],
                strips: &record[1..strips_end],
                payloads: words.split(&record[strips_end..], (TILE * TILE) as usize),
                whole,
            }
        };
        self.part(1).map(tile(false, all.dense())).chain(self.part(2).map(tile(true, all)))
    }
}
