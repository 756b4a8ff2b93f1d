// What changed, and what one pass asks of a later one. `src/engine/gpu/sizes.rs` says where each part of the
// buffer starts.

#import layout/mod
#import engine/params
#buffer flags: array<atomic<u32>>

// The tiles stirred `age` ticks before this one. Three grids take turns.
fn stirred(age: u32) -> u32 {
    return sizes.stirred + ((params.serial + 3u - age) % 3u) * sizes.tile_words;
}

// This tick's fuses, or the last and the next tick's if `other` is 1.
fn fuses(other: u32) -> u32 {
    return sizes.fuses + ((params.serial + other) & 1u) * sizes.tiles;
}

fn flag_tile(grid: u32, x: i32, y: i32) {
    let column = u32(x) / TILE;
    atomicOr(&flags[grid + (u32(y) / TILE) * sizes.tile_pitch + column / 32u], 1u << (column & 31u));
}

// Keeps the surroundings of a cell in the world awake.
fn stir(x: i32, y: i32) {
    flag_tile(stirred(0u), x, y);
    flag_tile(sizes.unread, x, y);
}

fn flag_chunk(grid: u32, x: i32, y: i32) {
    let chunk = u32(x) / sizes.chunk_size;
    atomicOr(&flags[grid + (u32(y) / sizes.chunk_size) * sizes.chunk_pitch + chunk / 32u], 1u << (chunk & 31u));
}

// Flags the chunks of some `cells` of the block row that starts at (x, y).
fn flag_chunks(grid: u32, x: i32, y: i32, cells: u32) {
    var left = cells;
    while left != 0u {
        let first = x + i32(firstTrailingBit(left));
        flag_chunk(grid, first, y);
        left &= ~bits_below(i32((u32(first) / sizes.chunk_size + 1u) * sizes.chunk_size) - x);
    }
}

// Notes that static cells of a row, all in one tile, appeared, vanished or changed.
fn rebuild(x: i32, y: i32, cells: u32) {
    if cells != 0u {
        flag_chunks(sizes.dirty, x, y, cells);
        flag_tile(sizes.unread_static, x, y);
    }
}

// Asks a later pass to visit `place` on a row or column. Two words at `calls` hold the first and
// last place, and are zero while there is none. Returns whether this call is the line's first.
fn call(calls: u32, place: i32) -> bool {
    atomicMax(&flags[calls], ~u32(place));
    return atomicMax(&flags[calls + 1u], u32(place) + 1u) == 0u;
}

// The first and last place that a line was called to. Both are -1 if there is none.
struct Calls {
    first: i32,
    last: i32,
}

// Takes a line's calls.
fn answer(calls: u32) -> Calls {
    return Calls(i32(~atomicExchange(&flags[calls], 0u)), i32(atomicExchange(&flags[calls + 1u], 0u)) - 1);
}
