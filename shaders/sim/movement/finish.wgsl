// Ends a tick: turns what acted into flags.

#import engine/blocks
#import storage/flags
#buffer strips: array<vec4<u32>>

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn finish(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share(tile, id.y);
    let x = rows.x;
    var stirring = 0u;
    var y = rows.top;
    while y < rows.bottom {
        var changed = 0u;
        let chunk_bottom = min(rows.bottom, i32((u32(y) / sizes.chunk_size + 1u) * sizes.chunk_size));
        for (; y < chunk_bottom; y++) {
            changed |= take_acted(strip_index(x, y)) | (take_acted(strip_index(x + i32(STRIP), y)) << STRIP);
        }
        flag_chunks(sizes.visual, x, y - 1, changed);
        stirring |= changed;
    }
    if stirring != 0u {
        stir(x, rows.top);
    }
}

// Clears and returns one strip's acted plane, and clears the marks of its displaced cells.
fn take_acted(at: u32) -> u32 {
    let sources = strips[at][FROM_LEFT / 2u];
    let acted_and_carries = strips[at][ACTED / 2u];
    if (acted_and_carries & 0xffffu) != 0u {
        strips[at][FROM_LEFT / 2u] = sources & ~((sources << 16u) | (sources >> 16u));
        strips[at][ACTED / 2u] = acted_and_carries & 0xffff0000u;
    }
    return acted_and_carries & 0xffffu;
}
