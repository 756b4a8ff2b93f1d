// Lists the tiles that are aloft: those within one of a flyer or a source of unrest.

#import engine/gpu/append
#import sim/flight/gpu_ledger

@compute @workgroup_size(THREADS_PER_GROUP)
fn list_aloft(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x == 0u {
        atomicStore(&filled[header(1u) + GROUPS], 0u);
        atomicStore(&filled[header(1u) + LENGTH], 0u);
        // Several workgroups share each group of tiles: by their nodes, or else by their rows.
        atomicStore(&filled[header(0u) + 1u], ALOFT_DEPTH);
        atomicStore(&filled[header(0u) + 2u], 1u);
    }
    let word = id.x / THREADS_PER_WORD;
    if word >= sizes.tile_words {
        return;
    }
    let column = word % sizes.tile_pitch;
    let row = word / sizes.tile_pitch;
    var near = 0u;
    for (var y = max(row, 1u) - 1u; y < min(row + 2u, sizes.tiles_down); y++) {
        let middle = busy(column, y);
        near |= middle | (middle << 1u) | (middle >> 1u) | (busy(column - 1u, y) >> 31u) | (busy(column + 1u, y) << 31u);
    }
    near &= bits_below(i32(sizes.tiles_across - 32u * column)) & part_of_word(id.x);
    if near == 0u {
        return;
    }
    for (var place = reserve(countOneBits(near)); near != 0u; near &= near - 1u) {
        set_item(place, (32u * column + firstTrailingBit(near)) | (row << 16u));
        place++;
    }
}

fn busy(column: u32, row: u32) -> u32 {
    return atomicLoad(&ledger[sizes.busy + row * sizes.tile_pitch + min(column, sizes.tile_pitch - 1u)]) & when(column < sizes.tile_pitch);
}
