// Gives each flyer the pressure's push, moves it, and decides whether it is spent.

#import storage/events
#import sim/flight/flyers
#import sim/flight/gpu_ledger
#import sim/flight/stencil

@compute @workgroup_size(THREADS_PER_GROUP)
fn fly(@builtin(global_invocation_id) id: vec3<u32>) {
    var flyer = flyer_in(id.x);
    if is_gone(flyer) || flagged(flyer, SPENT) {
        return;
    }
    let blasted = flagged(flyer, BLASTED);
    set_flag(&flyer, BLASTED, false);
    if !is_free(place_of(flyer)) || !flies_on(&flyer, blasted) {
        set_flag(&flyer, SPENT, true);
        set_flag(&flyer, LEFTWARD, has(scramble(flyer.name), 0u));
        set_byte(&flyer, UNREST, 0u);
        flyer.velocity = vec2(0);
        flyer.pressure = 0;
    }
    flyers[id.x] = flyer;
    if is_gone(flyer) {
        free_slot(id.x);
    }
}

fn flies_on(flyer: ptr<function, Flyer>, blasted: bool) -> bool {
    let start = (*flyer).at;
    let before = (*flyer).velocity;
    let stencil = stencil_at(start);
    var fill = 0;
    var levels = 0;
    for (var corner = 0u; corner < 4u; corner++) {
        let at = corners(among_nodes(start))[corner];
        if has(stencil.corners, corner) {
            fill = max(fill, i32(nodes[at].site >> 16u));
            levels |= level_of(at);
        }
    }
    let pressed = levels >> PRESSURE_SHIFT != 0;
    let supported = (levels & SUPPORTED) != 0;
    let entry = entries[byte_of(*flyer, ID)];
    let liquid = is(entry, FLUID);
    var velocity = (*flyer).velocity;
    var travel = velocity;
    if (pressed || fill >= DENSE) && !blasted {
        let gathered = vec4(gather(0u, stencil.across), gather(1u, stencil.down));
        // It goes with the crowd, but keeps most of its own velocity for when it is alone again.
        travel = gathered.xz;
        velocity += gathered.yw;
        velocity += scale_both_down((travel - velocity) * GRID_SHARE, 6u);
        // A crowd in the air has nothing to rub against, so it keeps its momentum.
        if pressed && supported {
            // In 1024ths. A liquid rubs by its viscosity, and sand by what holds it up.
            let rubs = extent(gathered.yw) * SAND_FRICTION * 16 / max(extent(travel), 1);
            let kept = 1024 - min(select(rubs, 2 + i32((CERTAIN - entry.pace) >> 16u), liquid), 1024);
            velocity = scale_both_down(velocity * kept, 10u);
            travel = scale_both_down(travel * kept, 10u);
        }
    }

    let blocked = advance(flyer, travel);
    if is_out(place_of(*flyer) + select(vec2(0), sign(travel), blocked)) {
        lose(load_of(*flyer), place_of(*flyer));
        hold(flyer, Grain());
        return false;
    }
    if any(blocked & (abs((*flyer).velocity) >= vec2(HARD_LANDING))) {
        note(LANDED, load_of(*flyer), place_of(*flyer));
    }
    let friction = select(SKID_FRICTION, 2, liquid);
    if blocked.x {
        velocity = vec2(0, rubbed(velocity.y, (abs(velocity.x) * friction) >> 6u));
    }
    if blocked.y {
        velocity = vec2(rubbed(velocity.x, (abs(velocity.y) * friction) >> 6u), 0);
    }
    (*flyer).velocity = capped(velocity);

    let pressure = level_of(nearest(stencil.centre)) >> PRESSURE_SHIFT;
    // Going only half way damps the swings of a deep pool, which one solve cannot reach the bottom of.
    (*flyer).pressure = ((*flyer).pressure + select(0, pressure, pressed)) / 2;
    // How far it really went, since a crowd can press against a wall at any speed.
    let speed = extent((*flyer).at - start);
    let flowing = (speed - CALM) * select(FALL_GAIN, FLOW_GAIN, pressed && supported);
    let impact = max(extent((*flyer).velocity - before) - GENTLE, 0) * IMPACT_GAIN;
    // A jammed crowd is pushed and stopped in every tick, but does no work.
    let shock = select(0, select(impact, flowing, liquid), speed > CALM);
    let made = min((shock * max(min(fill, 256) - ALONE, 0)) >> 18u, MOST_MADE);
    let reached = max(unrest_at(stencil, liquid), i32(byte_of(*flyer, UNREST)));
    let unrest = clamp(max(reached - select(DRY_FADE, WET_FADE, liquid), made), 0, 255);
    set_byte(flyer, UNREST, u32(unrest));

    let grounded = !is_free(place_of(*flyer) + vec2(0, 1)) && velocity.y >= 0;
    let calm = unrest == 0 && speed < CALM;
    return !((calm && (grounded || (pressed && supported))) || (grounded && fill < ALONE));
}

fn rubbed(speed: i32, most: i32) -> i32 {
    return speed - clamp(speed, -most, most);
}

// The velocity along one axis at a place among the faces, and how much of it is the pressure's doing.
fn gather(axis: u32, place: vec2<i32>) -> vec2<i32> {
    let at = corners(place);
    let words = vec4(nodes[at.x].flow[axis], nodes[at.y].flow[axis], nodes[at.z].flow[axis], nodes[at.w].flow[axis]);
    let sum = vec2(dot(weights(place), words >> vec4(16u)), dot(weights(place), (words << vec4(16u)) >> vec4(16u)));
    return scale_both_down(sum, 12u);
}

// Moves a flyer from cell to cell, along one axis at a time so that it cannot slip through a diagonal
// wall. Returns the axes along which it was stopped.
fn advance(flyer: ptr<function, Flyer>, travel: vec2<i32>) -> vec2<bool> {
    var cell = place_of(*flyer);
    (*flyer).at += travel;
    let whole = abs(place_of(*flyer) - cell);
    var to_go = whole;
    var blocked = vec2(false);
    while any(to_go != vec2(0)) {
        let across = to_go.x != 0 && (to_go.y == 0 || (2 * to_go.x - 1) * whole.y > (2 * to_go.y - 1) * whole.x);
        let axis = vec2(across, !across);
        let way = select(vec2(0), sign(travel), axis);
        let stopped = axis & vec2(!is_free(cell + way));
        cell += select(way, vec2(0), stopped);
        to_go = select(to_go - abs(way), vec2(0), stopped);
        blocked |= stopped;
    }
    (*flyer).at = select((*flyer).at, cell * ONE + ONE / 2 + sign(travel) * (ONE / 2 - 1), blocked);
    return blocked;
}
