// Joins pools at their stairs, in the lakes that are in flood.

#import engine/blocks
#import sim/pools/forest
#import sim/pools/records
#import sim/pools/stairs
#buffer pool_records: array<u32>

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn pool_join_floods(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    var rows = pool_records[tile_word(tile_number(tile), STAIR_ROWS)] & share_bits(id.y);
    if rows == 0u || pool_records[tile_word(find_lake(tile_number(tile)), FLOODED)] == 0u {
        return;
    }
    let x = corner(tile).x;
    for (; rows != 0u; rows &= rows - 1u) {
        let y = corner(tile).y + i32(firstTrailingBit(rows));
        for (var waiting = pool_rows[row_index(x, y)].stairs; any_side(waiting); ) {
            let stair = take_stair(&waiting, x, y);
            join(run_at(stair.upper), run_at(stair.lower));
        }
    }
}
