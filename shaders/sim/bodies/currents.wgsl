// Gives bodies the momentum of the flyers that are about to hit them, and some of that of the flyers that
// run along them. Liquid that a body runs into gives none, since its drag covers that.

#import sim/bodies/owners
#import sim/bodies/tallies
#import sim/flight/flyers
#import sim/flight/room

@compute @workgroup_size(THREADS_PER_GROUP)
fn currents(@builtin(global_invocation_id) id: vec3<u32>) {
    let flyer = flyer_in(id.x);
    if is_gone(flyer) || flagged(flyer, SPENT) {
        return;
    }
    for (var face = 0u; face < 4u; face++) {
        let way = vec2(vec4(-1, 1, 0, 0)[face], vec4(0, 0, -1, 1)[face]);
        let reach = max(dot(flyer.velocity, way), 0) / ONE;
        var away = 0;
        while away <= reach && is_free(place_of(flyer) + way * (away + 1)) {
            away++;
        }
        if away <= reach && is_stamped(place_of(flyer) + way * (away + 1)) {
            let at = place_of(flyer) + way * (away + 1);
            let own = flyer.velocity;
            let given = clamp(own - velocity_at(bodies[number_of(owner_at(at))], at), min(own, vec2(0)), max(own, vec2(0)));
            // A slow one is beside the body for many ticks before it hits.
            let head_on = given * clamp(dot(given, way), 0, ONE) / ONE;
            let along = given / 8 * i32(away == 0);
            jolt(owner_at(at), at, weight_of(load_of(flyer)), select(along, head_on, way != vec2(0)));
        }
    }
}
