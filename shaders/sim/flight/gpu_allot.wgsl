// Lists the tiles that were struck, each with the number of cells that want to leave before its own, so
// that the budget and the names go by position. A thread takes a row of tiles.

#import sim/flight/gpu_ledger
#import engine/gpu/lists
#buffer airborne: array<u32>
#buffer struck: array<u32>

@compute @workgroup_size(THREADS_PER_GROUP)
fn allot(@builtin(global_invocation_id) id: vec3<u32>) {
    // The last row lies below the world and has nothing struck, so its thread does the totals.
    let last = id.x == sizes.tiles_down - 1u;
    if id.x >= sizes.tiles_down || (!last && atomicLoad(&ledger[sizes.band_counts + id.x]) == 0u) {
        return;
    }
    var leaving = 0u;
    var tiles = 0u;
    for (var band = 0u; band < id.x; band++) {
        let counts = atomicLoad(&ledger[sizes.band_counts + band]);
        leaving += counts & LEAVING;
        tiles += counts >> STRUCK_BIT;
    }
    if last {
        close_books(leaving, tiles);
        return;
    }
    for (var column = 0u; column < sizes.tiles_across; column++) {
        let tile = id.x * sizes.tiles_across + column;
        let counts = atomicExchange(&ledger[sizes.tile_counts + tile], 0u);
        if counts != 0u {
            atomicStore(&ledger[sizes.tile_ranks + tile], leaving);
            struck[2u * HEADER_WORDS + tiles] = column | (id.x << 16u);
            leaving += counts & LEAVING;
            tiles++;
        }
    }
}

fn close_books(leaving: u32, tiles: u32) {
    let flying = atomicLoad(&ledger[SLOTS]) - atomicLoad(&ledger[GONE]);
    let gone = atomicLoad(&ledger[GONE]) & when(atomicExchange(&ledger[CLOSED], 0u) == 0u) & when(flying != 0u);
    let name = atomicLoad(&ledger[NEXT_NAME]) & when(flying != 0u);
    let admitted = min(leaving, params.budget - flying);
    let slots = flying + max(gone, admitted);
    atomicStore(&ledger[ADMITTED], admitted);
    atomicStore(&ledger[FIRST_NAME], name);
    atomicStore(&ledger[OLD_SLOTS], flying + gone);
    atomicStore(&ledger[OLD_GONE], gone);
    atomicStore(&ledger[SLOTS], slots);
    atomicStore(&ledger[GONE], gone - min(gone, admitted));
    atomicStore(&ledger[NEXT_NAME], (name + admitted) & NAME_MASK);
    atomicStore(&ledger[FOUND], 0u);
    atomicStore(&ledger[FILLED], 0u);
    // These lists last from one call to the next, whatever the tick, so both their headers are alike.
    let over_flyers = vec4((slots + THREADS_PER_GROUP - 1u) / THREADS_PER_GROUP, 1u, 1u, slots);
    let over_tiles = vec4((tiles + ITEMS_PER_GROUP - 1u) / ITEMS_PER_GROUP, 1u, 1u, tiles);
    for (var word = 0u; word < 2u * HEADER_WORDS; word++) {
        airborne[word] = over_flyers[word % HEADER_WORDS];
        struck[word] = over_tiles[word % HEADER_WORDS];
    }
}
