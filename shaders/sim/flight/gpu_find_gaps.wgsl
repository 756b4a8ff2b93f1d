// Lists the slots that are free among those that the remaining flyers will fill.

#import sim/flight/flyers
#import sim/flight/gpu_ledger

@compute @workgroup_size(THREADS_PER_GROUP)
fn find_gaps(@builtin(global_invocation_id) id: vec3<u32>) {
    let gone = atomicLoad(&ledger[GONE]);
    if gone != 0u && id.x < list[header(0u) + LENGTH] - gone && is_gone(flyers[id.x]) {
        atomicStore(&ledger[sizes.gaps + atomicAdd(&ledger[FOUND], 1u)], id.x);
    }
}
