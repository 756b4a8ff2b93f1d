// Points each deep tile straight at its lake, as `pool_record` does the others.

#import sim/pools/forest
#import sim/pools/records
#buffer pool_records: array<u32>

@compute @workgroup_size(THREADS_PER_GROUP)
fn pool_file_deep(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < sizes.tiles && pool_records[tile_word(id.x, DEEP)] == params.serial + 1u {
        flatten(tile_node(id.x));
    }
}
