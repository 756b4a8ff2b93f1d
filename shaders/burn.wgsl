// Fire and ageing. The twin of `src/cpu/burn.rs`.
//
// `ignite` only reads cells, so fire sees its neighbours as they were before the pass. It notes
// which cells are lit and as what; `burn` then changes them, each thread its own.

// Fire in x and fuel in y: of a block row, and beside each of its cells.
struct Tinder {
    own: vec2<u32>,
    left: vec2<u32>,
    two_left: vec2<u32>,
    right: vec2<u32>,
}

// Fire that a reaction has just made acts from the next tick.
fn fire_and_fuel(x: i32, y: i32) -> vec2<u32> {
    let c = load(x, y);
    return vec2(is_fire(c) & ~acted(c), is_flammable(c));
}

fn tinder(x: i32, y: i32) -> Tinder {
    let west = fire_and_fuel(x - i32(STRIP), y);
    let east = fire_and_fuel(x + i32(STRIP), y);
    return Tinder(across(west, east, 16u), across(west, east, 15u), across(west, east, 14u), across(west, east, 17u));
}

fn across(west: vec2<u32>, east: vec2<u32>, start: u32) -> vec2<u32> {
    return (west >> vec2(start)) | (east << vec2(32u - start));
}

@compute @workgroup_size(TILES_PER_GROUP)
fn ignite(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = awake_tile(id.x);
    if tile == NO_TILE {
        return;
    }
    let x = corner(tile).x;
    let top = corner(tile).y;
    var two_up = tinder(x, top - 2);
    var up = tinder(x, top - 1);
    var here = tinder(x, top);
    for (var y = top; y < min(top + i32(TILE), i32(HEIGHT)); y++) {
        let down = tinder(x, y + 1);
        // A fire lights the first fuel in the order top, left, right, bottom.
        let from_below = down.own.x;
        let from_right = here.right.x & ~up.right.y;
        let from_left = here.left.x & ~up.left.y & ~here.two_left.y;
        let from_above = up.own.x & ~two_up.own.y & ~up.left.y & ~up.right.y;
        var lit = here.own.y & (from_below | from_right | from_left | from_above);
        lookouts[note_index(x, y)] = lit;
        for (; lit != 0u; lit &= lit - 1u) {
            let bit = firstTrailingBit(lit);
            let cell = vec2(x + i32(bit), y);
            var fire = cell + select(vec2(0, -1), vec2(-1, 0), has(from_left, bit));
            fire = select(fire, cell + vec2(1, 0), has(from_right, bit));
            fire = select(fire, cell + vec2(0, 1), has(from_below, bit));
            let named = entries[id_of(cell.x, cell.y)].burns_as;
            sidecars[cell_index(cell.x, y)] |= select(named, id_of(fire.x, fire.y), named == SAME_FIRE) << PENDING_SHIFT;
        }
        two_up = up;
        up = here;
        here = down;
    }
}

@compute @workgroup_size(TILES_PER_GROUP, 4u)
fn burn(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = awake_tile(id.x);
    if tile == NO_TILE {
        return;
    }
    let x = corner(tile).x;
    let top = corner(tile).y;
    var stirring = false;
    for (var y = top + i32(id.y); y < min(top + i32(TILE), i32(HEIGHT)); y += 4) {
        var cells = load(x, y);
        let lit = lookouts[note_index(x, y)] * tick.phase;
        let lit_or_ageing = lit | (is_ages(cells) & ~acted(cells));
        for (var waiting = lit_or_ageing; waiting != 0u; waiting &= waiting - 1u) {
            let bit = firstTrailingBit(waiting);
            let entry = entries[id_at(cells, bit)];
            let old = sidecars[cell_index(x + i32(bit), y)];
            let young = timer_of(old) + 1u < entry.life;
            if has(lit, bit) || young {
                // For a lit cell this takes the pending material out again.
                sidecars[cell_index(x + i32(bit), y)] = sidecar(timer_of(old) + u32(!has(lit, bit)), mass_of(old));
                cells.state.w |= (1u << bit) & ~lit;
            }
            if has(lit, bit) || (!young && roll(tick.key ^ DECAY, x + i32(bit), y, entry.decay_chance)) {
                transform(&cells, x, y, bit, select(entry.becomes, old >> PENDING_SHIFT, has(lit, bit)));
            }
            stirring = stirring || has(lit, bit) || young || entry.decay_chance != 0u;
        }
        if lit_or_ageing != 0u {
            store(x, y, cells);
        }
    }
    if stirring {
        stir(x, top);
    }
}
