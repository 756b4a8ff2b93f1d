// Slips each new cell in under its lid, which moves back into the first air. A thread has a whole
// column, since one lid may lie on another.

#import storage/single
#import sim/pools/mod

@compute @workgroup_size(THREADS_PER_GROUP)
fn pool_lift(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= sizes.width {
        return;
    }
    let x = i32(id.x);
    let calls = answer(sizes.column_calls + 2u * id.x);
    // The cells that are out of the column, in the order that they go back: one for each lift so far
    // that no air has made room for. A pool and the three tracked layers of its lid make four.
    var queue: array<Grain, 8>;
    var first = 0u;
    var end = 0u;
    // One walk does every lift, so that the tallest column stays within the loops that a driver allows.
    var y = select(calls.last, calls.first, rising());
    for (; u32(y) < sizes.height && (first != end || (y >= calls.first && y <= calls.last)); y = behind(y)) {
        let old = grain_at(x, y);
        if lifts_of(old.payload) != 0u {
            let spilt = with_lifts(old.payload, 0u);
            queue[end % 8u] = Grain(old.id, old.heading, with_mass(spilt, FULL));
            queue[(end + 1u) % 8u] = spilt_cell(old.id, spilt);
            end += 2u;
        } else if first != end && old.id != 0u {
            queue[end % 8u] = old;
            end++;
        }
        let grain = queue[first % 8u];
        if first != end && (old.id != grain.id || old.heading != grain.heading || any(old.payload != grain.payload)) {
            replace(x, y, old, grain);
        }
        first = min(first + 1u, end);
    }
}
