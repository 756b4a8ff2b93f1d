// Joins each deep tile to what lies behind it and on its left.

#import sim/pools/links
#import sim/pools/records
#buffer pool_records: array<u32>

@compute @workgroup_size(THREADS_PER_GROUP)
fn pool_join_deep(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < sizes.tiles && is_deep(id.x) {
        let corner = tile_corner(tile_of_number(id.x));
        link_row(corner.x, corner.y + select(0, i32(TILE) - 1, rising()));
    }
}

fn is_deep(number: u32) -> bool {
    return pool_records[tile_word(number, DEEP)] == params.serial + 1u;
}
