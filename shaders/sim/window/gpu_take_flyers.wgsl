// Slides the flyers, and moves those that are then outside into the packet, in no fixed order. The packet
// starts with their count. The job is how far the window moves.

#import sim/flight/flyers
#import sim/paint/gpu_edits
#import sim/flight/gpu_ledger
#buffer packet: array<atomic<u32>>

@compute @workgroup_size(THREADS_PER_GROUP)
fn take_flyers(@builtin(global_invocation_id) id: vec3<u32>) {
    let old = flyer_in(id.x);
    if is_gone(old) {
        return;
    }
    var flyer = old;
    flyer.at -= vec2<i32>(vec2(edits[params.first_job], edits[params.first_job + 1u])) * ONE;
    if any(vec2<u32>(place_of(flyer)) >= vec2(sizes.width, sizes.height)) {
        let to = FLYER_WORDS * (1u + atomicAdd(&packet[0], 1u));
        let motion = vec4<u32>(vec4(old.at, old.velocity));
        let rest = vec3(old.name, u32(old.pressure), old.bytes);
        for (var i = 0u; i < 4u; i++) {
            atomicStore(&packet[to + i], motion[i]);
        }
        for (var i = 0u; i < 3u; i++) {
            atomicStore(&packet[to + 4u + i], rest[i]);
        }
        for (var word = 0u; word < PAYLOAD_WORDS; word++) {
            atomicStore(&packet[to + 7u + word], load_of(old).payload[word]);
        }
        free_slot(id.x);
        flyer.bytes = 0u;
    }
    flyers[id.x] = flyer;
}
