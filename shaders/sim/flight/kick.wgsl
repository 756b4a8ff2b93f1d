// Gives the cells that are in flight already the throws of their places.

#import sim/flight/flyers
#import sim/flight/throw

@compute @workgroup_size(THREADS_PER_GROUP)
fn kick(@builtin(global_invocation_id) id: vec3<u32>) {
    var flyer = flyer_in(id.x);
    if is_gone(flyer) {
        return;
    }
    let mark = marks[cell_index(place_of(flyer).x, place_of(flyer).y)];
    let flies = flagged(flyer, SHOWN) || is(entries[byte_of(flyer, ID)], FLIES);
    if mark != 0u && flies && !is_held(flyer) {
        flyer.velocity = velocity_of(mark);
        set_byte(&flyer, WAITED, 0u);
        set_byte(&flyer, UNREST, max(byte_of(flyer, UNREST), THROWN_UNREST));
        set_flag(&flyer, SPENT, false);
        flyers[id.x].velocity = flyer.velocity;
        flyers[id.x].bytes = flyer.bytes;
    }
}
