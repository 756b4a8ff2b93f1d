// Moves the last flyers into the gaps. Those lie before them, so no slot is both read and written.

#import sim/flight/flyers
#import sim/flight/gpu_ledger

@compute @workgroup_size(THREADS_PER_GROUP)
fn fill_gaps(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x == 0u {
        atomicStore(&ledger[CLOSED], 1u);
    }
    if id.x < list[header(0u) + LENGTH] - atomicLoad(&ledger[GONE]) {
        return;
    }
    let flyer = flyer_in(id.x);
    if !is_gone(flyer) {
        flyers[atomicLoad(&ledger[sizes.gaps + atomicAdd(&ledger[FILLED], 1u)])] = flyer;
    }
}
