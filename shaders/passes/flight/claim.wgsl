// Has each flyer that is not shown claim the place where it is. Before any round but the first it moves
// toward room: by a cell, which evens out a crowd, or if it is spent by a walk through the grid.

#import passes/cells
#import passes/flight/claims

@compute @workgroup_size(THREADS_PER_GROUP)
fn claim(@builtin(global_invocation_id) id: vec3<u32>) {
    var flyer = flyer_in(id.x);
    if is_gone(flyer) || flagged(flyer, SHOWN) {
        return;
    }
    if params.phase != 0u && !is_held(flyer) {
        wander(&flyer);
        flyers[id.x] = flyer;
    }
    let at = place_of(flyer);
    if is_open(flyer, id_of(at.x, at.y)) {
        atomicMax(&marks[cell_index(at.x, at.y)], strength(flyer));
    }
}

fn wander(flyer: ptr<function, Flyer>) {
    let spent = flagged(*flyer, SPENT);
    var coins = hash_pair(params.key ^ WANDER ^ params.phase, vec2(i32((*flyer).name), 0));
    for (var step = 0u; step < STRIDE; step++) {
        let side = select(-1, 1, has(coins, 0u));
        // A step up would fluff a crowd up, and give it energy.
        for (var i = 0u; i < select(3u, 4u, spent); i++) {
            let way = vec2(vec4(0, side, -side, 0)[i], vec4(1, 0, 0, -1)[i]);
            let at = place_of(*flyer) + way;
            if in_world(at) && is_open(*flyer, id_of(at.x, at.y)) {
                (*flyer).at += way * ONE;
                return;
            }
        }
        if !spent {
            return;
        }
        // Room is most often above. In case it is not, every fourth spell is spent going down.
        let vertical = vec2(0, select(-1, 1, byte_of(*flyer, WAITED) / 16u % 4u == 3u));
        let way = select(vertical, vec2(select(1, -1, flagged(*flyer, LEFTWARD)), 0), has(coins, 1u));
        let at = place_of(*flyer) + way;
        if in_world(at) && !is(entries[id_of(at.x, at.y)], STATIC) {
            (*flyer).at += way * ONE;
        } else if way.y == 0 {
            (*flyer).bytes ^= LEFTWARD << FLAGS;
        }
        coins >>= 2u;
    }
}
