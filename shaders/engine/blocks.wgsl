// Gives each thread its share of the list that this pass runs over. Along x, neighbouring threads take
// neighbouring items, so that loads coalesce.

#import layout/mod
#import engine/gpu/lists
#buffer list: array<u32>

const NO_ITEM = ALL;

fn listed(index: u32) -> u32 {
    let item = list[min(2u * HEADER_WORDS + index, arrayLength(&list) - 1u)];
    return select(NO_ITEM, item, index < list[header(0u) + LENGTH]);
}

// The top left cell of a tile's block in this pass.
fn corner(tile: u32) -> vec2<i32> {
    return tile_corner(tile) - vec2<i32>(vec2(params.shift_x, params.shift_y));
}

// Some block rows, from `top` up to `bottom`.
struct Share {
    x: i32,
    top: i32,
    bottom: i32,
}

// One thread's rows, of THREADS_PER_TILE that share a block. Those below the world are left out.
fn share(tile: u32, thread: u32) -> Share {
    return share_among(THREADS_PER_TILE, tile, thread);
}

fn share_among(threads: u32, tile: u32, thread: u32) -> Share {
    let top = corner(tile).y + i32(thread * (TILE / threads));
    return Share(corner(tile).x, top, min(top + i32(TILE / threads), i32(sizes.height)));
}

// The same rows, as a bit for each row of the block.
fn share_bits(thread: u32) -> u32 {
    return bits_below(i32(TILE / THREADS_PER_TILE)) << (thread * (TILE / THREADS_PER_TILE));
}
