// Ends a tick: settles still grains, and turns what acted into flags.
// The twin of `src/cpu/finish.rs`.

@compute @workgroup_size(TILES_PER_GROUP)
fn finish(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = awake_tile(id.x);
    if tile == NO_TILE {
        return;
    }
    let x = corner(tile).x;
    let top = corner(tile).y;
    let bottom = min(top + i32(TILE), i32(HEIGHT));
    var stirring = 0u;
    var y = top;
    while y < bottom {
        var changed = 0u;
        let chunk_bottom = min(bottom, i32((u32(y) / CHUNK_SIZE + 1u) * CHUNK_SIZE));
        for (; y < chunk_bottom; y++) {
            if ANY_SETTLES {
                stirring |= settle(x, y);
            }
            changed |= take_acted(strip_index(x, y)) | (take_acted(strip_index(x + i32(STRIP), y)) << STRIP);
        }
        flag_chunks(VISUAL, x, y - 1, changed);
        stirring |= changed;
    }
    if stirring != 0u {
        stir(x, top);
    }
}

// Clears and returns one strip's acted plane, which is the low half of its last word, and clears the
// marks of displaced cells from the word before.
fn take_acted(at: u32) -> u32 {
    let words = strips[at].zw;
    if (words.y & 0xffffu) != 0u {
        strips[at].z = words.x & ~((words.x << 16u) | (words.x >> 16u));
        strips[at].w = words.y & 0xffff0000u;
    }
    return words.y & 0xffffu;
}

// Returns the grains that can settle.
fn settle(x: i32, y: i32) -> u32 {
    var cells = load(x, y);
    let grains = is_settles(cells);
    for (var waiting = grains; waiting != 0u; waiting &= waiting - 1u) {
        let bit = firstTrailingBit(waiting);
        let entry = entries[id_at(cells, bit)];
        let still = select(timer_of(sidecar_of(cells, x, y, bit)) + 1u, 0u, has(acted(cells), bit));
        if still < entry.life {
            set_sidecar(&cells, x, y, bit, sidecar(still, FULL));
        } else {
            transform(&cells, x, y, bit, entry.becomes);
        }
    }
    if grains != 0u {
        store(x, y, cells);
    }
    return grains;
}
