//! The private cell layout, shared by the CPU's arrays and the GPU's buffers.
//!
//! Cells are bit planes, so one `u32` operation applies a rule to 32 cells of a row. A *strip* is
//! 16 cells of a row, and any two neighbouring strips make a *block row*. On the GPU a strip is a
//! `vec4<u32>` with two planes in each word, the even plane in the low half; a registry of more
//! than 16 materials adds a second `vec4` for the upper id planes. The rest of a cell's state is its
//! [payload](crate::payload).

pub mod parts;
pub mod payload;

use crate::base::limits::MAX_NEARS;
use crate::{Grid, Mass, Rect};
use payload::{Payload, SIDECAR};

/// Cells in a strip.
pub const STRIP: u32 = 16;
/// Cells along the side of a tile, the unit of sleeping, and across a block.
pub const TILE: u32 = 32;
/// Stored rows above the world and stored cells left of it, for blocks that are shifted.
pub const MARGIN: u32 = 16;

/// Plane numbers, after the four lower id planes.
pub const FROM_LEFT: usize = 4;
pub const FROM_RIGHT: usize = 5;
/// Set on a cell that moved or was made in this tick. Clear between ticks.
pub const ACTED: usize = 6;
pub const CARRIES: usize = 7;
/// The plane of each bit of the id.
pub const ID_PLANES: [usize; 8] = [0, 1, 2, 3, 8, 9, 10, 11];

/// Steps of mass in a full cell.
pub const FULL: u32 = Mass::FULL.0 as u32;

/// Some bits of one word of a [`Payload`]. The shaders get `NAME_of` and `with_NAME` for each of [`FIELDS`].
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: &'static str,
    pub word: usize,
    pub shift: u32,
    pub bits: u32,
    /// A fresh cell's value, which is stored as 0.
    pub fresh: u32,
}

pub const MASS: Field = Field { name: "mass", word: SIDECAR, shift: 0, bits: 13, fresh: FULL };
pub const TIMER: Field = Field { name: "timer", word: SIDECAR, shift: 13, bits: 16, fresh: 0 };
/// The material that a lit cell is about to become. It overwrites the timer, which that change resets.
pub const PENDING: Field = Field { name: "pending", word: SIDECAR, shift: 13, bits: 8, fresh: 0 };
/// 1 in a pool's full top that has a cell to slip in under its lid. Only the shaders set it, within a tick.
pub const LIFTS: Field = Field { name: "lifts", word: SIDECAR, shift: 31, bits: 1, fresh: 0 };
/// What a reaction needs near the cell, and is there. It is set only while reactions run, and so can share a bit with [`LIFTS`].
pub const NEARBY: Field =
    Field { name: "nearby", word: SIDECAR, shift: 29, bits: MAX_NEARS as u32, fresh: 0 };
const _: () = assert!(NEARBY.shift + NEARBY.bits <= u32::BITS);
pub const FIELDS: [Field; 5] = [MASS, TIMER, PENDING, LIFTS, NEARBY];

impl Field {
    #[inline(always)]
    pub const fn mask(self) -> u32 {
        (1 << self.bits) - 1
    }

    #[inline(always)]
    pub const fn of(self, word: u32) -> u32 {
        match word >> self.shift & self.mask() {
            0 => self.fresh,
            value => value,
        }
    }

    #[inline(always)]
    pub const fn with(self, word: u32, value: u32) -> u32 {
        let stored = if value == self.fresh { 0 } else { value };
        word & !(self.mask() << self.shift) | stored << self.shift
    }

    #[inline(always)]
    pub const fn read(self, payload: Payload) -> u32 {
        self.of(payload[self.word])
    }

    #[inline(always)]
    pub const fn write(self, mut payload: Payload, value: u32) -> Payload {
        payload[self.word] = self.with(payload[self.word], value);
        payload
    }
}

