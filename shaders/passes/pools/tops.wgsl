// Visits the ends of the pools' columns, for a pass that defines `at_top`, and `recorded` to read a
// word of `pool_records`.

#import passes/blocks
#import bitmap/grain
#import passes/pools/lakes
#import passes/pools/records
#import passes/pools/rows

struct Top {
    x: i32,
    y: i32,
    // Where its pool's record starts.
    record: u32,
    sidecar: Sidecar,
    // Steps of mass from the world's floor.
    level: u32,
    free: bool,
    lidded: bool,
    // Whether it could hold more.
    surface: bool,
}

fn height(y: i32) -> u32 {
    return select(HEIGHT - 1u - u32(y), u32(y), rising());
}

fn each_top(id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let x = corner(tile).x;
    // A level surface lies in one row, so the threads share a tile by columns.
    let columns = bits_below(i32(TILE / THREADS_PER_TILE)) << (id.y * (TILE / THREADS_PER_TILE));
    for (var rows = recorded(tile_word(tile_number(tile), TOP_ROWS)); rows != 0u; rows &= rows - 1u) {
        let y = corner(tile).y + i32(firstTrailingBit(rows));
        let row = pool_rows[row_index(x, y)];
        for (var tops = row.tops & columns; tops != 0u; tops &= tops - 1u) {
            let bit = firstTrailingBit(tops);
            let record = record_of(run_of(row.starts, x + i32(bit), y));
            if record == NO_RECORD {
                continue;
            }
            let sidecar = sidecars[cell_index(x + i32(bit), y)];
            let mass = mass_of(sidecar);
            let free = has(row.free, bit);
            at_top(Top(x + i32(bit), y, record_start(record), sidecar, height(y) * FULL + mass, free, has(row.lidded, bit), free || mass < FULL));
        }
    }
}
