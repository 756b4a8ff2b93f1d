// Sums the bids of the side with the greater total, once they are scaled down.

#import storage/flags
#import sim/pools/trade
#buffer pool_records: array<atomic<u32>>

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn pool_share(@builtin(global_invocation_id) id: vec3<u32>) {
    each_top(id);
}

fn recorded(at: u32) -> u32 {
    return atomicLoad(&pool_records[at]);
}

fn at_top(top: Top) {
    let part = trade(top);
    if part.scaled {
        atomicAdd(&pool_records[top.record + SHARED], part.amount);
    } else if part.is_owner {
        // It stays awake even if this round comes to nothing.
        stir(top.x, top.y);
    }
}