/// The sizes of one world's arrays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    pub width: u32,
    pub height: u32,
    /// One more than covers the world: a tile owns the shifted blocks over its top left corner.
    pub tiles_across: u32,
    pub tiles_down: u32,
    /// Whether ids need the upper four planes.
    pub wide: bool,
}

impl Layout {
    pub fn new(grid: Grid, materials: usize) -> Self {
        Self {
            width: grid.width(),
            height: grid.height(),
            tiles_across: grid.width().div_ceil(TILE) + 1,
            tiles_down: grid.height().div_ceil(TILE) + 1,
            wide: Self::is_wide(materials),
        }
    }

    pub fn is_wide(materials: usize) -> bool {
        materials > 16
    }

    /// How many materials its planes can tell apart.
    pub fn material_ids(self) -> usize {
        if self.wide { 256 } else { 16 }
    }

    pub fn planes(self) -> usize {
        if self.wide { 12 } else { 8 }
    }

    /// Stored rows. Row `y` is stored at `y + MARGIN`.
    pub fn rows(self) -> u32 {
        MARGIN + self.tiles_down * TILE
    }

    /// Strips in a row of the GPU's buffer, where cell `x` is in strip `(x + MARGIN) / STRIP`.
    /// Each word of its payload is at `y * width + x` in that word's array.
    pub fn strips_across(self) -> u32 {
        self.tiles_across * 2 + 2
    }

    /// `vec4`s in a strip on the GPU.
    pub fn vecs_per_strip(self) -> u32 {
        1 + u32::from(self.wide)
    }

    /// Words in all the GPU's strips.
    pub fn strip_words(self) -> u32 {
        self.rows() * self.strips_across() * self.vecs_per_strip() * 4
    }

    /// Words in a grid with a bit for each tile.
    pub fn tile_words(self) -> u32 {
        self.tiles_across.div_ceil(32) * self.tiles_down
    }

    pub fn tiles(self) -> u32 {
        self.tiles_across * self.tiles_down
    }

    /// The unshifted block rows in the world.
    pub fn block_rows(self) -> u32 {
        self.width.div_ceil(TILE) * self.height
    }

    /// The block rows in the world and in a margin of a tile all round it.
    pub fn rooms(self) -> u32 {
        (self.tiles_across + 2) * (self.tiles_down + 2) * TILE
    }

    /// The nodes of flight in a row, with a tile's worth to spare.
    pub fn nodes_across(self) -> u32 {
        (self.tiles_across + 1) * NODES_PER_TILE
    }

    /// All of them, with a spare row above and two below.
    pub fn nodes(self) -> u32 {
        self.nodes_across() * (self.tiles_down * NODES_PER_TILE + 3)
    }

    /// Every cell. Here and in all passes, cells count from the top left of a window, wherever that is.
    #[inline(always)]
    pub fn bounds(self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// A tile's cells, clipped to the world.
    pub fn tile_rect(self, x: u32, y: u32) -> Rect {
        let tile = Rect::new((x * TILE) as i32, (y * TILE) as i32, TILE, TILE);
        tile.intersection(self.bounds())
    }

    /// Which cells of the block row that starts at (`x`, `y`) are in the world.
    #[inline(always)]
    pub fn inside(self, x: i32, y: i32) -> u32 {
        if y as u32 >= self.height {
            return 0;
        }
        bits_below(self.width as i32 - x) & !bits_below(-x)
    }
}

/// A word with the lowest `count` bits set, for any `count`.
#[inline(always)]
pub fn bits_below(count: i32) -> u32 {
    ((1u64 << count.clamp(0, 32)) - 1) as u32
}

/// The positions of a word's set bits, lowest first.
#[inline(always)]
pub fn ones(mut word: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros());
        word &= word.wrapping_sub(1);
        bit
    })
}

/// Cells along the side of a node, and nodes along the side of a tile.
pub const NODE: i32 = 4;

pub const NODES_PER_TILE: u32 = TILE / NODE as u32;
