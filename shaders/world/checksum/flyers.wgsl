// Adds a hash of each flyer to the checksum.

#import world/checksum/mod
#import sim/flight/flyers

@compute @workgroup_size(THREADS_PER_GROUP)
fn sum_flyers(@builtin(global_invocation_id) id: vec3<u32>) {
    let flyer = flyer_in(id.x);
    if !is_gone(flyer) {
        let payload = load_of(flyer).payload;
        let motion = fold(fold4(SEED, vec4<u32>(vec4(flyer.at, flyer.velocity))), u32(flyer.pressure));
        add_to_sum(fold4(motion, vec4(flyer.name, flyer.bytes, payload[SIDECAR], payload[HEAT])));
    }
}
