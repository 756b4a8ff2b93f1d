// What the pool passes keep for each tile: six masks for each row, then a record for each pool that
// is rooted there. The twin of the structs in `src/cpu/pools/mod.rs`.

@group(0) @binding(6) var<storage, read_write> pools: array<atomic<u32>>;

// The cells that belong to a pool.
const MEMBERS = 0u;
// The first cell of each run of one material.
const STARTS = 1u;
// Members with a member of the same pool behind them.
const LINKS = 2u;
// Members with another material behind them: the ends of columns.
const TOPS = 3u;
// Tops with air behind them.
const FREE = 4u;
// The materials of the first and last cell, where they are members, a byte each.
const ENDS = 5u;

// How many surface cells there are, with UNEVEN and CROWDED in the top bits.
const COUNT = 0u;
// The surface's heights summed, as whole rows and as mass.
const ROWS = 1u;
const MASS = 2u;
const HIGHEST = 3u;
// Two words each, for givers and takers: what they bid in all, and the key of a large bidder.
const TOTAL = 4u;
const OWNER = 6u;
// What the side with the greater total moves, once scaled down.
const SHARED = 8u;

fn mask_index(mask: u32, x: i32, y: i32) -> u32 {
    return ((u32(y) / TILE) * TILES_ACROSS + u32(x) / TILE) * POOL_TILE_WORDS + mask * TILE + u32(y) % TILE;
}

fn row_mask(mask: u32, x: i32, y: i32) -> u32 {
    return atomicLoad(&pools[mask_index(mask, x, y)]);
}

// The node of the run that holds a member.
fn run_of(starts: u32, x: i32, y: i32, bit: u32) -> u32 {
    return cell_index(x + i32(firstLeadingBit(starts & bits_below(i32(bit) + 1))), y);
}

fn behind(y: i32) -> i32 {
    return y + select(-1, 1, rising());
}
