// Lists the tiles that this tick visits: those within reach of one stirred in the last two ticks.
// A thread takes 32 tiles of a row. The twin of `mark` in `src/cpu/mod.rs`.

// Workgroup counts for indirect dispatches: two that take turns for awake tiles, then pools'.
@group(2) @binding(0) var<storage, read_write> groups: array<atomic<u32>>;
// Those that indirect dispatches write: for tiles with a pool's surface, then for rows to relay.
@group(2) @binding(1) var<storage, read_write> late_groups: array<atomic<u32>>;

@compute @workgroup_size(64)
fn mark(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= TILE_WORDS {
        return;
    }
    let turn = tick.round & 1u;
    // If this tick repeats the last one's partition, what was stirred before has yet to see the other.
    let repeats = tick.number % REPEAT_EVERY == REPEAT_EVERY - 1u;
    atomicStore(&flags[stirred(0u) + id.x], atomicLoad(&flags[stirred(2u) + id.x]) & when(repeats));
    if id.x == 0u {
        // Nothing else in this pass touches these.
        atomicStore(&flags[AWAKE_COUNT + 1u - turn], 0u);
        atomicStore(&groups[4u * (1u - turn)], 0u);
        atomicStore(&flags[POOL_COUNT], 0u);
        atomicStore(&groups[8u], 0u);
        atomicStore(&flags[SURFACE_COUNT], 0u);
        atomicStore(&late_groups[0u], 0u);
        atomicStore(&flags[RELAY_COUNT], 0u);
        atomicStore(&late_groups[4u], 0u);
        if atomicExchange(&flags[NEXT_ROUND], (tick.round + 1u) % ROUNDS) != tick.round {
            atomicStore(&flags[OUT_OF_ORDER], 1u);
        }
    }

    let column = id.x % TILE_PITCH;
    let row = id.x / TILE_PITCH;
    var near = vec3(0u);
    for (var y = max(row, tick.reach) - tick.reach; y < min(row + tick.reach + 1u, TILES_DOWN); y++) {
        near |= vec3(recent(column - 1u, y), recent(column, y), recent(column + 1u, y));
    }
    var awake = near.y | when(tick.sleepless != 0u);
    for (var step = 1u; step <= tick.reach; step++) {
        awake |= (near.x >> (32u - step)) | (near.y << step) | (near.y >> step) | (near.z << (32u - step));
    }
    awake &= bits_below(i32(TILES_ACROSS - 32u * column));
    if awake == 0u {
        return;
    }

    var slot = atomicAdd(&flags[AWAKE_COUNT + turn], countOneBits(awake));
    atomicMax(&groups[4u * turn], (slot + countOneBits(awake) + TILES_PER_GROUP - 1u) / TILES_PER_GROUP);
    for (; awake != 0u; awake &= awake - 1u) {
        let tile = (32u * column + firstTrailingBit(awake)) | (row << 16u);
        // Only steps out of order can overfill the list.
        atomicStore(&flags[AWAKE_LIST + min(slot, TILES - 1u)], tile);
        slot++;
        if ANY_TRACKED && tick.pools != 0u {
            atomicStore(&flags[CALLED + lake_of(tile_number(tile))], tick.round + 1u);
        }
    }
}

fn recent(column: u32, row: u32) -> u32 {
    if column >= TILE_PITCH {
        return 0u;
    }
    let at = row * TILE_PITCH + column;
    return atomicLoad(&flags[stirred(1u) + at]) | atomicLoad(&flags[stirred(2u) + at]);
}

// Lists the tiles of every lake that has an awake one. The twin of `list` in `src/cpu/pools`.
@compute @workgroup_size(64)
fn pool_list(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < TILES && atomicLoad(&flags[CALLED + lake_of(id.x)]) == tick.round + 1u {
        let slot = atomicAdd(&flags[POOL_COUNT], 1u);
        atomicMax(&groups[8u], slot / TILES_PER_GROUP + 1u);
        atomicStore(&flags[POOL_LIST + slot], (id.x % TILES_ACROSS) | ((id.x / TILES_ACROSS) << 16u));
    }
}
