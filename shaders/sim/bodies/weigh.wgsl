// Adds up what bears on a body. The twin says how. A job is a body, its first row and where its sums go,
// and a thread takes one of 32 rows of the world.

#import sim/bodies/atlas
#import sim/bodies/tallies
#import sim/paint/gpu_edits
#import engine/cells
// Each sum is two words.
#buffer loads: array<atomic<u32>>

alias Sums = array<vec2<u32>, SUMS>;

fn add(sums: ptr<function, Sums>, sum: u32, term: i32) {
    let old = (*sums)[sum];
    (*sums)[sum] = vec2(old.x + u32(term), old.y + u32(term >> 31u) + u32(old.x + u32(term) < old.x));
}

@compute @workgroup_size(TILE)
fn weigh(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) row: u32) {
    let job = params.first_job + 3u * group.x;
    let number = edits[job];
    let body = bodies[number];
    let y = i32(edits[job + 1u] + row);
    var sums = Sums();
    if y == body.low.y {
        for (var i = 0u; i < 3u; i++) {
            let at = number * TALLY_WORDS + 2u * i;
            sums[JOLT_X + i] = vec2(atomicExchange(&tallies[at], 0u), atomicExchange(&tallies[at + 1u], 0u));
        }
    }
    if y < body.high.y && u32(y) < sizes.height {
        weigh_row(&sums, number, body, y);
    }
    for (var sum = 0u; sum < SUMS; sum++) {
        let at = edits[job + 2u] + 2u * sum;
        if any(sums[sum] != vec2(0u)) {
            let low = atomicAdd(&loads[at], sums[sum].x);
            atomicAdd(&loads[at + 1u], sums[sum].y + u32(low + sums[sum].x < low));
        }
    }
}

fn weigh_row(sums: ptr<function, Sums>, number: u32, body: Placed, y: i32) {
    var first = max(body.low.x, 0);
    var last = min(body.high.x, i32(sizes.width)) - 1;
    while first <= last && !covers(number, body, vec2(first, y)) {
        first++;
    }
    while first < last && !covers(number, body, vec2(last, y)) {
        last--;
    }
    if first > last {
        return;
    }
    let around = liquid_around(first, last, y);
    let count = last - first + 1;
    add(sums, LIFT, around * count);
    add(sums, LIFT_MOMENT, around * (count * (first + last - 2 * body.origin.x) / 2));

    var underside = 0;
    for (var x = first & ~31; x <= last; x += i32(TILE)) {
        let span = bits_below(last + 1 - x) & ~bits_below(first - x);
        let own = covered(number, body, vec2(x, y), span);
        for (var left = span & ~own & is_flies(load(x, y)); left != 0u; left &= left - 1u) {
            let bit = firstTrailingBit(left);
            let weight = liquid_weight(grain_of(vec2(x + i32(bit), y)));
            add(sums, LIFT, -weight);
            add(sums, LIFT_MOMENT, -weight * (x + i32(bit) - body.origin.x));
        }
        for (var face = 0u; face < 4u; face++) {
            let way = vec2(vec4(-1, 1, 0, 0)[face], vec4(0, 0, -1, 1)[face]);
            var left = own & ~select(own >> 1u, own << 1u, face == 0u);
            if way.y != 0 {
                left = own & is_flies(load(x, y + way.y));
                left &= ~covered(number, body, vec2(x, y + way.y), left & when((body.flags & WADER) != 0u));
            }
            // A body that falls in clears the water from its sides, but not from under it.
            let submerged = around != 0 || (way.y > 0 && left != 0u && liquid_around(first, last, y + GAP) != 0);
            for (; left != 0u; left &= left - 1u) {
                let at = vec2(x + i32(firstTrailingBit(left)), y);
                underside += weigh_face(sums, at, way, at - body.origin, submerged) * max(way.y, 0);
            }
        }
    }
    if underside != 0 {
        var banks = vec2(0);
        for (var way = -1; way <= 1; way += 2) {
            banks = vec2(banks.y, bank(vec2(select(last, first, way < 0), y), way));
        }
        let width = body.high.x - body.low.x - 1;
        let gap = max(count + banks.x + banks.y - width, 1);
        add(sums, SQUEEZE, underside * min(16 * width / gap, 1023) * i32(all(banks < vec2(CLOSE_BANK))));
    }
}

// How many cells lie between a body's cell and terrain or sand to one side, up to CLOSE_BANK.
fn bank(start: vec2<i32>, way: i32) -> i32 {
    // The cells that are looked at, from `first` to the right, lie in two block rows.
    let first = start.x + select(1, -CLOSE_BANK, way < 0);
    var words = vec2(0u);
    for (var x = first & ~31; x <= first + i32(TILE); x += i32(TILE)) {
        let cells = load(clamp(x, 0, i32(sizes.width) & ~31), start.y);
        let kinds = look_up(cells, vec4(STATIC, IN_GRAINS, 0u, 0u));
        let terrain = kinds.x & ~(cells.from_left & ~cells.from_right);
        words = vec2(words.y, ~inside(x, start.y) | terrain | (kinds.y & ~displaced(cells)));
    }
    let shift = u32(first) & 31u;
    let banks = (words.x >> shift) | ((words.y << 1u) << (31u - shift));
    return i32(select(countTrailingZeros(banks), countLeadingZeros(banks), way < 0));
}

