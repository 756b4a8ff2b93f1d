//! The numbers that both backends' pool passes share.

use crate::engine::feature::constants;
use crate::layout::FULL;

/// A pool whose columns all end within this of their mean is level, and can sleep.
pub const DEAD_BAND: u32 = FULL / 32;
/// The mass that any column may take in a round, however shallow its gap. The lowest may take a full cell.
pub const LEAST_RISE: u32 = FULL / 8;
/// Rows from a pool's highest surface down to a stair in its bed, from which on it is a flood.
/// With fewer, a river now and then counts as one.
pub const FLOOD_HEAD: u32 = 24;
/// Rows that a lid and the air beyond it may take up. Each row of a tile may look this far, which
/// has to fit in the loops that a driver allows.
pub const MAX_LID: u32 = 1024;
/// The most records for pools whose first surface cell is in one tile. Only a sponge has more pools, and the rest
/// move by local rules only.
pub const RECORDS_PER_TILE: u32 = 76;
/// A pool with more surface cells, or a greater total of bids, would overflow 32-bit sums, and
/// moves by local rules only.
pub const MAX_SURFACE: u32 = (1 << 17) - 1;
pub const MAX_TOTAL: u32 = 1 << 30;
/// How far below the lesser total the scaled side aims, so that rounding seldom overshoots.
pub const SHARE_MARGIN: u32 = 64;

/// The bits of a union-find key that hold the node's index.
pub const NODE_MASK: u32 = (1 << 29) - 1;
/// Set in the key of a run with no surface, so that a run with one becomes the pool's root.
pub const NO_SURFACE: u32 = 1 << 29;
/// Set in a root whose other bits hold the number of its record.
pub const HAS_RECORD: u32 = 1 << 30;

/// Words that the pool passes keep for each row of a tile, for the tile, and for each pool.
pub const POOL_ROW_WORDS: u32 = 9;

pub const TILE_HEADER_WORDS: u32 = 5;

pub const RECORD_WORDS: u32 = 10;

/// The words of a pool's `Carried`, which only a world with heat keeps.
pub const CARRIED_WORDS: u32 = 4;

pub const POOL_TILE_WORDS: u32 = TILE_HEADER_WORDS + RECORDS_PER_TILE * RECORD_WORDS;

/// The numbers that the shaders share with their twins.
pub fn wgsl_constants() -> String {
    [
        constants!("u": DEAD_BAND, LEAST_RISE, FLOOD_HEAD, MAX_LID, RECORDS_PER_TILE, MAX_SURFACE),
        constants!("u": MAX_TOTAL, SHARE_MARGIN, NODE_MASK, HAS_RECORD, NO_SURFACE),
        constants!("u": TILE_HEADER_WORDS, RECORD_WORDS, POOL_TILE_WORDS, CARRIED_WORDS),
    ]
    .concat()
}
