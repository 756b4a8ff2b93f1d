// The unit of cost in benchmarks: one load and one store of a word for each cell of a square.

@group(0) @binding(0) var<storage, read_write> cells: array<u32>;

@compute @workgroup_size(64)
fn by_cell(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < SIDE {
        cells[id.y * SIDE + id.x] ^= 0x9e3779b9u;
    }
}

@compute @workgroup_size(64)
fn by_column(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < SIDE {
        for (var y = id.y * 32u; y < min(id.y * 32u + 32u, SIDE); y++) {
            cells[y * SIDE + id.x] ^= 0x9e3779b9u;
        }
    }
}
