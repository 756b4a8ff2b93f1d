// Slides the grids of tiles and of chunks, from the copy of them in the packet, and wakes the tiles that
// are not calm. A thread takes a word, and a body. The job is how far the window moves, the first and the
// end of the calm tiles, and the span of the bodies.

#import sim/bodies/tallies
#import storage/flags
#import sim/paint/gpu_edits
#buffer packet: array<u32>

@compute @workgroup_size(THREADS_PER_GROUP)
fn slide_flags(@builtin(global_invocation_id) id: vec3<u32>) {
    let by = pair(0u);
    if id.x < edits[params.first_job + 6u] {
        // Its moment is about the first cell, which is now another.
        add_moment(id.x * TALLY_WORDS, 0u, by.y);
        add_moment(id.x * TALLY_WORDS, 2u, -by.x);
    }
    if id.x >= sizes.lost {
        return;
    }
    let of_chunks = id.x >= sizes.dirty;
    let side = select(TILE, sizes.chunk_size, of_chunks);
    let pitch = select(sizes.tile_pitch, sizes.chunk_pitch, of_chunks);
    let word = select(id.x % sizes.tile_words, (id.x - sizes.dirty) % sizes.chunk_words, of_chunks);
    let grid = id.x - word;
    let at = vec2<i32>(vec2(word % pitch * 32u, word / pitch));
    let covered = vec2<i32>(vec2(sizes.width, sizes.height) / side);
    // A grid of tiles has a spare column and a spare row.
    let size = covered + i32(!of_chunks);
    let was = at + vec2<i32>(vec2<u32>(abs(by)) / side) * sign(by);
    let words = vec2(old_word(grid, pitch, was, size), old_word(grid, pitch, was + vec2(32, 0), size));
    let shift = u32(was.x) & 31u;
    var bits = (words[0] >> shift) | (words[1] << (31u - shift) << 1u);
    if grid == stirred(0u) || grid == sizes.unread {
        bits |= among(at, vec2(0), covered) & ~among(at, pair(2u), pair(4u));
    }
    atomicStore(&flags[id.x], bits & among(at, vec2(0), size));
}

fn pair(word: u32) -> vec2<i32> {
    return vec2<i32>(vec2(edits[params.first_job + word], edits[params.first_job + word + 1u]));
}

// Those of the 32 flags from `at` on that are in a rectangle.
fn among(at: vec2<i32>, first: vec2<i32>, end: vec2<i32>) -> u32 {
    return bits_below(end.x - at.x) & ~bits_below(first.x - at.x) & when(at.y >= first.y && at.y < end.y);
}

// The word that held a flag, or zero outside the grid.
fn old_word(grid: u32, pitch: u32, at: vec2<i32>, size: vec2<i32>) -> u32 {
    let inside = among(vec2(at.x & ~31, at.y), vec2(0), size);
    return packet[(grid + u32(at.y) * pitch + u32(at.x) / 32u) & when(inside != 0u)] & inside;
}

// Adds to a body's spin one of its momenta times an arm of at most 2¹⁵, in 64 bits.
fn add_moment(tally: u32, momentum: u32, arm: i32) {
    let low = atomicLoad(&tallies[tally + momentum]);
    let upper = i32(low >> 16u) * arm;
    add_to_tally(tally + 4u, i32(low & 0xffffu) * arm);
    let part = u32(upper) << 16u;
    let carry = u32(atomicAdd(&tallies[tally + 4u], part) + part < part);
    atomicAdd(&tallies[tally + 5u], u32(upper >> 16u) + carry + atomicLoad(&tallies[tally + momentum + 1u]) * u32(arm));
}
