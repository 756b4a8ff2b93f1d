// Has each flyer that is not shown claim the place where it is.

#import sim/flight/claims
#import engine/cells

@compute @workgroup_size(THREADS_PER_GROUP)
fn claim(@builtin(global_invocation_id) id: vec3<u32>) {
    let flyer = flyer_in(id.x);
    if !is_gone(flyer) && !flagged(flyer, SHOWN) {
        claim_place(flyer, id_of(place_of(flyer).x, place_of(flyer).y));
    }
}
