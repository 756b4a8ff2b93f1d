// Works out which loose cells some moving bodies carry or run into, and throws each by as far as the body
// takes it. A workgroup takes a tile, and a thread one of its rows.

#import sim/bodies/atlas
#import sim/bodies/owners
#import sim/flight/throw
#import sim/flight/gpu_counts
#import sim/paint/gpu_edits
#import engine/cells

@compute @workgroup_size(TILE)
fn sweep(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) row: u32) {
    let job = params.first_job + 3u * group.x;
    let start = tile_corner(edits[job]) + vec2(0, i32(row));
    let cells = load(start.x, start.y);
    let loose = is_loose(cells) & ~empty(cells);
    var left = loose;
    // Only sand over a body's box, as it was before the move, can be riding on it.
    var column = 0u;
    for (var member = edits[job + 1u]; member < edits[job + 2u]; member++) {
        let body = bodies[edits[member] & NUMBER_MASK];
        let row = min(start.y + RIDING_ROWS, max(body.high.y, start.y));
        column |= near(body, vec2(start.x, row), body.reach + 1) & when((edits[member] & MOVING) != 0u);
    }
    column &= is_grains(cells) & ~displaced(cells);
    for (var floor = start + vec2(0, 1); floor.y <= start.y + RIDING_ROWS && column != 0u; floor.y++) {
        for (var riders = column & stamped(floor); riders != 0u; riders &= riders - 1u) {
            let bit = firstTrailingBit(riders);
            let step = step_of(job, floor + vec2(i32(bit), 0));
            if step.x != 0 || step.y < 0 {
                marks[cell_index(start.x + i32(bit), start.y)] = new_throw(step * ONE, 0u);
                left &= ~(1u << bit);
            }
        }
        column &= lying_sand(floor);
    }
    for (var member = edits[job + 1u]; member < edits[job + 2u] && left != 0u; member++) {
        let number = edits[member] & NUMBER_MASK;
        let body = bodies[number];
        let moving = (edits[member] & MOVING) != 0u;
        for (var close = left & near(body, start, body.reach) & when(moving); close != 0u; close &= close - 1u) {
            let bit = firstTrailingBit(close);
            let at = start + vec2(i32(bit), 0);
            let mark = struck_by(number, body, at, id_at(cells, bit), has(displaced(cells), bit));
            if mark != 0u {
                marks[cell_index(at.x, at.y)] = mark;
                left &= ~(1u << bit);
            }
        }
    }
    count_row(start, left != loose, countOneBits(left ^ loose));
}

// The grains of a block row that are not in flight.
fn lying_sand(start: vec2<i32>) -> u32 {
    let cells = load(start.x, min(start.y, i32(sizes.height)));
    return is_grains(cells) & ~displaced(cells);
}

// The whole cells by which a body's cell is about to move.
fn step_of(job: u32, at: vec2<i32>) -> vec2<i32> {
    let owner = owner_at(at);
    var moving = false;
    for (var member = edits[job + 1u]; member < edits[job + 2u] && !moving; member++) {
        moving = edits[member] == (number_of(owner) | MOVING);
    }
    let body = bodies[number_of(owner)];
    let centre = centre_of(body, cell_of(owner));
    let step = (centre >> vec2(16u)) - ((centre - motion_at(body, at) * 64) >> vec2(16u));
    return select(vec2(0), step, moving && (body.flags & JUMPED) == 0u);
}

fn struck_by(number: u32, body: Placed, at: vec2<i32>, id: u32, flying: bool) -> u32 {
    let motion = motion_at(body, at);
    let steps = max((max(abs(motion.x), abs(motion.y)) + ONE - 1) / ONE, 1);
    let speed = extent(motion);
    let wader = (body.flags & WADER) != 0u;
    var hit = covers(number, body, at);
    if wader {
        hit = hit && speed >= CALM / 2 && !covers(number, body, at + motion * 2 / max(speed, 1));
    }
    // Where the cell is after some steps of being carried.
    for (var step = 1; step < steps && !hit && !wader; step++) {
        hit = covers(number, body, at + motion * step / (steps * ONE));
    }
    let splashes = wader || (is(entries[id], INERTIA) && speed >= CALM / 2);
    let flies = is(entries[id], FLIES) && (splashes || flying);
    // It goes by the energy, so a body that only bobs lifts nothing but what it touches.
    let unrest = min(THROWN_UNREST + u32((speed * speed) >> 17u), 255u);
    return new_throw(motion, unrest & when(flies)) & when(hit);
}
