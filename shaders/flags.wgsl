// What changed, and the lists of tiles that passes run over. The twin of `src/bitmap/flags.rs`.
// `src/gpu/map.rs` says where each part of the buffer starts.

@group(0) @binding(4) var<storage, read_write> flags: array<atomic<u32>>;

// The tiles stirred `age` ticks before this one. Three grids take turns.
fn stirred(age: u32) -> u32 {
    return STIRRED + ((tick.round + 3u - age) % 3u) * TILE_WORDS;
}

fn flag_tile(grid: u32, x: i32, y: i32) {
    let column = u32(x) / TILE;
    atomicOr(&flags[grid + (u32(y) / TILE) * TILE_PITCH + column / 32u], 1u << (column & 31u));
}

// Keeps the surroundings of a cell in the world awake.
fn stir(x: i32, y: i32) {
    flag_tile(stirred(0u), x, y);
    flag_tile(UNREAD, x, y);
}

fn flag_chunk(grid: u32, x: i32, y: i32) {
    let chunk = u32(x) / CHUNK_SIZE;
    atomicOr(&flags[grid + (u32(y) / CHUNK_SIZE) * CHUNK_PITCH + chunk / 32u], 1u << (chunk & 31u));
}

// Flags the chunks of some `cells` of the block row that starts at (x, y).
fn flag_chunks(grid: u32, x: i32, y: i32, cells: u32) {
    var left = cells;
    while left != 0u {
        let first = x + i32(firstTrailingBit(left));
        flag_chunk(grid, first, y);
        left &= ~bits_below(i32((u32(first) / CHUNK_SIZE + 1u) * CHUNK_SIZE) - x);
    }
}

// Notes that static cells of an unshifted block row appeared, vanished or changed.
fn rebuild(x: i32, y: i32, cells: u32) {
    if cells != 0u {
        flag_chunks(DIRTY, x, y, cells);
        flag_tile(UNREAD_STATIC, x, y);
    }
}

// Asks a later pass to visit `place` on a row or column. Two words at `calls` hold the first and
// last place, and are zero while there is none. Returns whether this call is the line's first.
fn call(calls: u32, place: i32) -> bool {
    atomicMax(&flags[calls], ~u32(place));
    return atomicMax(&flags[calls + 1u], u32(place) + 1u) == 0u;
}

// Takes a line's first and last call. Both are -1 if it has none.
fn answer(calls: u32) -> vec2<i32> {
    return vec2(i32(~atomicExchange(&flags[calls], 0u)), i32(atomicExchange(&flags[calls + 1u], 0u)) - 1);
}

// A tile in a list is its column, with its row in the upper half.
const NO_TILE = ALL;

fn listed(list: u32, count: u32, index: u32) -> u32 {
    return select(NO_TILE, atomicLoad(&flags[list + min(index, TILES - 1u)]), index < atomicLoad(&flags[count]));
}

fn awake_tile(index: u32) -> u32 {
    return listed(AWAKE_LIST, AWAKE_COUNT + (tick.round & 1u), index);
}

fn tile_number(tile: u32) -> u32 {
    return (tile >> 16u) * TILES_ACROSS + (tile & 0xffffu);
}

// The top left cell of a tile's block in this pass.
fn corner(tile: u32) -> vec2<i32> {
    return vec2<i32>(vec2(tile & 0xffffu, tile >> 16u) * TILE) - vec2<i32>(vec2(tick.shift_x, tick.shift_y));
}
