// Where a cell's state is stored. Names in capitals come from `src/engine/gpu/generated.rs`, and `sizes` from
// `src/engine/gpu/sizes.rs`.

#import generated/numbers
#import generated/sizes
#import rules/word
#uniform sizes: Sizes

// Passes count cells from the top left of a window, wherever that is.
fn in_plane(x: i32, y: i32) -> vec2<i32> {
    return sizes.origin + vec2(x, y);
}

// Which cells of the block row that starts at (x, y) are in the world.
fn inside(x: i32, y: i32) -> u32 {
    return when(u32(y) < sizes.height) & bits_below(i32(sizes.width) - x) & ~bits_below(-x);
}

fn strip_index(x: i32, y: i32) -> u32 {
    return (u32(y + i32(MARGIN)) * sizes.strips_across + u32(x + i32(MARGIN)) / STRIP) * VECS_PER_STRIP;
}

fn cell_index(x: i32, y: i32) -> u32 {
    return u32(y) * sizes.width + u32(x);
}

// Every other strip is adjacent, so that neighbouring blocks read neighbouring words.
fn lookout_index(x: i32, y: i32) -> u32 {
    let strip = u32(x + i32(MARGIN)) / STRIP;
    return u32(y + i32(MARGIN)) * sizes.strips_across + (strip & 1u) * (sizes.strips_across / 2u) + strip / 2u;
}

// A word for each block row, which one pass hands over to the next.
fn handover_index(x: i32, y: i32) -> u32 {
    return u32(y + i32(MARGIN)) * (sizes.tiles_across + 1u) + u32(x + i32(TILE)) / TILE;
}

// In a list, a tile is its column, with its row in the upper half.
fn tile_number(tile: u32) -> u32 {
    return (tile >> 16u) * sizes.tiles_across + (tile & 0xffffu);
}

fn tile_of_number(number: u32) -> u32 {
    return (number % sizes.tiles_across) | ((number / sizes.tiles_across) << 16u);
}

fn tile_corner(tile: u32) -> vec2<i32> {
    return vec2<i32>(vec2(tile & 0xffffu, tile >> 16u) * TILE);
}
