//! Where there is room to fly, as a bit for each cell. All is zero outside the world, and outside the
//! tiles that are aloft.

use crate::layout::{Layout, TILE};
use bytemuck::{Pod, Zeroable};

/// The room in one block row, as masks with a bit for each cell.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Room {
    /// The cells that a flyer can pass through: air, gas and fire.
    pub free: u32,
    /// The cells that are not static.
    pub loose: u32,
    /// The cells that hold a liquid with inertia.
    pub wet: u32,
}

impl Room {
    pub const OPEN: Self = Self { free: u32::MAX, loose: u32::MAX, wet: 0 };

    /// Returns the masks without their first `cells` bits.
    #[inline(always)]
    pub fn shifted(self, cells: usize) -> Self {
        Self { free: self.free >> cells, loose: self.loose >> cells, wet: self.wet >> cells }
    }
}

#[derive(Default)]
pub struct Rooms {
    /// A `Room` for each block row, with a margin of one tile all round.
    all: Vec<Room>,
    pitch: usize,
}

impl Rooms {
    pub fn new(layout: Layout) -> Self {
        Self {
            all: bytemuck::zeroed_vec(layout.rooms() as usize),
            pitch: layout.tiles_across as usize + 2,
        }
    }

    #[inline(always)]
    fn index(&self, x: i32, y: i32) -> usize {
        (y + TILE as i32) as usize * self.pitch + (x + TILE as i32) as usize / TILE as usize
    }

    #[inline(always)]
    pub fn is_free(&self, x: i32, y: i32) -> bool {
        self.all[self.index(x, y)].free >> (x & 31) & 1 != 0
    }

    /// Whether a box, with these cells at its corners, is known to be free. A quick test for most moves.
    #[inline(always)]
    pub fn is_all_free(&self, [left, top]: [i32; 2], [right, bottom]: [i32; 2]) -> bool {
        if left >> 5 != right >> 5 {
            return false;
        }
        let (mut free, mut at, last) = (u32::MAX, self.index(left, top), self.index(left, bottom));
        while at <= last {
            (free, at) = (free & self.all[at].free, at + self.pitch);
        }
        !free & u32::MAX << (left & 31) & u32::MAX >> (31 - (right & 31)) == 0
    }

    #[inline(always)]
    pub fn is_loose(&self, x: i32, y: i32) -> bool {
        self.all[self.index(x, y)].loose >> (x & 31) & 1 != 0
    }

    /// Whether none of the 5×5 cells from this one on is static. A quick test for most stencils.
    #[inline(always)]
    pub fn is_square_loose(&self, [x, y]: [i32; 2]) -> bool {
        let rows = &self.all[self.index(x, y)..][..4 * self.pitch + 2];
        let all = |tile: usize| {
            (0..5).fold(u32::MAX, |all, row| all & rows[row * self.pitch + tile].loose)
        };
        let next = if x & 31 > 27 { all(1) } else { 0 };
        (u64::from(next) << 32 | u64::from(all(0))) >> (x & 31) & 31 == 31
    }

    /// The 32 cells from (`x`, `y`) on, for any `x`.
    #[inline(always)]
    pub fn from(&self, x: i32, y: i32) -> Room {
        let (left, right) = (self.all[self.index(x, y)], self.all[self.index(x, y) + 1]);
        let join = |a: u32, b: u32| ((u64::from(b) << 32 | u64::from(a)) >> (x & 31)) as u32;
        Room {
            free: join(left.free, right.free),
            loose: join(left.loose, right.loose),
            wet: join(left.wet, right.wet),
        }
    }

    /// Splits the rooms into rows of tiles, from the top, so that each can go to a thread.
    pub fn bands(&mut self) -> impl Iterator<Item = RoomBand<'_>> {
        let pitch = self.pitch;
        self.all.chunks_mut(pitch * TILE as usize).skip(1).map(move |all| RoomBand { all, pitch })
    }
}

pub struct RoomBand<'a> {
    all: &'a mut [Room],
    pitch: usize,
}

impl RoomBand<'_> {
    #[inline(always)]
    pub fn set(&mut self, column: u32, y: i32, room: Room) {
        self.all[y as usize % TILE as usize * self.pitch + column as usize + 1] = room;
    }
}
