// Lists the tiles of every lake that has an awake one, but for those that are deep. The twin says which.
//
// When a window moves, the CPU slides its labels and lakes along. Here they are all made afresh instead.

#import engine/gpu/append
#import sim/pools/lakes
#import sim/pools/records
#buffer flags: array<u32>
#buffer pool_records: array<u32>

@compute @workgroup_size(THREADS_PER_GROUP)
fn pool_list(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= sizes.tiles || (params.relabel == 0u && flags[sizes.called + lake_of(id.x)] != params.serial + 1u) {
        return;
    }
    let tile = tile_of_number(id.x);
    pool_records[tile_word(id.x, TOP_ROWS)] = 0u;
    pool_records[tile_word(id.x, STAIR_ROWS)] = 0u;
    pool_records[tile_word(id.x, FLOODED)] = 0u;
    // No other thread reads this tile's nodes in this pass.
    parents[tile_node(id.x)] = ROOT;
    if params.relabel == 0u && is_still_plain(id.x) && is_still_plain(id.x - u32((tile & 0xffffu) != 0u)) {
        let node = node_at(tile_corner(tile).x, tile_corner(tile).y);
        pool_records[tile_word(id.x, DEEP)] = params.serial + 1u;
        parents[node] = ROOT | node | NO_SURFACE;
    } else {
        set_item(reserve(1u), tile);
    }
}

// No tile in the first or the last row is plain.
fn is_still_plain(number: u32) -> bool {
    let at = sizes.woken + number;
    return pool_records[tile_word(number, PLAIN_ROWS)] == ALL
        && all(vec3(flags[at - sizes.tiles_across], flags[at], flags[at + sizes.tiles_across]) != vec3(params.serial + 1u));
}
