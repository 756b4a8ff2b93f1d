// Lists the tiles that are aloft: those within one of a flyer or a source of unrest. A thread takes 32
// tiles of a row.

#import gpu/append
#import gpu/ledger

@compute @workgroup_size(THREADS_PER_GROUP)
fn list_aloft(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x == 0u {
        atomicStore(&filled[header(1u) + GROUPS], 0u);
        atomicStore(&filled[header(1u) + LENGTH], 0u);
        // Eight workgroups share each 32 tiles: by their nodes, or else by their rows.
        atomicStore(&filled[header(0u) + 1u], 8u);
        atomicStore(&filled[header(0u) + 2u], 1u);
    }
    if id.x >= TILE_WORDS {
        return;
    }
    let column = id.x % TILE_PITCH;
    let row = id.x / TILE_PITCH;
    var near = 0u;
    for (var y = max(row, 1u) - 1u; y < min(row + 2u, TILES_DOWN); y++) {
        let middle = busy(column, y);
        near |= middle | (middle << 1u) | (middle >> 1u) | (busy(column - 1u, y) >> 31u) | (busy(column + 1u, y) << 31u);
    }
    near &= bits_below(i32(TILES_ACROSS - 32u * column));
    if near == 0u {
        return;
    }
    for (var place = reserve(countOneBits(near)); near != 0u; near &= near - 1u) {
        set_item(place, (32u * column + firstTrailingBit(near)) | (row << 16u));
        place++;
    }
}

fn busy(column: u32, row: u32) -> u32 {
    if column >= TILE_PITCH {
        return 0u;
    }
    return atomicLoad(&ledger[BUSY + row * TILE_PITCH + column]);
}
