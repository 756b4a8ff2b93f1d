// Joins a flood to the thin tongue that runs downhill ahead of it. The twin of
// `src/cpu/pools/flood.rs`, which says why.

// The cells of a row that may have a step down: to the left, and to the right.
fn brinks(x: i32, y: i32) -> vec2<u32> {
    let members = row_mask(MEMBERS, x, y);
    // What lies in the next tile is left to `is_step`.
    let lower = row_mask(MEMBERS, x, max(ahead(y), 0));
    let sides = vec2(~(members << 1u) & ((lower << 1u) | 1u), ~(members >> 1u) & ((lower >> 1u) | 0x80000000u));
    return steps(x, y) & sides & vec2(when(u32(ahead(y)) < HEIGHT));
}

fn steps(x: i32, y: i32) -> vec2<u32> {
    return vec2(row_mask(STEPS, x, y), row_mask(STEPS + 1u, x, y));
}

struct Step {
    upper: vec2<i32>,
    lower: vec2<i32>,
}

// Removes one of the `waiting` steps of the row that starts at (x, y).
fn take_step(waiting: ptr<function, vec2<u32>>, x: i32, y: i32) -> Step {
    let left = (*waiting).x != 0u;
    let column = x + i32(firstTrailingBit(select((*waiting).y, (*waiting).x, left)));
    *waiting &= *waiting - vec2(u32(left), u32(!left));
    return Step(vec2(column, y), vec2(column + select(1, -1, left), ahead(y)));
}

// Narrows the bed of some of a tile's `rows` to its steps, and puts their tiles in one lake.
// No other thread reads these masks in this pass.
fn find_steps(tile: u32, rows: u32) {
    let x = corner(tile).x;
    for (var left = rows; left != 0u; left &= left - 1u) {
        let y = corner(tile).y + i32(firstTrailingBit(left));
        var found = vec2(0u);
        var waiting = brinks(x, y);
        while any(waiting != vec2(0u)) {
            let step = take_step(&waiting, x, y);
            if is_step(step) {
                let pair = tiles_of(step.upper, step.lower);
                join(pair.x, pair.y);
                found |= vec2(u32(step.lower.x < step.upper.x), u32(step.lower.x > step.upper.x)) << vec2(u32(step.upper.x - x));
            }
        }
        atomicStore(&pools[mask_index(STEPS, x, y)], found.x);
        atomicStore(&pools[mask_index(STEPS + 1u, x, y)], found.y);
        if any(found != vec2(0u)) {
            atomicOr(&pools[tile_word(tile_number(tile), STEPPED_ROWS)], left & (0u - left));
        }
    }
}

fn is_step(step: Step) -> bool {
    if u32(step.lower.x) >= WIDTH {
        return false;
    }
    let own = id_of(step.upper.x, step.upper.y);
    let between = vec2(step.lower.x, step.upper.y);
    let in_between = id_of(between.x, between.y);
    return id_of(step.lower.x, step.lower.y) == own && is_member(step.lower) && (in_between == 0u || (in_between == own && !is_member(between)));
}

fn is_member(at: vec2<i32>) -> bool {
    return has(row_mask(MEMBERS, at.x, at.y), u32(at.x) % TILE);
}

// Finds the lakes that are in flood.
@compute @workgroup_size(TILES_PER_GROUP)
fn pool_gauge(@builtin(global_invocation_id) id: vec3<u32>) {
    visit_steps(id.x, false);
}

// Joins the steps of those lakes.
@compute @workgroup_size(TILES_PER_GROUP)
fn pool_flood(@builtin(global_invocation_id) id: vec3<u32>) {
    visit_steps(id.x, true);
}

fn visit_steps(index: u32, joins: bool) {
    let tile = listed(POOL_LIST, POOL_COUNT, index);
    if tile == NO_TILE {
        return;
    }
    let x = corner(tile).x;
    let flooded = tile_word(find(tile_node(tile_number(tile))).node - tile_node(0u), FLOODED);
    var rows = atomicLoad(&pools[tile_word(tile_number(tile), STEPPED_ROWS)]);
    for (rows &= when(!joins || atomicLoad(&pools[flooded]) != 0u); rows != 0u; rows &= rows - 1u) {
        let y = corner(tile).y + i32(firstTrailingBit(rows));
        var waiting = steps(x, y);
        while any(waiting != vec2(0u)) {
            let step = take_step(&waiting, x, y);
            let pair = runs_of(step.upper, step.lower);
            if joins {
                join(pair.x, pair.y);
                continue;
            }
            // Keys count down from the top, so a root's is its pool's highest surface.
            let root = find(pair.x).word & ~ROOT;
            if (root & NO_SURFACE) == 0u && pair.x / WIDTH >= root / WIDTH + FLOOD_HEAD {
                atomicStore(&pools[flooded], 1u);
            }
        }
    }
}
