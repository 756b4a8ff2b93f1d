// Adds the flyers that enter, as many as `allot` has found slots for, and says in the packet's second word
// how many that is. A thread takes one.

#import storage/flags
#import sim/flight/flyers
#import sim/paint/gpu_edits
#import sim/flight/gpu_ledger
#buffer packet: array<u32>

@compute @workgroup_size(THREADS_PER_GROUP)
fn put_flyers(@builtin(global_invocation_id) id: vec3<u32>) {
    let admitted = atomicLoad(&ledger[ADMITTED]);
    if id.x == 0u {
        packet[1] = admitted;
        // They were counted as if they took off from the first row of tiles.
        atomicStore(&ledger[sizes.band_counts], 0u);
    }
    if id.x >= admitted {
        return;
    }
    let at = params.first_job + FLYER_WORDS * id.x;
    let motion = vec4<i32>(vec4(edits[at], edits[at + 1u], edits[at + 2u], edits[at + 3u]));
    let name = (atomicLoad(&ledger[FIRST_NAME]) + id.x) & NAME_MASK;
    var flyer = Flyer(motion.xy, motion.zw, name, i32(edits[at + 5u]), edits[at + 6u], PackedPayload());
    for (var word = 0u; word < PAYLOAD_WORDS; word++) {
        flyer.payload[word] = edits[at + 7u + word];
    }
    flyers[new_slot(id.x)] = flyer;
    stir(place_of(flyer).x, place_of(flyer).y);
}
