// Which cells a blast reaches, and how it throws them.

#import sim/bodies/owners
#import sim/bodies/tallies
#import storage/flags
#import sim/flight/throw
#import engine/cells

struct Blast {
    center: vec2<i32>,
    radius: i32,
    power: u32,
}

// A cell's material, or air outside the world.
fn id_if_any(at: vec2<i32>) -> u32 {
    return select(0u, id_of(clamp(at.x, 0, i32(sizes.width) - 1), clamp(at.y, 0, i32(sizes.height) - 1)), in_world(at));
}

// For a cell in the world. It goes by the mark, since a world with no bodies has no owners.
fn is_in_body(at: vec2<i32>) -> bool {
    return has(in_bodies(load(at.x, at.y)), u32(at.x) % STRIP);
}

// The way to the open air around a blast: 256 long if that is all on one side.
fn open_side(blast: Blast) -> vec2<i32> {
    var sum = vec2(0);
    for (var index = 0u; index < 16u; index++) {
        let feelers = vec4(63, 53, 36, 12);
        let quarter = vec2(feelers[index / 4u], feelers[3u - index / 4u]);
        let way = select(quarter, -quarter, vec2(has(index, 0u), has(index, 1u)));
        let at = blast.center + scale_both_down(way * 5 * blast.radius, 8u);
        sum += select(vec2(0), way, in_world(at) && !is(entries[id_if_any(at)], STATIC | FLIES));
    }
    return sum * 256 / max(extent(sum), 128);
}

// Gives a body the push of a blast on one of its cells, which only terrain can shield.
fn shove_body(blast: Blast, at: vec2<i32>, key: u32) {
    if is_in_body(at) && exposed(blast, at, true) {
        jolt(owner_at(at), at, BLAST_WEIGHT, velocity_of(blast_throw(blast, vec2(0), at, key, 0u)));
        stir(at.x, at.y);
    }
}

// Whether no static cell harder than a blast lies on the line from its centre to a cell. The line steps
// along one axis at a time, so it cannot slip through a diagonal wall.
fn exposed(blast: Blast, to: vec2<i32>, past_bodies: bool) -> bool {
    let span = abs(blast.center - to);
    var at = to;
    var error = span.y - span.x;
    for (var left = max(span.x + span.y, 1); left > 0; left--) {
        let id = id_if_any(at);
        if is(entries[id], STATIC) && entries[id].hardness > blast.power && !(past_bodies && is_in_body(at)) {
            return false;
        }
        at += sign(blast.center - to) * select(vec2(1, 0), vec2(0, 1), error >= 0);
        error += select(2 * span.y, -2 * span.x, error >= 0);
    }
    return true;
}

// For a cell within its radius: outward and toward the `open` side, faster near the centre, and with
// some scatter.
fn blast_throw(blast: Blast, open: vec2<i32>, at: vec2<i32>, key: u32, note: u32) -> u32 {
    let outward = at - blast.center;
    let distance = max(extent(outward * 16), 1);
    let noise = hash(key ^ SCATTER, at.x, at.y);
    let top = min(4 * ONE + blast.radius * 56, 9 * ONE);
    let share = 256 - distance * 6 / max(blast.radius, 1);
    let speed = (((top * share) >> 8u) * (192 + i32(noise & 127u))) >> 8u;
    let scatter = vec2<i32>(vec2(noise >> 8u, noise >> 16u) & vec2(63u)) * 2 - 63;
    let way = outward * 16 * 200 / distance + open * 160 / 256 + scatter / 2;
    return new_throw(scale_both_down(way * speed, 8u), note);
}
