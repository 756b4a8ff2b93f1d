// Sums each pool's surface.

#import sim/pools/tops
#buffer pool_records: array<atomic<u32>>

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn pool_measure(@builtin(global_invocation_id) id: vec3<u32>) {
    each_top(id);
}

fn recorded(at: u32) -> u32 {
    return atomicLoad(&pool_records[at]);
}

fn at_top(top: Top) {
    if top.surface {
        atomicAdd(&pool_records[top.record + COUNT], 1u);
        atomicAdd(&pool_records[top.record + ROWS], height(top.y));
        atomicAdd(&pool_records[top.record + MASS], top.mass);
        atomicMax(&pool_records[top.record + HIGHEST], top.level);
        atomicMax(&pool_records[top.record + LOWEST], ~top.level);
    }
}
