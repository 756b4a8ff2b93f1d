// Takes the flyers out of the grid, with whatever reactions and fire have made of them, and leaves a plug
// where they covered air. It also ages what the records held, and applies gravity. No two show in one
// cell, so no two threads change one.

#import sim/flight/flyers
#import storage/single
#import sim/flight/gpu_counts

@compute @workgroup_size(THREADS_PER_GROUP)
fn recall(@builtin(global_invocation_id) id: vec3<u32>) {
    var flyer = flyer_in(id.x);
    if is_gone(flyer) || is_held(flyer) {
        return;
    }
    let at = place_of(flyer);
    age(&flyer);
    let was_shown = flagged(flyer, SHOWN);
    if was_shown {
        let shown = grain_at(at.x, at.y);
        // One that has become something else loses its mark, and flies on only if that can.
        if is(entries[shown.id], FLIES) {
            var covered = load_of(flyer);
            if covered.id == 0u {
                covered = plug();
            }
            put(at.x, at.y, shown, covered);
            // `unplug` flags a plug, with the rest of its row.
            if covered.heading == 0u {
                flag_cell(at.x, at.y);
                // What it covered may have set while it was out of the grid.
                rebuild(at.x, at.y, u32(is(entries[covered.id], STATIC)));
            }
            // To a grain that settles, this is a move.
            let timer = timer_of(shown.payload) & when(is(entries[shown.id], AGES));
            hold(&flyer, Grain(shown.id, 0u, with_timer(shown.payload, timer)));
        }
        set_flag(&flyer, SHOWN, false);
    }
    if !is(entries[byte_of(flyer, ID)], FLIES) {
        set_flag(&flyer, SPENT, true);
    }
    if !flagged(flyer, SPENT) {
        flyer.velocity = capped(flyer.velocity + vec2(0, params.gravity));
    }
    // One that only seeks a place needs no pressure, and has left no plug.
    if was_shown || !flagged(flyer, SPENT) {
        make_busy(at);
    }
    flyers[id.x].velocity = flyer.velocity;
    flyers[id.x].bytes = flyer.bytes;
    flyers[id.x].payload = flyer.payload;
    if is_gone(flyer) {
        free_slot(id.x);
    }
}

// As `burn` does for a cell in the grid.
fn age(flyer: ptr<function, Flyer>) {
    let old = load_of(*flyer);
    let entry = entries[old.id];
    // Its name stands in for a place in the plane.
    let at = vec2(i32((*flyer).name), -1) - sizes.origin;
    if !is(entry, AGES) {
        return;
    }
    if timer_of(old.payload) + 1u < entry.life {
        (*flyer).payload = pack_payload(with_timer(old.payload, timer_of(old.payload) + 1u));
    } else if roll(params.key ^ DECAY, at.x, at.y, entry.decay_chance) {
        hold(flyer, dyed(changed_to(old, entry.becomes, at.x, at.y), at.x, at.y));
    }
}
