// Has each flyer whose claim was the strongest trade places with its cell: for good if it is spent, and
// otherwise until the next tick. Those that lost see its claim or none, and neither is theirs.

#import storage/single
#import sim/flight/gpu_ledger
#import sim/flight/claims

@compute @workgroup_size(THREADS_PER_GROUP)
fn seat(@builtin(global_invocation_id) id: vec3<u32>) {
    var flyer = flyer_in(id.x);
    if is_gone(flyer) || flagged(flyer, SHOWN) {
        return;
    }
    let at = place_of(flyer);
    let spent = flagged(flyer, SPENT);
    if atomicLoad(&marks[cell_index(at.x, at.y)]) == strength(flyer) {
        atomicStore(&marks[cell_index(at.x, at.y)], 0u);
        let old = grain_at(at.x, at.y);
        replace(at.x, at.y, old, Grain(byte_of(flyer, ID), select(FLYING, 0u, spent), load_of(flyer).payload));
        rebuild(at.x, at.y, u32(is(entries[byte_of(flyer, ID)], STATIC)));
        hold(&flyer, old);
        set_flag(&flyer, SHOWN, !spent);
        set_byte(&flyer, WAITED, 0u);
        if is_gone(flyer) {
            free_slot(id.x);
        }
    } else if params.phase + 1u == SEAT_ROUNDS && !is_held(flyer) {
        flyer.bytes += u32(spent) << WAITED;
        stir(at.x, at.y);
    }
    flyers[id.x].bytes = flyer.bytes;
    flyers[id.x].payload = flyer.payload;
}
