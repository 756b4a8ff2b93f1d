// What one resting cell does: pour, slide, push, spread or flow.
//
// "Ahead" is the way that the cell would fall or rise, and "behind" is the other way.

#import storage/flags
#import storage/lookouts
#import engine/moves
#import sim/movement/slide/mass
#import rules/mod
#import rules/random

// A row and the two that it touches.
struct Rows {
    up: Cells,
    here: Cells,
    down: Cells,
}

// The lookouts at the ends of a block row.
struct Beyond {
    left: u32,
    right: u32,
}

// A cell's turn: where it is, and what it can enter.
struct Turn {
    x: i32,
    y: i32,
    ahead_y: i32,
    bit: u32,
    grain: Grain,
    entry: Entry,
    open: u32,
    open_ahead: u32,
    drops: u32,
    mobile: u32,
    coin: u32,
    // Whether none of its own kind is beside or behind it.
    lone: bool,
}

// Gives each `restless` cell of a block row its turn. Returns whether any changed.
fn slide_row(rows: ptr<function, Rows>, x: i32, y: i32, resting: u32, restless: u32, beyond: Beyond) -> bool {
    // Neither side always goes first.
    let from_left = (hash_pair(params.shuffle, in_plane(x, y) ^ vec2(0, -1)) & 1u) == 0u;
    var changed = false;
    var waiting = restless;
    while waiting != 0u {
        let bit = first_one(waiting, from_left);
        var here = (*rows).here;
        let grain = pick_up(here, x, y, bit);
        let entry = entries[grain.id];
        let rises = is(entry, RISES);
        let ahead_y = y + select(1, -1, rises);
        var ahead = either(rises, (*rows).up, (*rows).down);
        let behind = either(rises, (*rows).down, (*rows).up);
        let here_is = traits(here, x, y);
        let open = open_to(entry.flags, entry.rank, here_is);
        let open_ahead = open_to(entry.flags, entry.rank, traits(ahead, x, ahead_y));
        let own = full_of(grain.id);
        let lone = !has(alike(behind, own), bit) && sides(alike(behind, own) | alike(here, own), bit) == 0u;
        let turn = Turn(x, y, ahead_y, bit, grain, entry, open, open_ahead, open & open_ahead, here_is.mobile, hash(params.shuffle, x + i32(bit), y), lone);
        if take(turn, &here, &ahead, behind, resting, beyond) {
            changed = true;
        }
        *rows = Rows(either(rises, ahead, behind), here, either(rises, behind, ahead));
        waiting &= ~((1u << bit) | (here.acted & ~displaced(here)));
    }
    return changed;
}

