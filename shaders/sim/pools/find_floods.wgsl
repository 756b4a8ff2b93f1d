// Finds the lakes that are in flood: those with a stair far below its pool's highest surface.

#import engine/blocks
#import sim/pools/forest
#import sim/pools/records
#import sim/pools/stairs
#buffer pool_records: array<atomic<u32>>

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn pool_find_floods(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let x = corner(tile).x;
    var flooded = false;
    for (var rows = atomicLoad(&pool_records[tile_word(tile_number(tile), STAIR_ROWS)]) & share_bits(id.y); rows != 0u; rows &= rows - 1u) {
        let y = corner(tile).y + i32(firstTrailingBit(rows));
        for (var waiting = pool_rows[row_index(x, y)].stairs; any_side(waiting); ) {
            let run = run_at(take_stair(&waiting, x, y).upper);
            // Keys count down from the top, so the least is the pool's highest surface.
            let least = find(run).word & ~ROOT;
            flooded = flooded || ((least & NO_SURFACE) == 0u && run / sizes.width >= least / sizes.width + FLOOD_HEAD);
        }
    }
    if flooded {
        atomicStore(&pool_records[tile_word(find_lake(tile_number(tile)), FLOODED)], 1u);
    }
}
