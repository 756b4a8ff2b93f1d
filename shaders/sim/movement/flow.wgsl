// Sideways movement, a thread to each block of 32×4.
//
// The cells of a block's two middle rows move; its outer rows are what they lie on and slide into.

#import engine/gpu/append
#import engine/blocks
#import sim/movement/slide/mod

@compute @workgroup_size(ITEMS_PER_GROUP, TILE / 4u)
fn flow(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let x = corner(tile).x;
    let top = corner(tile).y + 4 * i32(id.y);
    var rows = Rows(Cells(), load(x, top), load(x, top + 1));
    var changed = vec2(false);
    // A loop compiles twice as soon. The classic rules are short, and without one run a third faster on lavapipe.
    if CLASSIC {
        changed = take_row(&rows, x, top + 1, changed);
        changed = take_row(&rows, x, top + 2, changed);
    } else {
        for (var y = top + 1; y <= top + 2; y++) {
            changed = take_row(&rows, x, y, changed);
        }
    }
    if any(changed) {
        store(x, top + 2, rows.here);
    }
    if changed.x {
        store(x, top + 3, rows.down);
    }
}

// Moves on to row `y`, and stores the row above it. Returns whether this turn, and the one before, changed
// any cell.
fn take_row(rows: ptr<function, Rows>, x: i32, y: i32, before: vec2<bool>) -> vec2<bool> {
    *rows = Rows((*rows).here, (*rows).down, load(x, y + 1));
    let changed = vec2(flow_row(rows, x, y), before.x);
    if any(changed) {
        store(x, y - 1, (*rows).up);
    }
    return changed;
}

// Returns whether any cell changed.
fn flow_row(rows: ptr<function, Rows>, x: i32, y: i32) -> bool {
    let up = traits((*rows).up, x, y - 1);
    let here = traits((*rows).here, x, y);
    let down = traits((*rows).down, x, y + 1);
    let beyond = Beyond(lookouts[lookout_index(x, y)], lookouts[lookout_index(x + i32(TILE), y)]);
    keep_lookout(x, y, up, here, down, beyond);
    let found = survey(*rows, up, here, down);
    return slide_row(rows, x, y, found.resting, found.restless, beyond);
}

// The cells that lie on something, and the cells that may have somewhere to go.
struct Survey {
    resting: u32,
    restless: u32,
}

fn survey(rows: Rows, up: Traits, here: Traits, down: Traits) -> Survey {
    let gives_way = pick(here.rises, up.air | unstable(up, here), down.air | unstable(here, down));
    let resting = here.mobile & ~rows.here.acted & ~gives_way;
    let room = pick(
        here.rises,
        alike(rows.here, rows.up) & rows.up.carries,
        alike(rows.here, rows.down) & rows.down.carries,
    );
    let moving = rows.here.acted & here.mobile;
    let left = ways_out(up, here, down, moving, true);
    let right = ways_out(up, here, down, moving, false);
    let outlets = left.outlets | right.outlets;
    let restless = left.slopes | right.slopes | (here.fluid & outlets) | (here.tracked & room);
    return Survey(resting, (resting & restless) | (displaced(rows.here) & outlets));
}

// The cells that may be able to slide to one side, and those with an open cell on that side.
struct Ways {
    slopes: u32,
    outlets: u32,
}

fn ways_out(up: Traits, here: Traits, down: Traits, moving: u32, left: bool) -> Ways {
    let rank = Rank(beside4(here.rank.low, left), beside4(here.rank.high, left));
    let yields = pick(here.rises, heavier(rank, here.rank), heavier(here.rank, rank));
    let open = beside(here.air, left) | (here.displaces & beside(here.fluid, left) & yields);
    let diagonal_air = pick(here.rises, beside(up.air, left), beside(down.air, left));
    let diagonal_fluid = pick(here.rises, beside(up.fluid, left), beside(down.fluid, left));
    let one = beside(moving, left);
    // A load pushes, and a displaced cell escapes, through up to 15 cells that are moving past.
    let two = one & shifted(one, left, 1u);
    let four = two & shifted(two, left, 2u);
    let eight = four & shifted(four, left, 4u);
    var outlets = open | (one & shifted(open, left, 1u));
    outlets |= two & shifted(outlets, left, 2u);
    outlets |= four & shifted(outlets, left, 4u);
    outlets |= eight & shifted(outlets, left, 8u);
    return Ways((open | one) & (diagonal_air | (here.displaces & diagonal_fluid)), outlets);
}

// For each cell, the bit of its neighbour on one side.
fn beside(plane: u32, left: bool) -> u32 {
    return shifted(plane, left, 1u);
}

fn shifted(plane: u32, left: bool, cells: u32) -> u32 {
    return select(plane >> cells, plane << cells, left);
}

fn beside4(planes: vec4<u32>, left: bool) -> vec4<u32> {
    return select(planes >> vec4(1u), planes << vec4(1u), left);
}

// Updates the lookout in the middle of the block from its cells and the lookouts at its ends,
// which no block writes in this tick.
fn keep_lookout(x: i32, y: i32, up: Traits, here: Traits, down: Traits, beyond: Beyond) {
    let view = look_in_every_channel(up, here, down);
    let seen = view.drops | (view.clear & pick(LEFT_BITS, beyond.left, beyond.right));
    let middle = x + i32(STRIP);
    let news = lookouts[lookout_index(middle, y)] ^ seen;
    if news == 0u {
        return;
    }
    lookouts[lookout_index(middle, y)] = seen;
    stir(middle, y);
    // What is seen on one side is news to the other.
    if (news & pick(LEFT_BITS, view.clear >> 1u, view.clear << 1u)) != 0u && call(sizes.row_calls + 2u * u32(y), middle) {
        set_item(reserve(1u), u32(y));
    }
}
