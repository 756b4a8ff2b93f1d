// Fills in the tiles that `gather` found room for: a workgroup to each slot, and a thread to each row.

#import engine/gpu/packet
#import engine/cells
#import storage/grain
#buffer packet: array<u32>

@compute @workgroup_size(TILE)
fn copy_tiles(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) row: u32) {
    let whole = group.x >= request.room[STATIC_TILES];
    let part = select(STATIC_TILES, WHOLE_TILES, whole);
    let slot = group.x - select(0u, request.room[STATIC_TILES], whole);
    if slot >= packet[part] {
        return;
    }
    let start = tile_start(part, slot);
    let at = tile_corner(packet[start]) + vec2(0, i32(row));
    for (var i = 0u; i < 2u * VECS_PER_STRIP; i++) {
        let words = strips[strip_index(at.x, at.y) + i];
        let to = start + 1u + 4u * (row * 2u * VECS_PER_STRIP + i);
        packet[to] = words[0];
        packet[to + 1u] = words[1];
        packet[to + 2u] = words[2];
        packet[to + 3u] = words[3];
    }
    let cells = load(at.x, at.y);
    var to = start + 1u + STRIP_WORDS + row * TILE;
    for (var word = select(SIDECAR + 1u, SIDECAR, whole); word < PAYLOAD_WORDS; word++) {
        for (var left = holders(cells, word); left != 0u; left &= left - 1u) {
            let bit = firstTrailingBit(left);
            packet[to + bit] = payloads[word_index(word, cell_index(at.x, at.y) + bit)];
        }
        to += TILE * TILE * u32(stores(word));
    }
}
