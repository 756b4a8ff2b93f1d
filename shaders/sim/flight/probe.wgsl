// Adds up the velocities of the flyers in some boxes. A job is a box's first cell and the one after its last.

#import sim/flight/flyers
#buffer edits: array<u32>
// For each box: the flyers in it, and the sums of their velocities.
#buffer heard: array<atomic<u32>>

@compute @workgroup_size(THREADS_PER_GROUP)
fn probe(@builtin(global_invocation_id) id: vec3<u32>) {
    let flyer = flyer_in(id.x);
    let at = place_of(flyer);
    for (var job = 0u; job < params.jobs && flagged(flyer, SHOWN); job++) {
        let first = params.first_job + 4u * job;
        let low = vec2<i32>(vec2(edits[first], edits[first + 1u]));
        let high = vec2<i32>(vec2(edits[first + 2u], edits[first + 3u]));
        if all(at >= low) && all(at < high) {
            atomicAdd(&heard[3u * job], 1u);
            atomicAdd(&heard[3u * job + 1u], u32(flyer.velocity.x));
            atomicAdd(&heard[3u * job + 2u], u32(flyer.velocity.y));
        }
    }
}
