// Reactions, a thread to each block of 32×2. The twin of `src/cpu/react.rs`.

@compute @workgroup_size(TILES_PER_GROUP, 4u)
fn react(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = awake_tile(id.x);
    if tile == NO_TILE {
        return;
    }
    let x = corner(tile).x;
    for (var row = 2u * id.y; row < TILE; row += 8u) {
        let y = corner(tile).y + i32(row);
        let upper = load(x, y);
        let lower = load(x, y + 1);
        let within = vec2(inside(x, y), inside(x, y + 1));
        let beside = vec2(may_react(upper, to_the_right(upper)), may_react(lower, to_the_right(lower)));
        let pairs = vec3(beside & vec2(left_cells()) & within & (within >> vec2(1u)), may_react(upper, lower) & within.x & within.y);
        react_pairs(upper, lower, x, y, pairs);
    }
}

fn left_cells() -> u32 {
    return select(LEFT_CELLS_UNSHIFTED, LEFT_CELLS_SHIFTED, tick.shift_x != 0u);
}

fn to_the_right(c: Cells) -> Cells {
    return Cells(c.low >> vec4(1u), c.high >> vec4(1u), c.state);
}

// A quick test that every reacting pair passes.
fn may_react(a: Cells, b: Cells) -> u32 {
    let named = (is_reacts_first(a) & is_reacts_second(b)) | (is_reacts_second(a) & is_reacts_first(b));
    return named & (~alike(a, b) | is_reacts_alone(a));
}

// The cells of a block row that reacted in the first phase.
fn taken_before(x: i32, y: i32) -> u32 {
    return (lookouts[note_index(x - i32(STRIP), y)] >> STRIP) | (lookouts[note_index(x + i32(STRIP), y)] << STRIP);
}

// `pairs` holds the first cells of the pairs in the upper row, in the lower row, and across both.
fn react_pairs(upper_before: Cells, lower_before: Cells, x: i32, y: i32, pairs: vec3<u32>) {
    var upper = upper_before;
    var lower = lower_before;
    var taken = vec2(0u);
    if tick.phase != 0u && any(pairs != vec3(0u)) {
        taken = vec2(taken_before(x, y), taken_before(x, y + 1));
    }
    var changed = false;
    // Of two pairs that want the same cell the first wins, so no direction is always first.
    let coin = hash(tick.key ^ ORDER, x, y);
    // A cell with both its side pairs in this phase has none in the other, so here they go first.
    let early = when(has(coin, 0u)) & ~(left_cells() & (left_cells() << 1u));
    var waiting = pairs;
    while any(waiting != vec3(0u)) {
        let due = vec3(waiting.xy, waiting.z & select(ALL, early, any(vec3(waiting.xy, waiting.z & early) != vec3(0u))));
        let across = due.z != 0u;
        let kind = select(u32(waiting.x == 0u), 2u, across);
        let current = select(vec3(0u), due, vec3(kind) == vec3(0u, 1u, 2u));
        let first_bit = first_one(current.x | current.y | current.z, !has(coin, 1u));
        waiting ^= current & vec3(1u << first_bit);
        let rows = vec2(kind & 1u, min(kind, 1u));
        let bits = vec2(first_bit, first_bit + u32(!across));
        let first = lift(either(rows.x == 0u, upper, lower), x, y + i32(rows.x), bits.x);
        let second = lift(either(rows.y == 0u, upper, lower), x, y + i32(rows.y), bits.y);
        let outcome = OUTCOMES + 2u * (first.id * MATERIALS + second.id);
        let chance = atomicLoad(&flags[outcome]);
        if chance == 0u || has(select(taken.y, taken.x, rows.x == 0u), bits.x) || has(select(taken.y, taken.x, rows.y == 0u), bits.y) {
            continue;
        }
        // It stays awake for as long as it could react.
        stir(x + i32(bits.x), y + i32(rows.x));
        if !roll(tick.key ^ (REACT << u32(across)), x + i32(bits.x), y + i32(rows.x), chance) {
            continue;
        }
        let products = atomicLoad(&flags[outcome + 1u]);
        let masses = min(vec2(mass_of(first.sidecar), mass_of(second.sidecar)), vec2(FULL));
        for (var which = 0u; which < 2u; which++) {
            let in_upper = select(rows.y, rows.x, which == 0u) == 0u;
            let bit = select(bits.y, bits.x, which == 0u);
            var cells = either(in_upper, upper, lower);
            // As much of each reacts as there is of the lesser, on average.
            let mass = select(masses.y, masses.x, which == 0u);
            if !ANY_TRACKED || roll_share(tick.key ^ SHARE, x + i32(bit), y + i32(!in_upper), min(masses.x, masses.y), mass) {
                transform(&cells, x, y + i32(!in_upper), bit, (products >> (8u * which)) & 0xffu);
            }
            upper = either(in_upper, cells, upper);
            lower = either(in_upper, lower, cells);
            taken |= vec2(u32(in_upper), u32(!in_upper)) << vec2(bit);
        }
        changed = true;
    }
    if changed {
        store(x, y, upper);
        store(x, y + 1, lower);
    }
    if tick.phase == 0u {
        lookouts[note_index(x, y)] = taken.x;
        lookouts[note_index(x, y + 1)] = taken.y;
    }
}
