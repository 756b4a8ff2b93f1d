// The moves that only a mass-tracked fluid has.

#import storage/flags
#import sim/movement/slide/mod

// Tops up a partial cell of the same material ahead.
fn pour(t: Turn, here: ptr<function, Cells>, ahead: ptr<function, Cells>) -> bool {
    let other = pick_up(*ahead, t.x, t.ahead_y, t.bit);
    let mass = mass_of(t.grain.payload);
    let other_mass = mass_of(other.payload);
    if other.id != t.grain.id || other_mass >= FULL {
        return false;
    }
    let amount = min(mass, FULL - other_mass);
    var contents = vec2(0);
    if stores(HEAT) {
        let given = portion_of(t.grain.payload[HEAT], mass, amount);
        contents = vec2(content_of(other.payload[HEAT], other_mass) + given, content_of(t.grain.payload[HEAT], mass) - given);
    }
    set_mass(ahead, t.x, t.ahead_y, t.bit, other, other_mass + amount, contents.x);
    set_mass(here, t.x, t.y, t.bit, t.grain, mass - amount, contents.y);
    return true;
}

// Whether a tracked cell touches more of its kind, and can spread over a drop.
fn clings(t: Turn, here: Cells) -> bool {
    return !t.lone && sides(t.drops & empty(here), t.bit) != 0u && mass_of(t.grain.payload) >= 2u * FILM;
}

// Runs a tracked cell's mass along the `dry` cells on one side, and down one step, leaving a film behind.
fn spread(t: Turn, here: ptr<function, Cells>, ahead: ptr<function, Cells>, dry: u32) -> bool {
    let mass = mass_of(t.grain.payload);
    if sides(dry, t.bit) == 0u || mass < 2u * FILM || holds_back(t) {
        return false;
    }
    let side = choose(sides(dry, t.bit), 0u, t.coin);
    let count = min(min(path(dry, t.drops, t.bit, side), t.entry.stride), mass / FILM - 1u);
    let down = t.drops & empty(*ahead);
    var contents = vec2(0);
    if stores(HEAT) {
        let film = portion_of(t.grain.payload[HEAT], mass, FILM);
        contents = vec2(film, content_of(t.grain.payload[HEAT], mass) - i32(count) * film);
    }
    for (var step = 0u; step <= count; step++) {
        let to = toward(t.bit, side, step);
        let lower = has(down, to);
        var row = either(lower, *ahead, *here);
        let part = Grain(t.grain.id, select(side, t.grain.heading, step == 0u), t.grain.payload);
        set_mass(&row, t.x, select(t.y, t.ahead_y, lower), to, part, select(FILM, mass - count * FILM, step == count), select(contents.x, contents.y, step == count));
        *ahead = either(lower, row, *ahead);
        *here = either(lower, *here, row);
    }
    return true;
}

// Makes a cell hold `mass` of `grain`, with this content of heat. That is no move, so it can be part of a pool in this tick.
fn set_mass(c: ptr<function, Cells>, x: i32, y: i32, bit: u32, grain: Grain, mass: u32, content: i32) {
    if mass == 0u {
        put_down(c, x, y, bit, Grain());
        return;
    }
    let moved = (*c).acted & ~(empty(*c) & (1u << bit));
    var payload = with_mass(grain.payload, mass);
    if stores(HEAT) {
        payload[HEAT] = heat_of_content(content, mass);
    }
    put_down(c, x, y, bit, Grain(grain.id, grain.heading, payload));
    (*c).acted = moved;
    flag_chunk(sizes.visual, x + i32(bit), y);
    stir(x + i32(bit), y);
}
