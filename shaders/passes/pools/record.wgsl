// Gives each pool with a surface an empty record, points each run with a top straight at its root,
// and lists the tiles that have tops. A thread has a whole tile, since its records go in row order.

#import gpu/append
#import passes/blocks
#import passes/pools/forest
#import passes/pools/records
#import passes/pools/rows
#buffer pool_records: array<u32>

@compute @workgroup_size(ITEMS_PER_GROUP)
fn pool_record(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let number = tile_number(tile);
    flatten(tile_node(number));
    let x = corner(tile).x;
    let top = corner(tile).y;
    var records = 0u;
    var any_tops = false;
    for (var rows = pool_records[tile_word(number, TOP_ROWS)]; rows != 0u; rows &= rows - 1u) {
        let y = top + i32(firstTrailingBit(rows));
        let tops = pool_rows[row_index(x, y)].tops;
        for (var waiting = pool_rows[row_index(x, y)].starts; waiting != 0u; waiting &= waiting - 1u) {
            if (first_run(waiting) & tops) == 0u {
                continue;
            }
            let node = node_at(x + i32(firstTrailingBit(waiting)), y);
            let root = flatten(node);
            any_tops = any_tops || (root.word & NO_SURFACE) == 0u;
            if root.word == (ROOT | node) && records < RECORDS_PER_TILE {
                atomicStore(&parents[root.node], ROOT | HAS_RECORD | (number * RECORDS_PER_TILE + records));
                records++;
            }
        }
    }
    for (var word = 0u; word < records * RECORD_WORDS; word++) {
        pool_records[tile_word(number, TILE_HEADER_WORDS + word)] = 0u;
    }
    if any_tops {
        set_item(reserve(1u), tile);
    }
}
