// Readies the flyers that a body has run into to be shoved. A cell that one of them shows is about to be
// launched afresh, so its record keeps only what it covered.

#import sim/flight/flyers
#import sim/flight/throw
#import sim/flight/gpu_ledger

@compute @workgroup_size(THREADS_PER_GROUP)
fn evict(@builtin(global_invocation_id) id: vec3<u32>) {
    var flyer = flyer_in(id.x);
    let mark = marks[cell_index(place_of(flyer).x, place_of(flyer).y)];
    if mark == 0u || is_gone(flyer) || is_held(flyer) {
        return;
    }
    set_flag(&flyer, SPENT, flagged(flyer, SPENT | SHOWN));
    set_flag(&flyer, SHOWN, false);
    set_flag(&flyer, SHOVED, true);
    flyer.velocity = velocity_of(mark);
    flyers[id.x].velocity = flyer.velocity;
    flyers[id.x].bytes = flyer.bytes;
    if is_gone(flyer) {
        free_slot(id.x);
    }
}
