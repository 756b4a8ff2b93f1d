// Moves single cells, for passes in which other threads have the rest of their strips.

#import storage/colors
#import storage/flags
#import storage/grain
#import layout/write_payload
#buffer strips: array<atomic<u32>>

// A cell's bits in the two planes of one of its strip's words.
fn two_bits(x: i32, y: i32, word: u32) -> u32 {
    let planes = atomicLoad(&strips[4u * strip_index(x, y) + word]) >> (u32(x) % STRIP);
    return (planes & 1u) | ((planes >> 15u) & 2u);
}

fn flip_two_bits(x: i32, y: i32, word: u32, bits: u32) {
    if (bits & 3u) != 0u {
        atomicXor(&strips[4u * strip_index(x, y) + word], ((bits & 1u) | ((bits & 2u) << 15u)) << (u32(x) % STRIP));
    }
}

// A flow source as a heading, and the reverse.
fn opposite(side: u32) -> u32 {
    return ((side & 1u) << 1u) | (side >> 1u);
}

fn grain_at(x: i32, y: i32) -> Grain {
    var id = two_bits(x, y, 0u) | (two_bits(x, y, 1u) << 2u);
    if WIDE {
        id |= (two_bits(x, y, 4u) << 4u) | (two_bits(x, y, 5u) << 6u);
    }
    let payload = load_sidecar(cell_index(x, y)) | load_dense(cell_index(x, y));
    return Grain(id, opposite(two_bits(x, y, 2u)), payload & Payload(when(id != 0u)));
}

// Replaces the `old` cell, and sets the flags. The acted plane stays as it is.
fn replace(x: i32, y: i32, old: Grain, grain: Grain) {
    put(x, y, old, grain);
    flag_cell(x, y);
}

fn flag_cell(x: i32, y: i32) {
    flag_chunk(sizes.visual, x, y);
    stir(x, y);
}

// The same, for a caller that sees to the flags.
fn put(x: i32, y: i32, old: Grain, grain: Grain) {
    let id = old.id ^ grain.id;
    flip_two_bits(x, y, 0u, id);
    flip_two_bits(x, y, 1u, id >> 2u);
    flip_two_bits(x, y, 2u, opposite(old.heading ^ grain.heading));
    flip_two_bits(x, y, 3u, u32(carries_sidecar(old.payload) != carries_sidecar(grain.payload)) << 1u);
    if WIDE {
        flip_two_bits(x, y, 4u, id >> 4u);
        flip_two_bits(x, y, 5u, id >> 6u);
    }
    store_sidecar(cell_index(x, y), grain.payload);
    store_dense(cell_index(x, y), grain.payload);
}
