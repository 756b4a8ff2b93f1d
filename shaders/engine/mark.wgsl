// Lists the tiles that this tick visits: those within reach of one stirred in the last two ticks.

#import storage/flags
#import engine/gpu/append
#import sim/pools/lakes
#buffer hot: array<u32>
#buffer shelves: array<u32>
#buffer lakes: array<u32>
#buffer surfaces: array<u32>

@compute @workgroup_size(THREADS_PER_GROUP)
fn mark(@builtin(global_invocation_id) id: vec3<u32>) {
    let word = id.x / THREADS_PER_WORD;
    if word >= sizes.tile_words {
        return;
    }
    // If this tick repeats the last one's partition, what was stirred before has yet to see the other.
    let repeats = params.number % REPEAT_EVERY == REPEAT_EVERY - 1u;
    if id.x % THREADS_PER_WORD == 0u {
        atomicStore(&flags[stirred(0u) + word], atomicLoad(&flags[stirred(2u) + word]) & when(repeats));
    }
    if id.x == 0u {
        empty_next(GROUPS);
        empty_next(LENGTH);
    }

    let column = word % sizes.tile_pitch;
    let row = word / sizes.tile_pitch;
    var left = 0u;
    var middle = 0u;
    var right = 0u;
    for (var y = max(row, params.reach) - params.reach; y < min(row + params.reach + 1u, sizes.tiles_down); y++) {
        left |= recent(column - 1u, y);
        middle |= recent(column, y);
        right |= recent(column + 1u, y);
    }
    var awake = middle | when(params.sleepless != 0u);
    for (var step = 1u; step <= params.reach; step++) {
        awake |= (left >> (32u - step)) | (middle << step) | (middle >> step) | (right << (32u - step));
    }
    awake &= bits_below(i32(sizes.tiles_across - 32u * column)) & part_of_word(id.x);
    if awake == 0u {
        return;
    }

    for (var place = reserve(countOneBits(awake)); awake != 0u; awake &= awake - 1u) {
        let tile = (32u * column + firstTrailingBit(awake)) | (row << 16u);
        set_item(place, tile);
        place++;
        if !CLASSIC && params.pools != 0u {
            atomicStore(&flags[sizes.called + lake_of(tile_number(tile))], params.serial + 1u);
            atomicStore(&flags[sizes.woken + tile_number(tile)], params.serial + 1u);
        }
    }
}

// Clears a word of each list's header for the next tick, which nothing else in this one touches.
fn empty_next(word: u32) {
    let at = header(1u) + word;
    atomicStore(&filled[at], 0u);
    hot[at] = 0u;
    shelves[at] = 0u;
    lakes[at] = 0u;
    surfaces[at] = 0u;
}

// With no branch, so that the loads of a row are under way together.
fn recent(column: u32, row: u32) -> u32 {
    let at = row * sizes.tile_pitch + min(column, sizes.tile_pitch - 1u);
    return (atomicLoad(&flags[stirred(1u) + at]) | atomicLoad(&flags[stirred(2u) + at])) & when(column < sizes.tile_pitch);
}
