// Copies tiles of a CPU world into one of the buffers that drawing reads: a workgroup to each tile, and a
// thread to each row. No two tiles overlap.

struct Parcel {
    // The words from one row of the buffer to the next, and from one tile here to the next.
    pitch: u32,
    stride: u32,
    // Each is where its first row goes, the words in a row, the rows, and then those.
    tiles: array<u32>,
}

@group(0) @binding(0) var<storage, read> parcel: Parcel;
@group(0) @binding(1) var<storage, read_write> cells: array<u32>;

@compute @workgroup_size(32)
fn display(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) row: u32) {
    let tile = group.x * parcel.stride;
    let words = parcel.tiles[tile + 1u];
    for (var i = 0u; i < words && row < parcel.tiles[tile + 2u]; i++) {
        cells[parcel.tiles[tile] + row * parcel.pitch + i] = parcel.tiles[tile + 3u + row * words + i];
    }
}
