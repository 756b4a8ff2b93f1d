// Sums the heat that each pool's givers give, and in the second phase the takers' shares of it. Each phase reads
// only what it does not write.

#import sim/pools/carried
#buffer pool_records: array<u32>
#buffer pool_heat: array<atomic<u32>>

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn pool_carry(@builtin(global_invocation_id) id: vec3<u32>) {
    each_top(id);
}

fn recorded(at: u32) -> u32 {
    return pool_records[at];
}

fn carried(at: u32) -> u32 {
    return atomicLoad(&pool_heat[at]);
}

fn at_top(top: Top) {
    let part = trade(top);
    let amount = moved(top, part);
    if amount == 0u {
        return;
    }
    if params.phase != 0u {
        if part.side == TAKE {
            atomicAdd(&pool_heat[top.carried + EXTRAS], extra(top, mean_given(top).y, amount));
        }
    } else if part.side == TAKE {
        atomicMax(&pool_heat[top.carried + HEIR], heir_key(top, amount));
    } else {
        let content = u32(portion_of(load_heat(top.x, top.y), top.mass, amount)) + RISE_BIAS * amount;
        if atomicAdd(&pool_heat[top.carried + GIVEN], content) > ~content {
            atomicAdd(&pool_heat[top.carried + GIVEN + 1u], 1u);
        }
    }
}
