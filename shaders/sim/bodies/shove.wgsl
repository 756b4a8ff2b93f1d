// Carries off the flyers that bodies have run into, and brings out those that are inside one. Held ones look
// for room again, since a body may have left some.

#import sim/bodies/owners
#import storage/flags
#import sim/flight/flyers
#import engine/cells
#import rules/random

@compute @workgroup_size(THREADS_PER_GROUP)
fn shove(@builtin(global_invocation_id) id: vec3<u32>) {
    var flyer = flyer_in(id.x);
    let start = place_of(flyer);
    var way = flyer.velocity;
    if is_held(flyer) && !is_gone(flyer) {
        set_byte(&flyer, WAITED, 0u);
        way = vec2(0);
    } else if !flagged(flyer, SHOVED) {
        if is_gone(flyer) || flagged(flyer, SHOWN) || !is_stamped(start) {
            return;
        }
        way = velocity_at(bodies[number_of(owner_at(start))], start);
    }
    let coin = has(scramble(flyer.name), 0u);
    let end = way_out(carried(start, way), way, coin);
    flyer.at += (end - start) * ONE;
    set_flag(&flyer, SHOVED, false);
    if flagged(flyer, SPENT) {
        set_flag(&flyer, LEFTWARD, coin);
        set_byte(&flyer, UNREST, 0u);
        flyer.velocity = vec2(0);
        flyer.pressure = 0;
    }
    flyers[id.x] = flyer;
    stir(end.x, end.y);
}

// Terrain, and the world's walls.
fn is_barred(at: vec2<i32>) -> bool {
    return !in_world(at) || (is(entries[id_of(at.x, at.y)], STATIC) && !is_stamped(at));
}

// Goes the whole cells of `way`, along one axis at a time so that it cannot slip through a wall.
fn carried(start: vec2<i32>, way: vec2<i32>) -> vec2<i32> {
    var at = start;
    var to_go = abs(way) / ONE;
    while any(to_go != vec2(0)) {
        let axis = select(vec2(1, 0), vec2(0, 1), to_go.y >= to_go.x);
        let barred = is_barred(at + sign(way) * axis);
        at += select(sign(way) * axis, vec2(0), barred);
        to_go -= select(axis, axis * to_go, barred);
    }
    return at;
}

// The nearest place outside all bodies in a straight line, or else `at`. It looks first the way that it is
// pushed, or up. It goes back by at most a cell, since that is through what pushed it.
fn way_out(at: vec2<i32>, way: vec2<i32>, coin: bool) -> vec2<i32> {
    let across = abs(way.x) > abs(way.y);
    let parts = select(way.yx, way, across);
    let onward = select(-1, 1, parts.x > 0);
    let aside = select(-1, 1, parts.y > 0 || (parts.y == 0 && coin));
    var open = 15u & when(is_stamped(at));
    for (var away = 1; away <= ACROSS_A_BODY && open != 0u; away++) {
        for (var left = open; left != 0u; left &= left - 1u) {
            let i = firstTrailingBit(left);
            let step = vec2(vec4(onward, 0, 0, -onward)[i], vec4(0, aside, -aside, 0)[i]);
            let place = at + select(step.yx, step, across) * away;
            if is_barred(place) {
                open &= ~(1u << i);
            } else if !is_stamped(place) {
                return place;
            }
        }
        open &= select(7u, 15u, all(way == vec2(0)));
    }
    return at;
}