// Returns whether anything changed.
fn take(t: Turn, here: ptr<function, Cells>, ahead: ptr<function, Cells>, behind: Cells, resting: u32, beyond: Beyond) -> bool {
    let tracked = !CLASSIC && is(t.entry, TRACKED);
    let escapes = has(displaced(*here), t.bit);
    if tracked && !escapes && pour(t, here, ahead) {
        return true;
    }
    if !escapes && waits(t) {
        return false;
    }
    // A cell that has just moved in beside this one is no wall: it was air when the tick began.
    let passing = (*here).acted & t.mobile;
    let slopes = sides((t.open | passing) & t.open_ahead, t.bit);
    // A tracked fluid's bed stays put and spreads instead, so that a flood is one pool right to its tip.
    let wet = alike(*ahead, full_of(t.grain.id));
    let weight = load_behind(t, behind) & when(t.entry.stride != 0u) & (wet | when(!tracked));
    let spreads = tracked && t.entry.stride != 0u && !has(wet, t.bit) && clings(t, *here);
    // A fluid under load pushes instead, which carries far more off a steep face.
    if slopes != 0u && !escapes && !spreads && !has(weight, t.bit) {
        if holds_back(t) {
            return false;
        }
        slide(t, here, ahead, choose(slopes, t.grain.heading, t.coin));
        return true;
    }

    // Under load: the run that this cell is in moves out, and the load drops into the holes.
    // It pushes through any of its own cells that are falling past.
    let own = alike(*here, full_of(t.grain.id));
    let through = select(own & (*here).acted, passing, escapes);
    let left_end = t.bit - span(through, t.bit, LEFT);
    let right_end = t.bit + span(through, t.bit, RIGHT);
    let outlets = (sides(t.open, left_end) & LEFT) | (sides(t.open, right_end) & RIGHT);
    var side = select(choose(outlets, 0u, t.coin), escape(t, left_end, right_end, outlets), escapes);
    if (outlets & side) == 0u || (t.entry.stride == 0u && !escapes) {
        return false;
    }
    let length = i32(min(span(own, t.bit, side ^ (LEFT | RIGHT)), PUSH_REACH * t.entry.stride));
    let first = i32(t.bit) - select(0, length, side == RIGHT);
    let run = bits_below(first + length + 1) & ~bits_below(first);
    // Only this side can reach a cell at the block's edge, so taking it would favour this side.
    let loaded = run & resting & ~(*here).acted & weight & (~edges(t) | (1u << t.bit));
    var movers = select(loaded, 1u << t.bit, escapes);
    var open = t.open;
    let free = movers == 0u;
    if free {
        if tracked {
            // Over its own kind a tracked fluid is levelled as a pool instead. The bed spills onto it.
            let air = open & empty(*here);
            if spread(t, here, ahead, air & ~(wet & when(has(wet, t.bit)))) {
                return true;
            }
            open &= ~air;
        }
        side = wander(t, open, t.drops & open, beyond);
        movers = when(side != 0u) & (1u << t.bit);
    }

    if !CLASSIC && movers != 0u && !escapes && holds_back(t) {
        return false;
    }

    // One loop makes all three sideways moves, since lavapipe runs code that no thread takes. A push
    // fills each of the `distance` cells past the run's end with one of the movers, picked at random.
    // A free cell is the only mover and jumps straight to the last; one that escapes takes the first.
    let end = select(select(right_end, left_end, side == LEFT), t.bit, free);
    let distance = select(min(path(open, t.drops, end, side), t.entry.stride), 1u, escapes);
    let changed = movers != 0u;
    var coin = t.coin;
    for (var step = select(1u, distance, free); step <= distance && movers != 0u; step++) {
        coin = scramble(coin + step);
        let source = nth_one(movers, ((coin >> 16u) * countOneBits(movers)) >> 16u);
        movers &= ~(1u << source);
        shift(t, here, source, toward(end, side, step), side);
    }
    return changed;
}

// The cells at the ends of the block row, where the world goes on.
fn edges(t: Turn) -> u32 {
    return u32(t.x > 0) | (u32(t.x + i32(TILE) < i32(sizes.width)) << 31u);
}

// What lies past the block's edge is unknown until the blocks shift, and choosing without it would
// favour the other side. Only a cell that is already heading inward goes ahead.
fn waits(t: Turn) -> bool {
    if !CLASSIC && is(t.entry, TRACKED) {
        return !has(MIDDLE_HALF, t.bit);
    }
    return has(edges(t), t.bit) && t.grain.heading != select(LEFT, RIGHT, t.bit == 0u);
}

// Whether a thick liquid lets this chance to move go by. A cell that has run ahead of the rest lets
// more go by, so that they catch it up and no string of beads forms.
fn holds_back(t: Turn) -> bool {
    if CLASSIC || t.entry.pace == CERTAIN {
        return false;
    }
    // It stays awake for as long as it could move.
    stir(t.x + i32(t.bit), t.y);
    return !roll(params.shuffle ^ CREEP, t.x + i32(t.bit), t.y, select(t.entry.pace, t.entry.lone_pace, t.lone));
}

// The side of the nearest outlet, to which a displaced cell moves, or else it would climb a whole
// stream of something heavier. Where one past the edge may be nearer, that is no outlet's side.
fn escape(t: Turn, left_end: u32, right_end: u32, outlets: u32) -> u32 {
    let unseen = u32(has(edges(t) & 1u, left_end)) * LEFT + u32(has(edges(t) & ~1u, right_end)) * RIGHT;
    let nearer = u32(t.bit - left_end < right_end - t.bit) * LEFT + u32(t.bit - left_end > right_end - t.bit) * RIGHT;
    return choose(outlets | unseen, nearer, t.coin);
}

