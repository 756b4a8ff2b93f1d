// Slips each new cell in under its lid, which moves back into the first air. The twin of `lift` in
// `src/cpu/pools/lids.rs`. A thread has a whole column, since one lid may lie on another.

@compute @workgroup_size(64)
fn pool_lift(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= WIDTH {
        return;
    }
    let x = i32(id.x);
    let calls = answer(COLUMN_CALLS + 2u * id.x);
    // A lift moves the columns' ends behind it, so those go first.
    for (var y = select(calls.x, calls.y, rising()); y >= max(calls.x, 0) && y <= calls.y; y = ahead(y)) {
        let word = sidecars[cell_index(x, y)];
        if (word & LIFTS) != 0u {
            let top = read(x, y);
            put(x, y, top, Loose(top.id, top.source, sidecar(timer_of(word), FULL)));
            shift_back(x, y, Loose(top.id, 0u, word & ~LIFTS));
        }
    }
}

fn shift_back(x: i32, top: i32, first: Loose) {
    var carried = first;
    for (var y = behind(top); any(carried.id != vec4(0u)); y = behind(y)) {
        let old = read(x, y);
        if any(old.id != carried.id) || old.source != carried.source || old.sidecar != carried.sidecar {
            put(x, y, old, carried);
        }
        carried = old;
    }
}
