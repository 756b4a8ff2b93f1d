// Gives each pool with a surface an empty record, points each run with a top straight at its root,
// and lists the tiles that have tops. A tile's records go in row order, so its threads first count theirs.

#import engine/gpu/append
#import engine/blocks
#import sim/pools/forest
#import sim/pools/records
#import sim/pools/rows
#import layout/read_payload
#buffer pool_records: array<u32>
#buffer pool_heat: array<u32>

// For each thread, how many pools have their first surface cell in its rows.
var<workgroup> counts: array<array<u32, ITEMS_PER_GROUP>, THREADS_PER_TILE>;
// Set in a count if any of the thread's tops belongs to a pool with a surface.
const HAS_TOPS = 1u << 31u;

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn pool_record(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_id) local: vec3<u32>) {
    let tile = listed(id.x);
    let number = tile_number(tile);
    let x = corner(tile).x;
    var rows = 0u;
    if tile != NO_ITEM {
        rows = pool_records[tile_word(number, TOP_ROWS)] & share_bits(id.y);
        if id.y == 0u {
            flatten(tile_node(number));
        }
    }
    var count = 0u;
    var any_tops = false;
    for (var left = rows; left != 0u; left &= left - 1u) {
        let y = corner(tile).y + i32(firstTrailingBit(left));
        let tops = pool_rows[row_index(x, y)].tops;
        for (var waiting = pool_rows[row_index(x, y)].starts; waiting != 0u; waiting &= waiting - 1u) {
            if (first_run(waiting) & tops) != 0u {
                let node = node_at(x + i32(firstTrailingBit(waiting)), y);
                let root = flatten(node);
                any_tops = any_tops || (root.word & NO_SURFACE) == 0u;
                count += u32(root.word == (ROOT | node));
            }
        }
    }
    counts[local.y][local.x] = count | (HAS_TOPS & when(any_tops));
    workgroupBarrier();

    // A thread with a count has such tops, and the first that has any lists the tile.
    var records = 0u;
    var first = any_tops;
    for (var thread = 0u; thread < (local.y & when(any_tops)); thread++) {
        records += counts[thread][local.x] & ~HAS_TOPS;
        first = first && counts[thread][local.x] < HAS_TOPS;
    }
    if first {
        set_item(reserve(1u), tile);
    }
    for (var left = rows & when(count != 0u); left != 0u; left &= left - 1u) {
        let y = corner(tile).y + i32(firstTrailingBit(left));
        let tops = pool_rows[row_index(x, y)].tops;
        for (var waiting = pool_rows[row_index(x, y)].starts; waiting != 0u && records < RECORDS_PER_TILE; waiting &= waiting - 1u) {
            let node = node_at(x + i32(firstTrailingBit(waiting)), y);
            // Only this thread changes the root whose key is this node.
            let root = find(node);
            if (first_run(waiting) & tops) != 0u && root.word == (ROOT | node) {
                let record = number * RECORDS_PER_TILE + records;
                atomicStore(&parents[root.node], ROOT | HAS_RECORD | record);
                for (var word = 0u; word < RECORD_WORDS; word++) {
                    pool_records[record_start(record) + word] = 0u;
                }
                for (var word = 0u; word < CARRIED_WORDS && stores(HEAT); word++) {
                    pool_heat[record * CARRIED_WORDS + word] = 0u;
                }
                records++;
            }
        }
    }
}
