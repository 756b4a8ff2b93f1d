// Moves each flyer that has lost its claim toward room, and has it claim that. It goes by a cell, which evens out a
// crowd, or if it is spent by a walk through the grid.

#import sim/flight/claims
#import engine/cells

@compute @workgroup_size(THREADS_PER_GROUP)
fn wander(@builtin(global_invocation_id) id: vec3<u32>) {
    var flyer = flyer_in(id.x);
    if is_gone(flyer) || flagged(flyer, SHOWN) {
        return;
    }
    if !is_held(flyer) {
        seek_room(&flyer);
        flyers[id.x].at = flyer.at;
        flyers[id.x].pressure = flyer.pressure;
        flyers[id.x].bytes = flyer.bytes;
    }
    claim_place(flyer, id_of(place_of(flyer).x, place_of(flyer).y));
}

fn is_wall(at: vec2<i32>) -> bool {
    return !in_world(at) || is(entries[id_of(at.x, at.y)], STATIC);
}

fn way_after(turns: i32) -> vec2<i32> {
    return vec2(vec4(0, 1, 0, -1)[turns & 3], vec4(-1, 0, 1, 0)[turns & 3]);
}

// Takes a step with one hand on the wall, which finds a narrow way out that a random walk misses. A spent
// flyer has no pressure, so that field holds its heading, in quarter turns from up.
fn follow_wall(flyer: ptr<function, Flyer>) {
    let at = place_of(*flyer);
    let hand = select(1, 3, flagged(*flyer, LEFTWARD));
    let ahead = way_after((*flyer).pressure);
    let side = way_after((*flyer).pressure + hand);
    let corner = is_wall(at + side - ahead) && !is_wall(at + side);
    let way = select(ahead, side, corner);
    let blocked = is_wall(at + way);
    (*flyer).pressure = ((*flyer).pressure + select(select(0, hand, corner), -hand, blocked)) & 3;
    (*flyer).at += select(way * ONE, vec2(0), blocked);
}

fn seek_room(flyer: ptr<function, Flyer>) {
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
        // In the second half of its wait it follows walls, but for spells that take it off an island.
        if byte_of(*flyer, WAITED) > PATIENCE / 2u && byte_of(*flyer, WAITED) / 16u % 4u != 2u {
            follow_wall(flyer);
            coins >>= 2u;
            continue;
        }
        // Room is most often above. In case it is not, every fourth spell is spent going down.
        let vertical = vec2(0, select(-1, 1, byte_of(*flyer, WAITED) / 16u % 4u == 3u));
        let way = select(vertical, vec2(select(1, -1, flagged(*flyer, LEFTWARD)), 0), has(coins, 1u));
        let at = place_of(*flyer) + way;
        if !is_wall(at) {
            (*flyer).at += way * ONE;
        } else if way.y == 0 {
            (*flyer).bytes ^= LEFTWARD << FLAGS;
        }
        coins >>= 2u;
    }
}
