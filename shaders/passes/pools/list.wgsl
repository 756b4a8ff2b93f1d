// Lists the tiles of every lake that has an awake one.

#import gpu/append
#import passes/pools/lakes
#import passes/pools/records
#buffer flags: array<u32>
#buffer pool_records: array<u32>

@compute @workgroup_size(THREADS_PER_GROUP)
fn pool_list(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < TILES && flags[CALLED + lake_of(id.x)] == params.serial + 1u {
        set_item(reserve(1u), (id.x % TILES_ACROSS) | ((id.x / TILES_ACROSS) << 16u));
        for (var word = 0u; word < TILE_HEADER_WORDS; word++) {
            pool_records[tile_word(id.x, word)] = 0u;
        }
    }
}
