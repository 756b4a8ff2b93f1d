// Slips each new cell in under its lid, which moves back into the first air. The twin of `lift` in
// `src/cpu/pools/lids.rs`. A thread has a whole column, since one lid may lie on another.

@compute @workgroup_size(64)
fn pool_lift(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= WIDTH {
        return;
    }
    let x = i32(id.x);
    let calls = answer(COLUMN_CALLS + 2u * id.x);
    // The cells that are out of the column, in the order that they go back: one for each lift so far
    // that no air has made room for. A pool and the three tracked layers of its lid make four.
    var queue: array<Loose, 8>;
    var first = 0u;
    var end = 0u;
    // One walk does every lift, so that the tallest column stays within the loops that a driver allows.
    for (var y = select(calls.y, calls.x, rising()); u32(y) < HEIGHT && (first != end || (y >= calls.x && y <= calls.y)); y = behind(y)) {
        let old = read(x, y);
        if (old.sidecar & LIFTS) != 0u {
            queue[end % 8u] = Loose(old.id, old.source, sidecar(timer_of(old.sidecar), FULL));
            queue[(end + 1u) % 8u] = Loose(old.id, 0u, old.sidecar & ~LIFTS);
            end += 2u;
        } else if first != end && any(old.id != vec4(0u)) {
            queue[end % 8u] = old;
            end++;
        }
        let cell = queue[first % 8u];
        if first != end && (any(old.id != cell.id) || old.source != cell.source || old.sidecar != cell.sidecar) {
            put(x, y, old, cell);
        }
        first = min(first + 1u, end);
    }
}
