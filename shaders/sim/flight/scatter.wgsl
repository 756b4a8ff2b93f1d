// Adds each flyer to the nodes around it. Sums and maxima of integers do not depend on their order.

#import sim/flight/flyers
#import sim/flight/stencil

@compute @workgroup_size(THREADS_PER_GROUP)
fn scatter(@builtin(global_invocation_id) id: vec3<u32>) {
    let flyer = flyer_in(id.x);
    if is_gone(flyer) || flagged(flyer, SPENT) {
        return;
    }
    let stencil = stencil_at(flyer.at);
    if stencil.corners == 0u {
        return;
    }
    let centre = among_nodes(flyer.at);
    // In sixteenths of a full cell.
    let volume = clamp(i32(mass_of(load_of(flyer).payload)) + 128, 256, 4096) >> 8u;
    let across = stencil.across;
    let down = stencil.down;
    for (var corner = 0u; corner < 4u; corner++) {
        // Rounded up, so that any node that it will read from has heard of it.
        let weight = (vec3(weights(across)[corner], weights(down)[corner], weights(centre)[corner]) * volume + 255) >> vec3(8u);
        atomicAdd(&sums[corners(across)[corner]].faces[0], weight.x * flyer.velocity.x);
        atomicAdd(&sums[corners(across)[corner]].faces[1], weight.x);
        atomicAdd(&sums[corners(down)[corner]].faces[2], weight.y * flyer.velocity.y);
        atomicAdd(&sums[corners(down)[corner]].faces[3], weight.y);
        atomicAdd(&sums[corners(centre)[corner]].volume, weight.z * i32(has(stencil.corners, corner)));
    }
    let at = nearest(stencil.centre);
    let entry = entries[byte_of(flyer, ID)];
    atomicAdd(&sums[at].count, 1);
    atomicAdd(&sums[at].liquid, i32(is(entry, FLUID)));
    atomicAdd(&sums[at].heft, i32(entry.heft));
    atomicAdd(&sums[at].pressure, flyer.pressure);
    let unrest = i32(byte_of(flyer, UNREST)) - tolls_beside(stencil.centre, is(entry, FLUID));
    if any(unrest > vec2(0)) {
        atomicMax(&sums[beside(stencil.centre).x].unrest, unrest.x);
        atomicMax(&sums[beside(stencil.centre).y].unrest, unrest.y);
    }
}
