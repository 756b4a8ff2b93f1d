// What the pool passes keep for each tile: some masks for each row, two notes, then a record
// for each pool that is rooted there. The twin of the structs in `src/cpu/pools/mod.rs`.

@group(0) @binding(6) var<storage, read_write> pools: array<atomic<u32>>;

// The cells that belong to a pool.
const MEMBERS = 0u;
// The first cell of each run of one material.
const STARTS = 1u;
// Members with a member of the same pool behind them.
const LINKS = 2u;
// Members with another material behind them: the ends of columns.
const TOPS = 3u;
// Tops that can rise.
const FREE = 4u;
// The materials of the first and last cell, where they are members, a byte each.
const ENDS = 5u;
// Two masks, for left and right: the members that lie on another material, until `pool_join` keeps
// only those with a step down.
const STEPS = 6u;
// The free tops that have a lid to lift.
const LIDDED = 8u;

// The rows whose STEPS have been narrowed and are not empty.
const STEPPED_ROWS = 0u;
// In the tile that stands for a lake: 1 if it is in flood.
const FLOODED = 1u;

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
// Inverted, so that it can start at 0.
const LOWEST = 9u;

fn tile_at(x: i32, y: i32) -> u32 {
    return (u32(y) / TILE) * TILES_ACROSS + u32(x) / TILE;
}

fn mask_index(mask: u32, x: i32, y: i32) -> u32 {
    return tile_at(x, y) * POOL_TILE_WORDS + mask * TILE + u32(y) % TILE;
}

// A tile's notes, and from TILE_NOTES on its records.
fn tile_word(number: u32, word: u32) -> u32 {
    return number * POOL_TILE_WORDS + ROW_MASKS * TILE + word;
}

fn row_mask(mask: u32, x: i32, y: i32) -> u32 {
    return atomicLoad(&pools[mask_index(mask, x, y)]);
}

// The node of a run that starts here. For gases the world is upside down.
fn node_at(x: i32, y: i32) -> u32 {
    return cell_index(x, select(y, i32(HEIGHT) - 1 - y, rising()));
}

// The node of the run that holds a member.
fn run_of(starts: u32, x: i32, y: i32) -> u32 {
    return node_at(x - i32(countLeadingZeros(starts << (31u - u32(x) % TILE))), y);
}

fn runs_of(a: vec2<i32>, b: vec2<i32>) -> vec2<u32> {
    return vec2(run_of(row_mask(STARTS, a.x, a.y), a.x, a.y), run_of(row_mask(STARTS, b.x, b.y), b.x, b.y));
}

fn tiles_of(a: vec2<i32>, b: vec2<i32>) -> vec2<u32> {
    return vec2(tile_node(tile_at(a.x, a.y)), tile_node(tile_at(b.x, b.y)));
}

fn ahead(y: i32) -> i32 {
    return 2 * y - behind(y);
}

fn behind(y: i32) -> i32 {
    return y + select(-1, 1, rising());
}
