// Visits the ends of the pools' columns, for a pass that defines `at_top`, and `recorded` to read a
// word of `pool_records`.

#import engine/blocks
#import storage/grain
#import sim/pools/lakes
#import sim/pools/records
#import sim/pools/rows

struct Top {
    x: i32,
    y: i32,
    // Where its pool's record starts, and where its sums of heat do.
    record: u32,
    carried: u32,
    mass: u32,
    // Steps of mass from the world's floor.
    level: u32,
    free: bool,
    lidded: bool,
    // Whether it could hold more.
    surface: bool,
}

fn height(y: i32) -> u32 {
    return select(sizes.height - 1u - u32(y), u32(y), rising());
}

// For each tile, the tops of those rows that have any.
var<workgroup> all_tops: array<array<u32, TILE>, ITEMS_PER_GROUP>;

fn each_top(id: vec3<u32>) {
    let tile = listed(id.x);
    let x = corner(tile).x;
    var top_rows = 0u;
    if tile != NO_ITEM {
        top_rows = recorded(tile_word(tile_number(tile), TOP_ROWS));
    }
    for (var rows = top_rows & share_bits(id.y); rows != 0u; rows &= rows - 1u) {
        let row = firstTrailingBit(rows);
        all_tops[id.x % ITEMS_PER_GROUP][row] = pool_rows[row_index(x, corner(tile).y + i32(row))].tops;
    }
    workgroupBarrier();

    // A level surface lies in one row, so the threads now share a tile by columns.
    for (var rows = top_rows; rows != 0u; rows &= rows - 1u) {
        let y = corner(tile).y + i32(firstTrailingBit(rows));
        for (var tops = all_tops[id.x % ITEMS_PER_GROUP][firstTrailingBit(rows)] & share_bits(id.y); tops != 0u; tops &= tops - 1u) {
            let row = pool_rows[row_index(x, y)];
            let bit = firstTrailingBit(tops);
            let record = record_of(run_of(row.starts, x + i32(bit), y));
            if record == NO_RECORD {
                continue;
            }
            let mass = mass_of(load_sidecar(cell_index(x + i32(bit), y)));
            let free = has(row.free, bit);
            at_top(Top(x + i32(bit), y, record_start(record), record * CARRIED_WORDS, mass, height(y) * FULL + mass, free, has(row.lidded, bit), free || mass < FULL));
        }
    }
}
