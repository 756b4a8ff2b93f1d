// Copies the tiles that leave into the packet, and leaves zeros. A workgroup takes a tile, and a thread one
// of its rows. A job is the tile, and where it goes: its rows, and then an array for each word that the world stores.

#import sim/bodies/owners
#import storage/lookouts
#import sim/paint/gpu_edits
#import engine/moves
#buffer packet: array<u32>

@compute @workgroup_size(TILE)
fn take_tiles(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) row: u32) {
    let job = params.first_job + 3u * group.x;
    let at = tile_corner(edits[job]) + vec2(0, i32(row));
    let start = edits[job + 1u];
    let cells = load(at.x, at.y);
    let marks = vec4(cells.from_left, cells.from_right, 0u, cells.carries);
    for (var i = 0u; i < 4u; i++) {
        let to = start + row * ROW_WORDS + i;
        packet[to] = cells.low[i];
        packet[to + 4u] = marks[i];
        packet[to + 8u] = cells.high[i];
    }
    for (var word = 0u; word < PAYLOAD_WORDS; word++) {
        for (var left = holders(cells, word); left != 0u; left &= left - 1u) {
            let bit = firstTrailingBit(left);
            let source = word_index(word, cell_index(at.x, at.y) + bit);
            packet[start + TILE * (ROW_WORDS + TILE * sizes.word_slots[word] + row) + bit] = payloads[source];
            payloads[source] = 0u;
        }
    }
    store(at.x, at.y, Cells());
    // The next tile's thread may write the last of these too, and also writes zero.
    for (var x = at.x; x <= at.x + i32(TILE); x += i32(STRIP)) {
        lookouts[lookout_index(x, at.y)] = 0u;
    }
    // A world with no bodies has no owners.
    if in_bodies(cells) != 0u {
        owners[stamped_index(at)] = 0u;
    }
}
