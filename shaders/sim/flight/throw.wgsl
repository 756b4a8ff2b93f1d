// What an edit, an explosion or inertia asks of each cell that it throws. The twin describes a throw.

#import storage/grain
#import sim/flight/constants
// A word for each cell, which is zero except between the pass that aims and `launch`, when it is a throw.
#buffer marks: array<u32>

fn new_throw(velocity: vec2<i32>, note: u32) -> u32 {
    let bits = vec2<u32>(scale_both_down(capped(velocity), 3u) + 2048);
    return bits.x | (bits.y << 12u) | (note << 24u);
}

fn velocity_of(mark: u32) -> vec2<i32> {
    return (vec2<i32>(vec2(mark, mark >> 12u) & vec2(0xfffu)) - 2048) * 8;
}

// What is left of a cell once a throw has reached it. Debris has the colour that it was dug from, if any.
fn shattered(cause: u32, old: Grain, mark: u32, at: vec2<i32>) -> Grain {
    let entry = entries[old.id];
    if cause == CAUSE_EXPLOSION && is(entry, EXPLODES) && old.heading != FLYING {
        let id = select(entry.burns_as, mark >> 24u, entry.burns_as == SAME_FIRE);
        if id == old.id {
            return old;
        }
        return changed_to(old, id, at.x, at.y);
    }
    if is(entry, STATIC) {
        var debris = Grain(entry.debris, 0u, old.payload & Payload(when(entry.debris != 0u)));
        debris.payload[SIDECAR] = 0u;
        debris.payload[HEAT] = heat_as(old, entry.debris);
        return debris;
    }
    return old;
}

fn can_leave(grain: Grain) -> bool {
    return is(entries[grain.id], FLIES) && grain.heading != FLYING;
}