// The cells behind which something would follow into a hole.
fn load_behind(t: Turn, behind: Cells) -> u32 {
    var row = traits(behind, t.x, 2 * t.y - t.ahead_y);
    // The hole may hold a displaced fluid, which nothing lighter than this cell is sure to sink in.
    row.fluid = ALL;
    return row.presses & (row.rises ^ when(!is(t.entry, RISES))) & ~open_to(t.entry.flags, t.entry.rank, row);
}

fn slide(t: Turn, here: ptr<function, Cells>, ahead: ptr<function, Cells>, side: u32) {
    let to = toward(t.bit, side, 1u);
    let other = pick_up(*ahead, t.x, t.ahead_y, to);
    put_down(ahead, t.x, t.ahead_y, to, Grain(t.grain.id, select(0u, side, is(t.entry, FLUID)), t.grain.payload));
    put_down(here, t.x, t.y, t.bit, pushed_back(other, side));
}

// A free cell keeps its heading until it is blocked, and turns back only toward a drop.
// Returns the side that it takes, or 0.
fn wander(t: Turn, open: u32, drops: u32, beyond: Beyond) -> u32 {
    let ways = sides(open, t.bit);
    let heading = t.grain.heading;
    let downhill = ways & drops_in_sight(t, open, drops, beyond);
    let options = select(downhill, ways, downhill == 0u && heading == 0u);
    let turned = select(choose(options, 0u, t.coin), 0u, options == 0u);
    return select(turned, heading, (ways & heading) != 0u);
}

// The sides on which nothing lies between this cell and a drop.
fn drops_in_sight(t: Turn, open: u32, drops: u32, beyond: Beyond) -> u32 {
    let shift = 2u * t.entry.channel;
    return sees_drop_left(open, drops, bits_below(i32(t.bit)), beyond.left >> shift) * LEFT
        + sees_drop_right(open, drops, ~bits_below(i32(t.bit) + 1), beyond.right >> (shift + 1u)) * RIGHT;
}

// Swaps two cells of the row; the first moves toward `side`.
fn shift(t: Turn, here: ptr<function, Cells>, source: u32, to: u32, side: u32) {
    let grain = pick_up(*here, t.x, t.y, source);
    let other = pick_up(*here, t.x, t.y, to);
    put_down(here, t.x, t.y, to, Grain(grain.id, select(0u, side, is(t.entry, FLUID)), grain.payload));
    put_down(here, t.x, t.y, source, pushed_back(other, side));
}

// Air, or a fluid that made way for a cell moving toward `side`.
fn pushed_back(grain: Grain, side: u32) -> Grain {
    if CLASSIC || grain.id == 0u {
        return Grain();
    }
    return Grain(grain.id, side ^ (LEFT | RIGHT), grain.payload);
}

// The sides on which a cell's neighbour is in `mask`.
fn sides(mask: u32, bit: u32) -> u32 {
    return u32(has(mask << 1u, bit)) * LEFT + u32(has(mask >> 1u, bit)) * RIGHT;
}

// One of the `options`: the only one, or else the preferred one, or else by the coin.
fn choose(options: u32, preferred: u32, coin: u32) -> u32 {
    return select(options, select(preferred, LEFT + (coin & 1u), preferred == 0u), options == (LEFT | RIGHT));
}

fn toward(bit: u32, side: u32, distance: u32) -> u32 {
    return select(bit + distance, bit - distance, side == LEFT);
}

// How many cells in a row, starting beside `bit`, are in `mask`.
fn span(mask: u32, bit: u32, side: u32) -> u32 {
    return select(firstTrailingBit(~((mask >> bit) >> 1u)), 31u - firstLeadingBit(~((mask << (31u - bit)) << 1u)), side == LEFT);
}

// How far a cell can go: through open cells, as far as the first drop.
fn path(open: u32, drops: u32, bit: u32, side: u32) -> u32 {
    return min(span(open, bit, side), span(open & ~drops, bit, side) + 1u);
}

// The position of a word's `n`th set bit, counting from 0.
fn nth_one(word: u32, n: u32) -> u32 {
    return narrow(word, n, narrow(word, n, narrow(word, n, narrow(word, n, narrow(word, n, 0u, 16u), 8u), 4u), 2u), 1u);
}

fn narrow(word: u32, n: u32, at: u32, step: u32) -> u32 {
    return select(at, at + step, countOneBits(word << (32u - at - step)) <= n);
}
