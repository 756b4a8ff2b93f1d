// Sums what each pool's columns would give and take.

#import sim/pools/trade
#buffer pool_records: array<atomic<u32>>

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn pool_bid(@builtin(global_invocation_id) id: vec3<u32>) {
    each_top(id);
}

fn recorded(at: u32) -> u32 {
    return atomicLoad(&pool_records[at]);
}

fn at_top(top: Top) {
    let wanted = bid(top, field(top, COUNT));
    if wanted.amount == 0u {
        return;
    }
    let total = atomicAdd(&pool_records[top.record + TOTAL + wanted.side], wanted.amount) + wanted.amount;
    atomicMax(&pool_records[top.record + OWNER + wanted.side], owner_key(top, wanted.amount));
    let news = (UNEVEN & when(wanted.gap > DEAD_BAND)) | (CROWDED & when(total > MAX_TOTAL));
    if news != 0u {
        atomicOr(&pool_records[top.record + COUNT], news);
    }
}
