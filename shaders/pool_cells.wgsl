// Reads and writes one cell, for passes in which other threads have the rest of its strip.

@group(0) @binding(1) var<storage, read_write> strips: array<atomic<u32>>;

// A cell's bits, in their places in its strip's words. Air is all zero.
struct Loose {
    id: vec4<u32>,
    source: u32,
    sidecar: u32,
}

fn both_planes(x: i32) -> u32 {
    return 0x10001u << (u32(x) % STRIP);
}

fn read(x: i32, y: i32) -> Loose {
    let at = 4u * strip_index(x, y);
    var id = vec4(atomicLoad(&strips[at]), atomicLoad(&strips[at + 1u]), 0u, 0u);
    if WIDE {
        id = vec4(id.xy, atomicLoad(&strips[at + 4u]), atomicLoad(&strips[at + 5u]));
    }
    return Loose(id & vec4(both_planes(x)), atomicLoad(&strips[at + 2u]) & both_planes(x), sidecars[cell_index(x, y)]);
}

// Replaces the `old` cell, and sets the flags. The acted plane stays as it is.
fn put(x: i32, y: i32, old: Loose, cell: Loose) {
    let at = 4u * strip_index(x, y);
    let id = old.id ^ cell.id;
    flip(at, id.x);
    flip(at + 1u, id.y);
    flip(at + 2u, old.source ^ cell.source);
    flip(at + 3u, both_planes(x) & 0xffff0000u & when((old.sidecar == 0u) != (cell.sidecar == 0u)));
    if WIDE {
        flip(at + 4u, id.z);
        flip(at + 5u, id.w);
    }
    sidecars[cell_index(x, y)] = cell.sidecar;
    flag_chunk(VISUAL, x, y);
    stir(x, y);
}

fn flip(at: u32, bits: u32) {
    if bits != 0u {
        atomicXor(&strips[at], bits);
    }
}

// `pool_level` sets this in the sidecar of a full top that has a cell to slip in under its lid.
// The rest of the sidecar is then the new cell's.
const LIFTS = 1u << PENDING_SHIFT;