fn is_bank(grain: Grain) -> bool {
    return is_lying_sand(grain) || (is(entries[grain.id], STATIC) && grain.heading != IN_BODY);
}

// Of a cell in the world, or in its margin. It has no colour.
fn grain_of(at: vec2<i32>) -> Grain {
    let marks = strips[strip_index(at.x, at.y)].zw >> vec2(u32(at.x) % STRIP);
    var payload = Payload();
    if has(marks.y, STRIP) {
        payload = load_sidecar(cell_index(at.x, at.y));
    }
    return Grain(id_of(at.x, at.y), u32(has(marks.x, STRIP)) * LEFT + u32(has(marks.x, 0u)) * RIGHT, payload);
}

fn liquid_weight(grain: Grain) -> i32 {
    return select(0, weight_of(grain), is(entries[grain.id], FLIES) && is(entries[grain.id], FLUID));
}

fn is_sand(grain: Grain) -> bool {
    return is(entries[grain.id], FLIES) && !is(entries[grain.id], FLUID);
}

fn is_lying_sand(grain: Grain) -> bool {
    return is_sand(grain) && grain.heading != FLYING;
}

// Whether the sand beyond a body's cell is packed against something at rest, as spray is not. A crowd in
// flight shows a few holes, so it may have one for every four grains.
fn is_packed(start: vec2<i32>, way: vec2<i32>) -> bool {
    var holes = 0;
    for (var away = 2; away <= PACKED && in_world(start + way * away); away++) {
        let grain = grain_of(start + way * away);
        if is_lying_sand(grain) || is(entries[grain.id], STATIC) {
            break;
        }
        holes += i32(!is_sand(grain));
        if 4 * holes > away {
            return false;
        }
    }
    return true;
}

const NO_TELLING = 0x7fffffff;

// The lesser of two, so that a stream down one side gives no lift.
fn liquid_around(first: i32, last: i32, y: i32) -> i32 {
    var least = NO_TELLING;
    for (var way = -1; way <= 1; way += 2) {
        least = min(least, liquid_beside(vec2(select(last, first, way < 0), y), way));
    }
    return select(least, 0, least == NO_TELLING);
}

// The weight of a cell of the liquid to one side.
fn liquid_beside(start: vec2<i32>, way: i32) -> i32 {
    var most = 0;
    var seen = 0;
    for (var away = 1; away <= RAFT && seen < GAP && in_world(start + vec2(way * away, 0)); away++) {
        let grain = grain_of(start + vec2(way * away, 0));
        let solid = is(entries[grain.id], STATIC);
        if is_bank(grain) {
            break;
        }
        most = max(most, liquid_weight(grain));
        seen += i32(!solid);
    }
    return select(most, NO_TELLING, seen == 0);
}

// Liquid drags only on a row that is `submerged`, so that what a body carries does not slow it. Returns
// the weight of that liquid.
fn weigh_face(sums: ptr<function, Sums>, at: vec2<i32>, way: vec2<i32>, arm: vec2<i32>, submerged: bool) -> i32 {
    let grain = grain_of(at + way);
    let wet = liquid_weight(grain) * i32(submerged);
    let level = abs(way.y);
    let along = select(arm.x, arm.y, level == 0);
    add(sums, WET_SIDES, wet * (1 - level));
    add(sums, WET_LEVELS, wet * level);
    add(sums, WET_MOMENT, wet * level * along);
    add(sums, WET_INERTIA, wet * along * along);
    add(sums, WATERLINE, wet * way.y);
    if !is_sand(grain) {
        return wet;
    }
    let packed = way.y >= 0 && ((level == 0 && grain.heading != FLYING) || is_packed(at, way));
    add(sums, BANKS, select(RIGHT_BANK, 1, way.x < 0) * i32(packed) * (1 - level));
    var weight = 0;
    for (var away = 1; way.y < 0 && away <= LOADING_ROWS; away++) {
        let above = grain_of(at + way * away);
        if !is_lying_sand(above) {
            break;
        }
        weight += weight_of(above);
    }
    add(sums, LIFT, -weight);
    add(sums, LIFT_MOMENT, -weight * arm.x);
    let firm = i32(packed) * level;
    add(sums, BED, firm);
    add(sums, BED_MOMENT, firm * arm.x);
    add(sums, BED_INERTIA, firm * arm.x * arm.x);
    return wet;
}
