// Fills the tiles that enter, which are air so far. A workgroup takes a tile, and a thread one of its rows.
// A job is the tile, where its rows are, and a bit for each word of the payload whose array follows them.

#import sim/paint/gpu_edits
#import engine/moves

@compute @workgroup_size(TILE)
fn put_tiles(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) row: u32) {
    let job = params.first_job + 3u * group.x;
    let at = tile_corner(edits[job]) + vec2(0, i32(row));
    let start = edits[job + 1u];
    let marks = four_words(start + row * ROW_WORDS + 4u);
    let cells = Cells(four_words(start + row * ROW_WORDS), four_words(start + row * ROW_WORDS + 8u), marks[0], marks[1], 0u, marks[3]);
    store(at.x, at.y, cells);
    var source = start + TILE * (ROW_WORDS + row);
    for (var word = 0u; word < PAYLOAD_WORDS; word++) {
        let given = when(has(edits[job + 2u], word));
        for (var left = holders(cells, word); left != 0u; left &= left - 1u) {
            let bit = firstTrailingBit(left);
            payloads[word_index(word, cell_index(at.x, at.y) + bit)] = edits[(source + bit) & given] & given;
        }
        source += (TILE * TILE) & given;
    }
}

fn four_words(at: u32) -> vec4<u32> {
    return vec4(edits[at], edits[at + 1u], edits[at + 2u], edits[at + 3u]);
}
