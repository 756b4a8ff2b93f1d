//! Where there is room to fly, as a bit for each cell. All is zero outside the world, and outside the
//! tiles that are aloft.

use crate::layout::{Layout, TILE};
use crate::rules::word::{NARROW_LANES, Word};

/// What a cell can be to a flyer.
#[derive(Clone, Copy)]
pub enum Room {
    /// A flyer can pass through it: it is air, gas or fire.
    Free,
    /// It is not static.
    Loose,
    /// It is a liquid with inertia.
    Wet,
    /// It has inertia. Only the CPU keeps this.
    Lively,
}

const PLANES: usize = Room::Lively as usize + 1;

#[derive(Default)]
pub struct Rooms {
    /// Each row holds a plane for each `Room` in turn, with a margin of one tile all round.
    all: Vec<u32>,
    /// Words in a plane of a row, with room for a vector that starts at the last tile.
    pitch: usize,
}

impl Rooms {
    pub fn new(layout: Layout) -> Self {
        let pitch = layout.tiles_across as usize + 2 + NARROW_LANES;
        Self { all: vec![0; PLANES * pitch * ((layout.tiles_down + 2) * TILE) as usize], pitch }
    }

    #[inline(always)]
    fn index(&self, room: Room, x: i32, y: i32) -> usize {
        ((y + TILE as i32) as usize * PLANES + room as usize) * self.pitch + ((x >> 5) + 1) as usize
    }

    /// The unshifted block row that holds a cell.
    #[inline(always)]
    pub fn word(&self, room: Room, x: i32, y: i32) -> u32 {
        self.all[self.index(room, x, y)]
    }

    #[inline(always)]
    pub fn is(&self, room: Room, [x, y]: [i32; 2]) -> bool {
        self.word(room, x, y) >> (x & 31) & 1 != 0
    }

    /// The cells from `x` to the end of the next block row, which are at least 33, in each of some rows from `y` down.
    #[inline(always)]
    pub fn from<const ROWS: usize>(&self, room: Room, x: i32, y: i32) -> [u64; ROWS] {
        let (mut rows, step) = ([0; ROWS], PLANES * (self.pitch as u32 as usize));
        let words = &self.all[self.index(room, x, y)..][..(ROWS - 1) * step + 2];
        for (down, row) in rows.iter_mut().enumerate() {
            let pair = &words[down * step..][..2];
            *row = (u64::from(pair[1]) << 32 | u64::from(pair[0])) >> (x & 31);
        }
        rows
    }

    /// Whether a box, with these cells at its corners, is free. It must be at most a tile wide.
    #[inline(always)]
    pub fn is_all_free(&self, [left, top]: [i32; 2], [right, bottom]: [i32; 2]) -> bool {
        // Most moves span one or two rows, and this way take the same branches.
        let mut free =
            self.from::<1>(Room::Free, left, top)[0] & self.from::<1>(Room::Free, left, bottom)[0];
        for y in top + 1..bottom {
            free &= self.from::<1>(Room::Free, left, y)[0];
        }
        !free & ((2 << (right - left)) - 1) == 0
    }

    /// Splits the rooms into rows of tiles, from the top, so that each can go to a thread.
    pub fn bands(&mut self) -> impl Iterator<Item = RoomBand<'_>> {
        let pitch = self.pitch;
        let bands = self.all.chunks_mut(PLANES * pitch * TILE as usize);
        bands.skip(1).map(move |all| RoomBand { all, pitch })
    }
}

pub struct RoomBand<'a> {
    all: &'a mut [u32],
    pitch: usize,
}

impl RoomBand<'_> {
    /// Sets the block rows from a column of tiles on, with a word for each `Room`.
    #[inline(always)]
    pub fn set<W: Word>(&mut self, column: u32, y: i32, rooms: [W; PLANES]) {
        let first = y as usize % TILE as usize * PLANES * self.pitch + column as usize + 1;
        for (plane, word) in rooms.into_iter().enumerate() {
            word.store(&mut self.all[first + plane * self.pitch..][..W::LANES]);
        }
    }
}
